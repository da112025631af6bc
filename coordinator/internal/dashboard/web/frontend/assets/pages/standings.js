// The standings and the crosstable of a run.
import { errorBar, percent, scale } from '../charts.js';
import { h } from '../dom.js';
import { chance, count, counted, elo, interval, points, score, signed } from '../format.js';
import { card, pageOf, pager, placeholder, table } from '../components.js';
import { oneLineName, wrappingName } from '../names.js';
import { enginePath, gamesPath, runPath, withQuery } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Scale } from '../charts.js' */
/** @import { CrossRow, Paged, Standing } from '../types.js' */

/** @param {Standing} s */
const noteOf = (s) => [s.note, s.group_elo !== undefined && `Elo ${signed(s.group_elo)} within its group`].filter(Boolean).join('; ');

/**
 * @template {Standing} T
 * @param {View} view
 * @param {T[]} all
 * @param {{head?: string, perPage?: number, name?: (s: T) => Child, action?: (s: T) => Child, note?: (s: T) => Child, footnote?: string}} [options]
 *   all but footnote are for a contest's table
 */
export function standings(view, all, { head = 'Engine', perPage = 100, name = (s) => view.link(enginePath(view.params[0], s.name), wrappingName(s.name)), action, note = noteOf, footnote } = {}) {
  const page = pageOf(all, view.offset('rank'), perPage);
  const ends = all.flatMap((s) => [s.elo, s.elo_low, s.elo_high]).filter((value) => value !== null);
  const reach = 0.08 * Math.max(10, ...ends.map(Math.abs));
  const x = scale([Math.min(0, ...ends) - reach, Math.max(0, ...ends) + reach]);
  const compared = all.some((s) => typeof s.above_next === 'number');
  const footnotes = [
    compared && h('span.wide', {}, '“Above next” is the chance of being stronger than the next line. '),
    all.some((s) => s.group_elo !== undefined) && 'An Elo within a group compares an engine only with those that it traded points with. ',
    footnote,
  ];
  return card('Standings', { about: 'Bars are 95% intervals. Where two overlap, their order is not sure.', class: 'standings' },
    table(page.items, [
      ['#', (s) => s.rank, 'number rank'],
      [head, name, 'name'],
      all[0].match_points !== undefined && ['Match points', (s) => points(s.match_points ?? 0), 'number'],
      all[0].buchholz !== undefined && ['Buchholz', (s) => points(s.buchholz ?? 0), 'number wide'],
      ['Games', (s) => count(s.games), 'number wide'],
      ['Won', (s) => count(s.wins), 'number wide'],
      ['Drawn', (s) => count(s.draws), 'number wide'],
      ['Lost', (s) => count(s.losses), 'number wide'],
      ['Points', (s) => points(s.points), 'number wide'],
      all.some((s) => s.forfeits) && ['Forfeits', (s) => count(s.forfeits), 'number wide'],
      ['Margin', (s) => signed(s.mean_margin, 1), 'number wide'],
      ['Score', score, all[0].match_points === undefined && !action ? 'number' : 'number wide'],
      ['Elo', (s) => h(s.elo === null ? 'span.quiet' : 'b', {}, elo(s)), 'number'],
      ['95% interval', (s) => h('span.quiet', {}, interval(s)), 'number wide'],
      compared && ['Above next', (s) => h('span.quiet', {}, typeof s.above_next === 'number' ? chance(s.above_next) : '–'), 'number wide'],
      [h('span.unseen', {}, 'Plot'), (s) => errorBar(x, s.elo, s.elo_low, s.elo_high, interval(s) || s.note), 'plot'],
      action ? [h('span.unseen', {}, 'Play'), action, 'number rank'] : false,
    ], note), pager(view, 'rank', page), h('p.quiet.footnote', {}, footnotes));
}

/**
 * Draws what the language models have used, or nothing if the run has none.
 * @param {View} view
 * @param {Standing[]} all
 */
export function modelUsage(view, all) {
  const models = all.flatMap((s) => (s.usage ? [{ name: s.name, ...s.usage }] : []));
  const page = pageOf(models, view.offset('models'), 100);
  return models.length > 0 && card('Models', { about: 'An illegal try is an answer without a legal move.' },
    table(page.items, [
      ['Engine', (m) => view.link(enginePath(view.params[0], m.name), m.name), 'name'],
      ['Tokens', (m) => count(m.tokens), 'number'],
      ['Input', (m) => count(m.input_tokens), 'number wide'],
      ['Output', (m) => count(m.output_tokens), 'number wide'],
      ['Illegal tries', (m) => count(m.illegal_tries), 'number'],
    ]), pager(view, 'models', page));
}

/** @param {View} view */
export function crosstable(view) {
  const run = view.params[0];
  const path = withQuery(`${runPath(run)}/crosstable`, { offset: view.offset('cross') });
  /** @type {Paged<CrossRow> | undefined} */
  const page = view.watch(path);
  if (!page) return card('Crosstable', {}, placeholder(view, path));
  const cell = (/** @type {CrossRow} */ row, /** @type {CrossRow} */ column, /** @type {number} */ i) => {
    if (!row.games[i]) return h('td', { class: row === column && 'self' });
    const share = row.points[i] / row.games[i];
    const label = `${count(100 * share)}% for ${row.name} against ${column.name}: ${points(row.points[i])} of ${counted(row.games[i], 'point')}`;
    // The engine's page has the same links, so a keyboard need not go through every cell.
    return h('td', { class: share < 0.5 ? 'loss' : 'win', style: `--heat: ${percent(115 * Math.abs(share - 0.5))}` },
      h('a', { href: view.href(gamesPath(run, { engine: row.name, opponent: column.name })), title: label, 'aria-label': label, tabindex: -1 }, count(100 * share)));
  };
  return card('Crosstable', { about: 'Each row’s share of the points against each column, in per cent.' },
    h('div.scroll', { tabindex: 0 }, h('table.cross', {},
      h('thead', {}, h('tr', {}, h('td'), page.items.map((column, i) => h('th', { scope: 'col', title: column.name }, page.offset + i + 1)))),
      h('tbody', {}, page.items.map((row, place) => h('tr', {},
        h('th', { scope: 'row' }, h('span.ranked', {}, h('span.quiet', {}, page.offset + place + 1), ' ', oneLineName(row.name))),
        page.items.map((column, i) => cell(row, column, i))))))),
    view.live && pager(view, 'cross', page));
}
