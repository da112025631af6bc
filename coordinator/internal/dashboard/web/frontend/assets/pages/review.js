// What stands beside a replay: the moves, the analysis and the graphs.
import { swatch } from '../board.js';
import { columns, lines } from '../charts.js';
import { h } from '../dom.js';
import { capital, count, duration, signed } from '../format.js';
import { card, empty, pending, table } from '../parts.js';
import { withQuery } from '../paths.js';
import { colourName, squareName } from '../rules.js';
/** @import { View } from '../app.js' */
/** @import { Series } from '../charts.js' */
/** @import { Step } from '../rules.js' */
/** @import { Analysis, Game, Verdict } from '../types.js' */

/** @typedef {{view: View, game: Game, steps: Step[], step: Step, analysis?: Analysis, path: string, go: (step: number) => void}} Review */

/**
 * Names a step in an address.
 * @param {Step} step
 */
export const stepName = (step) => `${step.ply}${step.pass ? '-pass' : ''}`;

/** @param {Verdict} v */
export const verdictText = (v) => `${capital(v.mark ?? '')}: ${v.best} was ${v.exact ? 'exactly' : 'about'} ${count(v.loss)} discs better.`;

/**
 * A link to a step. The keys go through the moves, so Tab stops only at the present one.
 * @param {Review} review
 * @param {Step} step
 * @param {import('../dom.js').Props} props
 * @param {import('../dom.js').Children} text
 */
const stepLink = ({ view, path }, step, props, ...text) =>
  h('a', { href: view.href(withQuery(path, { move: stepName(step), analyse: view.get('analyse') })), 'data-stay': true, ...props }, text);

/** @param {Review} review */
export const moveList = (review) => h('ol.move-list', {}, review.steps.slice(1).map((step) => {
  const mark = step.pass ? undefined : review.analysis?.moves.find((v) => v.ply === step.ply)?.mark;
  const current = step === review.step;
  return h('li', {}, stepLink(review, step,
    { class: mark ?? (step.ply <= review.game.opening_plies && 'book'), title: mark, 'aria-current': current && 'step', tabindex: current ? 0 : -1 },
    h('small', {}, step.pass ? '' : step.ply), swatch(step.by), step.pass ? 'pass' : squareName(step.square), mark && h('b', {}, mark === 'blunder' ? '??' : '?')));
}));

/**
 * @param {Review} review
 * @param {number} ply
 */
const stepOf = ({ steps }, ply) => steps.findIndex((step) => step.ply === ply);

/** @param {Review} review */
export function analysisCard(review) {
  const { view, analysis, steps, game } = review;
  if (!view.get('analyse')) {
    return card('Analysis', { about: 'Our own engine marks the mistakes, exactly in the endgame.' },
      h('button.primary', { type: 'button', onclick: () => view.set({ analyse: 1 }) }, 'Analyse'));
  }
  if (!analysis) return card('Analysis', {}, pending(view, `${review.path}/analysis`));
  const sides = [['X', game.black], ['O', game.white]].map(([side, name]) => ({ side, name, own: analysis.moves.filter((v) => steps[stepOf(review, v.ply)].by === side) }));
  const marked = (/** @type {Verdict[]} */ own, /** @type {string} */ mark) => own.filter((v) => v.mark === mark).length;
  const exact = analysis.moves.findLast((v) => !v.exact)?.ply ?? game.opening_plies;
  const worst = analysis.moves.filter((v) => v.mark).sort((a, b) => b.loss - a.loss).slice(0, 3);
  const about = { queued: 'Waiting for other games to be analysed…', running: 'Working back from the last move…' }[analysis.state]
    ?? (analysis.moves.at(-1)?.exact ? `Exact from move ${exact + 1} on, and estimated before.` : 'These are estimates.');
  return card('Analysis', { about, class: analysis.state },
    analysis.state !== 'done' && h('progress', { max: analysis.total, value: analysis.moves.length, 'aria-label': 'Moves analysed' }),
    table(sides, [
      ['Player', (s) => [swatch(s.side), ' ', h('bdi', {}, s.name)], 'name'],
      ['Mistakes ?', (s) => marked(s.own, 'mistake'), 'number'],
      ['Blunders ??', (s) => marked(s.own, 'blunder'), 'number'],
      ['Discs lost', (s) => count(s.own.reduce((sum, v) => sum + v.loss, 0)), 'number'],
    ]),
    h('ul.worst', {}, worst.map((v) => h('li', {}, stepLink(review, steps[stepOf(review, v.ply)], {}, `${v.ply}. ${v.played}`), ' ', verdictText(v)))));
}

/** @param {Review} review */
export function gameGraphs(review) {
  const { view, game, steps, step, analysis } = review;
  const played = steps.filter((s) => !s.pass && s.ply > game.opening_plies).map((s, i) => ({ ...s, ms: game.move_ms[i], lead: game.evals[i] }));
  if (!played.length) return null;
  const last = game.moves.length / 2;
  const frame = {
    xTitle: 'Move', cursor: Math.max(step.ply, played[0].ply),
    pick: (/** @type {number} */ x) => review.go(stepOf(review, Math.max(0, Math.min(last, Math.round(x))))),
  };
  /** @type {Series[]} */
  const all = [
    ...['X', 'O'].map((side) => /** @type {Series} */ ({
      name: `${colourName(side)}’s view`, points: played.filter((s) => s.by === side && s.lead !== null).map((s) => [s.ply, s.lead === null || side === 'X' ? s.lead : -s.lead]),
    })),
    { name: 'Analysis', points: analysis?.moves.map((v) => [v.ply, v.lead]) ?? [] },
  ];
  const series = all.filter((s) => s.points.some((p) => p[1] !== null));
  return h('div.pair', { 'data-key': 'graphs' },
    card('Evaluation', { about: `Black’s expected lead in discs${series.length === 1 ? `: ${series[0].name}` : ''}.` }, series.length
      ? lines({ ...frame, label: 'Black’s expected lead after each move', series, slots: all.map((s) => s.name), include: [-2, 2], xs: [played[0].ply, last], yText: (y) => signed(y) })
      : empty('Neither side gave one', view.live && 'Analyse the game to see ours.')),
    card('Time', { about: ['For each move of ', swatch('X'), ' Black and ', swatch('O'), ' White.'] }, played.some((s) => s.ms > 0)
      ? columns({
        ...frame, label: 'Time for each move', yText: duration,
        bars: played.map((s) => ({ x: s.ply, y: s.ms, tone: s.by === 'X' ? 'black' : 'white', tip: `${s.ply}. ${squareName(s.square)}: ${duration(s.ms)}` })),
      })
      : empty('Too fast to time', 'Every move took less than a microsecond.')));
}
