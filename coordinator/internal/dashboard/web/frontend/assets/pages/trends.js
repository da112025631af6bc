// Charts of change during a run: ratings over time, checkpoints by training step, and tuned parameters.
import { lineChart } from '../charts.js';
import { h } from '../dom.js';
import { comparesTwo, count, elo, signed } from '../format.js';
import { card, emptyState, notice, placeholder, table } from '../components.js';
import { runPath, withQuery } from '../paths.js';
import { anchorOf, ratedNames } from './anchor.js';
/** @import { View } from '../app.js' */
/** @import { RatingHistory, Standing, Summary, Tune } from '../types.js' */

/** @type {string[]} */
let colourOrder = [];

/**
 * Returns the names in the order of their colours. An engine keeps its colour while it is among the leaders, and a newcomer takes a free colour.
 * @param {string[]} names
 */
function assignColours(names) {
  const newcomers = names.filter((name) => !colourOrder.includes(name));
  colourOrder = [...colourOrder.map((name) => (names.includes(name) ? name : newcomers.shift() ?? '')), ...newcomers];
  return colourOrder;
}

/**
 * @param {View} view
 * @param {Summary} s
 */
export function ratingsOverTime(view, s) {
  const isMatch = comparesTwo(s);
  const path = withQuery(`${runPath(view.params[0])}/history`, { anchor: isMatch ? '' : anchorOf(view, s) });
  /** @type {RatingHistory | undefined} */
  const history = view.watch(path);
  const title = 'Ratings over time';
  if (!history) return card(title, {}, placeholder(view, path));
  // A match plots only the first engine's lead, which is twice its Elo around the mean.
  const leaders = history.engines.filter((e) => !isMatch || e.name === s.names[0]);
  const series = leaders.filter((e) => e.elo.some((y) => y !== null))
    .map((e) => ({ name: e.name, points: e.elo.map((y, i) => /** @type {[number, number | null]} */ ([history.games[i], y !== null && isMatch ? 2 * y : y])) }));
  const unrated = leaders.filter((e) => e.elo.at(-1) === null);
  const subject = ratedNames(s).length > history.engines.length ? `The Elo of the ${leaders.length} leaders` : 'Elo';
  const about = `${isMatch ? `The lead of ${s.names[0]} in Elo` : subject} as the games came in.`;
  if (history.games.length < 2 || !series.some((e) => e.points.some((p) => (isMatch ? p[1] !== null : p[1])))) {
    return card(title, { about }, emptyState('Nothing to plot', s.engines > 300 ? 'No history is kept of more than 300 engines.' : 'The lines begin once some engines have both won and lost points, and differ.'));
  }
  return card(title, { about },
    lineChart({ label: about, xTitle: 'Games', yText: (y) => signed(y), series, include: [-5, 5], xs: [0], colourOrder: assignColours(s.names.filter((name) => leaders.some((e) => e.name === name))) }),
    !isMatch && unrated.length > 0 && h('p.quiet', {}, 'With no Elo now: ', unrated.map((e, i) => [i > 0 && ', ', h('bdi', {}, e.name)]), '.'));
}

/** @param {Standing[]} standings */
export function checkpoints(standings) {
  const all = standings.flatMap((s) => (s.step === undefined ? [] : [{ ...s, step: s.step }])).sort((a, b) => a.step - b.step);
  const unrated = all.filter((c) => c.elo === null);
  return all.length > 0 && card('Elo by step', { about: 'Each checkpoint with its 95% interval.' },
    unrated.length < all.length && lineChart({
      label: `Elo of ${all.length} checkpoints by training step`, xTitle: 'Step', yText: (y) => signed(y), include: [-5, 5],
      series: [{ name: 'Elo', dots: true, points: all.map((c) => [c.step, c.elo]) }],
      bars: all.flatMap((c) => (c.elo === null ? [] : [[c.step, c.elo_low ?? c.elo, c.elo_high ?? c.elo]])),
    }),
    unrated.length > 0 && h('p.quiet', {}, 'With no Elo to plot: ',
      unrated.map((c) => `step ${count(c.step)}${(c.elo_low ?? c.elo_high) === null ? '' : ` (${elo(c)})`}`).join(', '), '.'));
}

/**
 * @param {Tune} t
 * @param {boolean} tested whether a test of the values follows by itself
 */
export const tune = (t, tested) => [
  card('Parameters', {},
    table(t.params, [['Parameter', (p) => p.name, 'name'], ['Start', (p) => p.start, 'number'], ['Tuned', (p) => h('b', {}, p.value), 'number'], ['Range', (p) => `${p.min} to ${p.max}`, 'number']]),
    !tested && notice('info', 'A tune proves nothing.', 'Confirm these in a match with sprt, against the values at the start.'),
    h('p.quiet.footnote', {}, 'For a config: ', h('code', {}, `params: {${t.params.map((p) => `${p.name}: ${p.value}`).join(', ')}}`))),
  h('div.pair', { 'data-key': 'paths' }, t.params.map((p) => card(`Path of ${p.name}`, {}, lineChart({
    label: `${p.name} went from ${p.start} to ${p.value} in ${count(t.games.at(-1) ?? 0)} games`, xTitle: 'Games', guides: [{ y: p.start, text: 'start' }],
    series: [{ name: p.name, points: t.games.map((games, i) => [games, p.path[i]]) }],
  })))),
];
