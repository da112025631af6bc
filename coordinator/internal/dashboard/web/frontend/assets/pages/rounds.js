// Cards for the formats that are played in rounds: Swiss, knockout and ladder.
import { h } from '../dom.js';
import { counted, points } from '../format.js';
import { card, pageOf, pager, placeholder } from '../components.js';
import { oneLineName } from '../names.js';
import { enginePath, runPath, withQuery } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { RoundMatch, Paged, Report, Round, Standing, Summary } from '../types.js' */

/** @typedef {string | null | undefined} Side an engine's name, null for a bye, or undefined until the earlier round is decided */

/**
 * Draws what came of a match for one side: its points, or that the match was not played.
 * @param {Summary} s
 * @param {Side[]} sides
 * @param {string} name
 * @param {RoundMatch} [m]
 */
function sideResult(s, sides, name, m) {
  const isOut = (/** @type {Side} */ side) => s.withdrawn?.includes(side ?? '');
  if (m?.games) return h('span.number', {}, name === m.winner && h('span', { role: 'img', 'aria-label': 'won' }, '✓ '), points(name === m.engine ? m.points : m.games - m.points));
  return sides.some(isOut) && h('span.quiet', {}, isOut(name) ? 'withdrawn' : 'walkover');
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Side[]} sides
 * @param {RoundMatch} [m]
 */
const matchBox = (view, s, sides, m) => h('div.meeting', {}, sides.map((name) => h('div', { class: Boolean(name) && name === m?.winner && 'winner', title: name },
  name ? [view.link(enginePath(view.params[0], name), oneLineName(name)), sideResult(s, sides, name, m)] : h('span.quiet', {}, name === null ? 'bye' : 'to be decided'))));

/**
 * @param {View} view
 * @param {Record<string, number>} query
 * @returns {[Paged<Round> | undefined, string]}
 */
function watchRounds(view, query) {
  const path = withQuery(`${runPath(view.params[0])}/rounds`, query);
  return [view.watch(path), path];
}

/**
 * @param {View} view
 * @param {Summary} s
 */
export function rounds(view, s) {
  const [page, path] = watchRounds(view, { offset: view.offset('round') });
  return card('Rounds', {}, !page ? placeholder(view, path) : [
    h('div.rounds', {}, page.items.map((round, i) => h('div', {},
      h('h3', {}, `Round ${page.offset + i + 1}`),
      round.matches.map((m) => matchBox(view, s, [m.engine, m.opponent], m)),
      round.byes.map((name) => matchBox(view, s, [name, null]))))),
    view.live && pager(view, 'round', page),
  ]);
}

/**
 * Orders names for a bracket, so that the top two seeds can meet only in the final, the top four only in the semi-finals, and so on.
 * @param {string[]} names
 */
function seeded(names) {
  let seeds = [0];
  while (seeds.length < names.length) seeds = seeds.flatMap((seed, _, all) => [seed, 2 * all.length - 1 - seed]);
  return seeds.map((seed) => names[seed] ?? null);
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Report} r
 */
export function bracket(view, s, r) {
  const [page, path] = watchRounds(view, { limit: 20 });
  if (!page) return card('Bracket', {}, placeholder(view, path));
  const stages = [];
  /** @type {Side[]} */
  let remaining = seeded(s.names);
  while (remaining.length > 1) {
    /** @type {Round | undefined} */
    const round = page.items[stages.length];
    /** @type {{sides: Side[], m?: RoundMatch, through: Side}[]} */
    const ties = remaining.flatMap((_, i) => (i % 2 ? [] : [remaining.slice(i, i + 2)])).map((sides) => {
      const m = round?.matches.find((each) => sides.includes(each.engine));
      const bye = sides.find((name) => name && round?.byes.includes(name));
      const vacant = sides.every((name) => name === null || r.withdrawn.some((w) => w.name === name));
      return { sides, m, through: m ? m.winner : bye ?? (vacant ? null : undefined) };
    });
    stages.push(h('div', {},
      h('h3', {}, { 2: 'Final', 4: 'Semi-finals', 8: 'Quarter-finals' }[remaining.length] ?? `Round of ${remaining.length}`),
      h('div.ties', {}, ties.map((tie) => h('div', {}, matchBox(view, s, tie.sides, tie.m))))));
    remaining = ties.map((tie) => tie.through);
  }
  return card('Bracket', { about: 'A level score goes to the discs, and then to the higher seed.' }, h('div.scroll', {}, h('div.rounds.bracket', {},
    stages, h('div', {}, h('h3', {}, 'Winner'), h('div.ties', {}, h('div.champion', {}, matchBox(view, s, remaining)))))));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Standing[]} standings
 */
export function rungs(view, s, standings) {
  const present = new Set(standings.map((e) => e.name));
  const start = s.names.filter((name) => present.has(name));
  const page = pageOf(standings, view.offset('rank'), 100);
  return card('Rungs', { about: 'A challenger who wins takes the rung above.' }, h('ol.rungs', {}, page.items.map((e) => {
    const climb = start.indexOf(e.name) + 1 - e.rank;
    return h('li', {}, h('b', {}, e.rank), view.link(enginePath(view.params[0], e.name), e.name),
      h('span.quiet', {}, climb === 0 ? 'where it began' : `${climb > 0 ? '▲ up' : '▼ down'} ${counted(Math.abs(climb), 'rung')}`));
  })));
}
