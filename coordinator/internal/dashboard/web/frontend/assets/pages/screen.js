// The results of a screen: its forecast, and where the two engines differ.
import { positionGallery } from '../board.js';
import { errorBar, lineChart, scale } from '../charts.js';
import { h } from '../dom.js';
import { capitalise, count, counted, signed, signedRange } from '../format.js';
import { card, notice, statTiles, table } from '../components.js';
import { gamePath, runName, runPath } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { RatingHistory, Screen, ScreenPhase, Summary } from '../types.js' */

/** @param {{positions: number, differences: number}} counts */
const shareDiffering = ({ positions, differences }) => (positions ? `${count((100 * differences) / positions, 1)}%` : '–');

/** @param {Screen} f */
function cost({ cost: c }) {
  if (!c) return null;
  const times = (/** @type {number} */ ratio) => `${count(ratio, ratio < 10 ? 1 : 0)} times`;
  const time = c.times_quicker < 1 ? 'and would be quicker than the screen' : `and take ${times(c.times_quicker)} as long`;
  return h('p.quiet', {}, `${c.measured ? 'By these results' : 'Typically'} a plain match would need about ${times(c.times_fewer_pairs)} as many games, ${time}.`);
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Screen} f
 */
function forecast(view, s, f) {
  /** @type {RatingHistory | undefined} */
  const history = view.watch(`${runPath(view.params[0])}/history`);
  // The first pairs' intervals are so wide that they would flatten the rest of the plot.
  const points = (history?.screen ?? []).map((lead, i) => ({ ...lead, games: history?.games[i] ?? 0 })).filter((p) => p.games >= Math.min(10, f.pairs));
  const tone = f.verdict === 'worse' || f.verdict === 'mixed' || f.forfeits_could_decide ? 'warning' : f.verdict === 'better' ? 'good' : 'info';
  const about = 'Both engines are asked at every position, and our own search values the moves on which they differ. That is an opinion: only a match gives a verdict.';
  return card('Forecast', { about, class: 'forecast' },
    notice(tone, s.phase === 'finished' ? s.verdict ?? '' : 'It cannot tell yet.', f.forfeits_could_decide && 'Forfeits could have decided it.'),
    f.differences > 0 && points.length > 1 && lineChart({
      label: `The forecast lead of ${s.names[0]} as the games came in, with its interval`, xTitle: 'Games', yText: (y) => signed(y, y % 1 ? 1 : 0), include: [0], xs: [0],
      series: [{ name: 'Lead in discs', points: points.map((p) => [p.games, p.discs]) }], bars: points.map((p) => [p.games, p.low, p.high]),
    }),
    cost(f));
}

/**
 * @param {Summary} s
 * @param {Screen} f
 */
function phases(s, f) {
  const x = scale([0, ...f.phases.flatMap((p) => [p.low, p.high])], { round: true });
  return card('Where they differ', { about: ['The discs a game that ', h('bdi', {}, s.names[0]), ' gains in each phase, with 95% intervals.'] }, table(f.phases, [
    ['Phase', (p) => [capitalise(p.name), h('small.quiet.below', {}, `${p.empties_high} to ${p.empties_low} empty`)], 'name'],
    ['Positions', (p) => count(p.positions), 'number wide'],
    ['Differ', shareDiffering, 'number'],
    ['Discs', (p) => [h('b', {}, signed(p.discs, 1)), h('small.quiet.below', {}, signedRange(p.low, p.high))], 'number'],
    [h('span.unseen', {}, 'Plot'), (p) => errorBar(x, p.discs, p.low, p.high), 'plot'],
  ]));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Screen} f
 * @param {ScreenPhase} phase
 */
function examples(view, s, f, phase) {
  const own = (f.examples ?? []).filter((e) => e.phase === phase.name);
  return own.length > 0 && card(`Largest differences: ${phase.name}`, { about: own.some((e) => !e.exact) && 'A ~ marks the search’s opinion.' }, positionGallery(own.map((e) => ({
    position: e.position, href: view.href(`${gamePath(runName(s), e.game)}?move=${e.move - 1}`),
    title: `${e.discs > 0 ? 'A' : 'B'} gains ${e.exact ? '' : '~'}${counted(Math.round(Math.abs(e.discs)), 'disc')}`, detail: `Move ${e.move}`,
    choices: e.moves.map((move, i) => ({ move, mark: 'AB'[i], tone: i ? 'loss' : 'win', text: h('bdi', {}, s.names[i]) })),
  }))));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Screen} f
 */
export const screen = (view, s, f) => [
  statTiles([
    ['Forecast lead', signed(f.discs, 1), `discs a game; 95%: ${signedRange(f.low, f.high)}`],
    ['Forecast', s.phase === 'finished' ? capitalise(f.verdict) : '…', `after ${counted(f.pairs, 'pair')}`],
    ['Moves that differ', shareDiffering(f), `${count(f.differences)} of ${count(f.positions)}`],
  ], 'forecast'),
  forecast(view, s, f),
  f.differences > 0 && [phases(s, f), f.phases.map((phase) => examples(view, s, f, phase))],
  h('div', { 'data-key': 'results' }, h('h2', {}, 'The games’ own results'), h('p.quiet', {}, 'The forecast does not rest on these, which need more games to tell.')),
];
