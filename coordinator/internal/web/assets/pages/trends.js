// Plots of how things moved.
import { lines } from '../charts.js';
import { h } from '../dom.js';
import { count, signed } from '../format.js';
import { card, empty, notice, pending, table } from '../parts.js';
import { runPath } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { RatingHistory, Standing, Summary, Tune } from '../types.js' */

/** @type {string[]} */
let slots = [];

/**
 * An engine keeps its colour while it is among the leaders, and a newcomer takes the one left free.
 * @param {string[]} names
 */
function slotsOf(names) {
  const newcomers = names.filter((name) => !slots.includes(name));
  slots = [...slots.map((name) => (names.includes(name) ? name : newcomers.shift() ?? '')), ...newcomers];
  return slots;
}

/**
 * @param {View} view
 * @param {Summary} s
 */
export function ratingsOverTime(view, s) {
  const path = `${runPath(view.params[0])}/history`;
  /** @type {RatingHistory | undefined} */
  const history = view.use(path);
  const title = 'Ratings over time';
  if (!history) return card(title, {}, pending(view, path));
  const duel = s.format === 'match';
  // Two engines lie equally far from their mean, on either side.
  const leaders = history.engines.filter((e) => !duel || e.name === s.names[0]);
  const series = leaders.filter((e) => e.elo.some((elo) => elo !== null))
    .map((e) => ({ name: e.name, points: e.elo.map((elo, i) => /** @type {[number, number | null]} */ ([history.games[i], elo !== null && duel ? 2 * elo : elo])) }));
  const unrated = leaders.filter((e) => e.elo.at(-1) === null);
  const whose = s.engines > history.engines.length ? `The Elo of the ${leaders.length} leaders` : 'Elo';
  const about = `${duel ? `The lead of ${s.names[0]} in Elo` : whose} as the games came in.`;
  if (history.games.length < 2 || !series.some((e) => e.points.some((p) => (duel ? p[1] !== null : p[1])))) {
    return card(title, { about }, empty('Nothing to plot', s.engines > 300 ? 'No history is kept of more than 300 engines.' : 'The lines begin once some engines have both won and lost points, and differ.'));
  }
  return card(title, { about },
    lines({ label: about, xTitle: 'Games', yText: (y) => signed(y), series, include: [-5, 5], xs: [0], slots: slotsOf(s.names.filter((name) => leaders.some((e) => e.name === name))) }),
    !duel && unrated.length > 0 && h('p.quiet', {}, 'With no Elo now: ', unrated.map((e, i) => [i > 0 && ', ', h('bdi', {}, e.name)]), '.'));
}

/** @param {Standing[]} standings */
export function checkpoints(standings) {
  const rated = standings.flatMap(({ step, elo, elo_low: low, elo_high: high }) => (step === undefined || elo === null ? [] : [{ step, elo, low, high }]))
    .sort((a, b) => a.step - b.step);
  return rated.length > 0 && card('Elo by step', { about: 'Each checkpoint with its 95% interval.' }, lines({
    label: `Elo of ${rated.length} checkpoints by training step`, xTitle: 'Step', yText: (y) => signed(y), include: [-5, 5],
    series: [{ name: 'Elo', dots: true, points: rated.map((c) => [c.step, c.elo]) }],
    bars: rated.map((c) => [c.step, c.low ?? c.elo, c.high ?? c.elo]),
  }));
}

/** @param {Tune} t */
export const tune = (t) => [
  card('Parameters', {},
    table(t.params, [['Parameter', (p) => p.name, 'name'], ['Start', (p) => p.start, 'number'], ['Tuned', (p) => h('b', {}, p.value), 'number'], ['Range', (p) => `${p.min} to ${p.max}`, 'number']]),
    notice('info', 'A tune proves nothing.', 'Confirm these in a match with sprt, against the values at the start.')),
  h('div.pair', { 'data-key': 'paths' }, t.params.map((p) => card(`Path of ${p.name}`, {}, lines({
    label: `${p.name} went from ${p.start} to ${p.value} in ${count(t.games.at(-1) ?? 0)} games`, xTitle: 'Games', rules: [{ y: p.start, text: 'start' }],
    series: [{ name: p.name, points: t.games.map((games, i) => [games, p.path[i]]) }],
  })))),
];
