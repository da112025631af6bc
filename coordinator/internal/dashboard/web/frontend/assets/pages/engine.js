// An engine's page: its results by opponent, colour and opening, its time use and its forfeits.
import { swatch } from '../board.js';
import { barChart } from '../charts.js';
import { h } from '../dom.js';
import { chance, count, counted, duration, elo, terminationNames, interval, openingName, score, signed } from '../format.js';
import { card, commitLine, emptyState, firstLine, laterLines, notice, pager, placeholder, resultBar, table, statTiles } from '../components.js';
import { gamePath, gamesPath, runName, runPath, withQuery } from '../paths.js';
import { anchorOf } from './anchor.js';
import { explanationLink } from './explain.js';
import { lastLines } from './last-lines.js';
import { marginsCard } from './match.js';
import { withBreadcrumbs } from './run-header.js';
/** @import { Page, View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Engine, Game, Opening, Paged, Results, Summary, Versus } from '../types.js' */

/**
 * @template {Results} T
 * @param {T[]} rows
 * @param {string} head
 * @param {(row: T) => Child} name
 */
const resultsTable = (rows, head, name) => table(rows, [
  [head, name, 'name'],
  ['Games', (r) => count(r.games), 'number'],
  ['Margin', (r) => signed(r.mean_margin, 1), 'number wide'],
  ['Score', score, 'number'],
  ['Won, drawn, lost', resultBar, 'plot'],
]);

/**
 * Watches one of the engine's lists, such as its opponents, and draws the list with a pager.
 * @template T
 * @param {View} view
 * @param {string} topic
 * @param {Record<string, string | number>} query
 * @param {(page: Paged<T>) => Child} draw
 */
function pagedList(view, topic, query, draw) {
  const path = withQuery(`${runPath(view.params[0])}/${topic}`, { engine: view.query('engine'), offset: view.offset(topic), ...query });
  /** @type {Paged<T> | undefined} */
  const page = view.watch(path);
  if (!page) return placeholder(view, path);
  return [draw(page), view.live ? pager(view, topic, page) : page.total > page.items.length && h('p.quiet', {}, `This report has ${page.items.length} of ${count(page.total)}.`)];
}

/**
 * @param {View} view
 * @param {Engine} e
 */
function byOpening(view, e) {
  const opening = view.query('opening');
  const filterButton = (/** @type {string} */ to, /** @type {string} */ text) => h('button.plain', { type: 'button', onclick: () => view.setQuery({ opening: to, openings: '' }) }, text);
  const name = (/** @type {Opening} */ o) => h('span.moves', {}, o.whole || !view.live
    ? view.link(gamesPath(view.params[0], { engine: e.name, opening: o.opening }), openingName(o.opening), !o.whole && ' …')
    : filterButton(o.opening, `${openingName(o.opening)} …`));
  const about = opening ? [`Those that begin with ${openingName(opening)}. `, filterButton('', 'Show all')] : 'Grouped by their first moves.';
  return card('By opening', { about }, pagedList(view, 'openings', { opening, limit: 12 }, (/** @type {Paged<Opening>} */ page) => resultsTable(page.items, 'Opening', name)));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Engine} e
 */
const forfeits = (view, s, e) => card('Forfeits', {}, pagedList(view, 'forfeits', {}, (/** @type {Paged<Game>} */ page) => (
  !page.total ? emptyState('None', 'It has not crashed, run out of time or played an illegal move.') : h('ul.incidents', {}, page.items.map((g, i) => h('li', { 'data-key': g.id },
    h('p', {}, h('b', {}, terminationNames[g.termination], ': '), g.cause),
    h('p.quiet', {}, view.link(gamePath(runName(s), g.id), `Game ${count(g.number)}`), ' against ', h('bdi', {}, g.black === e.name ? g.white : g.black),
      `, after ${counted(g.moves.length / 2, 'move')}, on worker `, h('bdi', {}, g.worker)),
    lastLines(g, i === 0)))))));

/** @param {Engine} e */
function timeUse({ time }) {
  const about = `${duration(time.mean_ms)} a move and ${duration(time.game_ms)} a game on average; the longest move took ${duration(time.longest_ms)}.`;
  return time.by_move_ms.some((ms) => ms >= 0.001) ? card('Time use', { about }, barChart({
    label: 'Mean time for each move of a game', xTitle: 'Move', yText: duration,
    bars: time.by_move_ms.map((ms, i) => ({ x: i + 1, y: ms, tone: 'plain', tip: `Move ${i + 1}: ${duration(ms)}` })),
  })) : card('Time use', {}, emptyState('Nothing to plot', 'It has completed no move, or its moves take less than a microsecond.'));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Engine} e
 */
function results(view, s, e) {
  const standing = e.standing;
  if (!standing?.games) return !e.withdrawn && !e.output && h('section.card', {}, emptyState('No games yet'));
  const colours = [{ ...e.black, side: 'X', name: 'Black' }, { ...e.white, side: 'O', name: 'White' }];
  const opponent = (/** @type {Versus} */ v) => view.link(gamesPath(view.params[0], { engine: e.name, opponent: v.opponent }), v.opponent);
  return [
    statTiles([
      ['Rank', count(standing.rank), typeof standing.above_next === 'number' && `stronger than the next: ${chance(standing.above_next)}`],
      ['Elo', elo(standing), interval(standing) ? `95%: ${interval(standing)}` : standing.note],
      ['Score', score(standing), view.link(gamesPath(view.params[0], { engine: e.name }), counted(standing.games, 'game'))],
      ['Forfeits', count(standing.forfeits)],
    ]),
    explanationLink(view, s, e.name),
    h('div.pair', { 'data-key': 'tables' },
      h('div.stack', {},
        card('By opponent', {}, pagedList(view, 'opponents', { limit: 12 }, (/** @type {Paged<Versus>} */ page) => resultsTable(page.items, 'Opponent', opponent))),
        card('By colour', {}, resultsTable(colours, 'Colour', (c) => [swatch(c.side), ' ', view.link(gamesPath(view.params[0], { engine: e.name, colour: c.name.toLowerCase() }), c.name)]))),
      byOpening(view, e)),
    h('div.pair', { 'data-key': 'plots' }, timeUse(e), marginsCard(e)),
    forfeits(view, s, e),
  ];
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const enginePage = (view) => ({
  render: () => withBreadcrumbs(view, 'Engine', (s) => {
    const path = withQuery(`${runPath(view.params[0])}/engine`, { engine: view.query('engine'), anchor: anchorOf(view, s) });
    /** @type {Engine | undefined} */
    const e = view.watch(path, path);
    if (!e) return placeholder(view, path);
    view.title(e.name, s.name);
    return [
      h('h1', {}, h('bdi', {}, e.name)),
      e.standing?.commit && h('p', {}, commitLine(e.standing.commit)),
      e.withdrawn && [notice('error', 'Withdrawn.', firstLine(e.withdrawn)), laterLines(e.withdrawn)],
      e.output && card('Its output', { about: 'The end of its standard error, from when it failed to start.' }, h('pre', { tabindex: 0 }, e.output.join('\n'))),
      results(view, s, e),
      card('Settings', {}, h('pre', {}, e.settings)),
    ];
  }),
});
