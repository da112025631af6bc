// The results of a match between two engines, with its sequential test (SPRT) or its screen.
import { barChart, lineChart, percent } from '../charts.js';
import { h } from '../dom.js';
import { chance, count, counted, elo, interval, score, signed, signedRange } from '../format.js';
import { card, notice, placeholder, statTiles } from '../components.js';
import { runPath } from '../paths.js';
import { screen } from './screen.js';
import { ratingsOverTime } from './trends.js';
/** @import { View } from '../app.js' */
/** @import { Engine, RatingHistory, Report, Summary, SequentialTest } from '../types.js' */

/** @param {number} lead */
const tone = (lead) => (lead > 0 ? 'win' : lead < 0 ? 'loss' : 'draw');

/** @param {Engine} e */
export function marginsCard(e) {
  const bars = e.margins.flatMap((games, i) => (i % 2 ? [] : [{ x: i - 64, y: games, tone: tone(i - 64), tip: `${signed(i - 64)}: ${counted(games, 'game')}` }]));
  return card('Margins', { about: ['Games by the lead of ', h('bdi', {}, e.name), '. A forfeit counts as 64.'] },
    barChart({ label: `Histogram of the final margins of ${e.name}`, xTitle: 'Discs', bars, width: 2, integers: true }));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {SequentialTest} test
 */
function sequentialTest(view, s, test) {
  /** @type {RatingHistory | undefined} */
  const history = view.watch(`${runPath(view.params[0])}/history`);
  const at = (/** @type {number} */ llr) => `left: ${percent(100 * Math.max(0, Math.min(1, (llr - test.lower) / (test.upper - test.lower))))}`;
  const unit = { logistic: 'Elo', discs: 'discs' }[test.model] ?? 'normalized Elo';
  const unfinished = s.phase !== 'finished';
  return card('Sequential test', { about: `Is the lead ${test.bounds[0]} (H0) or ${test.bounds[1]} (H1) ${unit}? It stops when the log-likelihood ratio reaches a bound.` },
    notice(test.verdict === 'h0' || test.forfeits_could_decide ? 'warning' : test.verdict === 'h1' ? 'good' : 'info', unfinished ? 'No verdict yet.' : s.verdict ?? ''),
    s.caveats && h('p.quiet.footnote', {}, s.caveats.join(' ')),
    h('div.gauge', { role: 'meter', 'aria-label': 'Log-likelihood ratio', 'aria-valuemin': test.lower, 'aria-valuemax': test.upper, 'aria-valuenow': test.llr },
      h('span', {}, h('b', {}, 'H0'), signed(test.lower, 2)),
      h('div.track', {}, h('i.origin', { style: at(0) }), h('i.needle', { style: at(test.llr) }, h('b', {}, `LLR ${signed(test.llr, 2)}`))),
      h('span', {}, h('b', {}, 'H1'), signed(test.upper, 2))),
    history?.llr && lineChart({
      label: 'The log-likelihood ratio as the games came in', xTitle: 'Games', guides: [{ y: test.upper, text: 'H1' }, { y: test.lower, text: 'H0' }],
      series: [{ name: 'LLR', points: [[0, 0], ...history.llr.map((llr, i) => /** @type {[number, number]} */ ([history.games[i], llr]))] }],
    }));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Report} r
 */
export function match(view, s, r) {
  const p = r.pairings?.[0];
  const path = `${runPath(view.params[0])}/engine`;
  /** @type {Engine | undefined} */
  const tested = view.watch(path);
  const names = ['0', '½', '1', '1½', '2'];
  const identical = r.identical_pairs ? ` Both games have the same moves in ${counted(r.identical_pairs, 'pair')}.` : '';
  return p && [
    h('p.lead', { 'data-key': 'sides' }, h('b', {}, h('bdi', {}, p.engine)), ' against ', h('b', {}, h('bdi', {}, p.opponent))),
    r.screen && screen(view, s, r.screen),
    statTiles([
      ['Elo difference', elo(p), interval(p) && `95%: ${interval(p)}`],
      ['Score', score(p), `${count(p.wins)} won, ${count(p.draws)} drawn, ${count(p.losses)} lost`],
      ['Chance it is stronger', chance(p.los)],
      ['Mean margin', signed(p.mean_margin, 1), r.sprt?.margin ? `discs; 95%: ${signedRange(r.sprt.margin.low, r.sprt.margin.high)}` : 'discs'],
    ]),
    r.sprt ? sequentialTest(view, s, r.sprt) : !r.screen && ratingsOverTime(view, s),
    h('div.pair', { 'data-key': 'histograms' },
      card('Pairs', { about: ['Pairs by the points of ', h('bdi', {}, p.engine), ', who plays each opening with both colours.', identical] }, barChart({
        label: `Pentanomial counts: ${p.pentanomial.join(', ')}`, xTitle: 'Points', names, integers: true,
        bars: p.pentanomial.map((pairs, i) => ({ x: i, y: pairs, tone: tone(i - 2), tip: `${names[i]}: ${counted(pairs, 'pair')}` })),
      })),
      tested ? marginsCard(tested) : card('Margins', {}, placeholder(view, path))),
  ];
}
