// The panels beside a replay: the list of moves, the analysis and the graphs.
import { swatch } from '../board.js';
import { barChart, lineChart } from '../charts.js';
import { h } from '../dom.js';
import { capitalise, count, duration, signed } from '../format.js';
import { card, emptyState, placeholder, table } from '../components.js';
import { below, withQuery } from '../paths.js';
import { colourName, fewestWin, squareName } from '../rules.js';
/** @import { View } from '../app.js' */
/** @import { Series } from '../charts.js' */
/** @import { Step } from '../rules.js' */
/** @import { Analysis, Game, Verdict } from '../types.js' */

/** @typedef {{view: View, game: Game, steps: Step[], step: Step, analysis?: Analysis, path: string, seek: (step: number) => void}} ReplayState */

/**
 * Returns the value of the address's move parameter for a step, such as "12" or "12-pass".
 * @param {Step} step
 */
export const stepName = (step) => `${step.ply}${step.pass ? '-pass' : ''}`;

/** @param {Verdict} v */
export const verdictText = (v) => `${capitalise(v.mark ?? '')}: ${v.best} was ${v.exact ? 'exactly' : 'about'} ${count(v.loss)} discs better${v.after ? `, a ${v.before} instead of a ${v.after}` : ''}.`;

/**
 * Draws a link that shows a step without scrolling the page.
 * @param {ReplayState} state
 * @param {Step} step
 * @param {import('../dom.js').Props} props
 * @param {import('../dom.js').Children} text
 */
const stepLink = ({ view, path }, step, props, ...text) =>
  h('a', { href: view.href(withQuery(path, { move: stepName(step), analyse: view.query('analyse') })), 'data-stay': true, ...props }, text);

/**
 * The arrow keys go through the moves, so Tab stops only at the current move.
 * @param {ReplayState} state
 */
export const moveList = (state) => h('ol.move-list', {}, state.steps.slice(1).map((step) => {
  const mark = step.pass ? undefined : state.analysis?.moves.find((v) => v.ply === step.ply)?.mark;
  const current = step === state.step;
  const note = !step.pass && state.game.notes?.[step.ply - 1 - state.game.opening_plies];
  return h('li', {}, stepLink(state, step,
    { class: mark ?? (step.ply <= state.game.opening_plies && 'book'), title: mark ?? note, 'aria-current': current && 'step', tabindex: current ? 0 : -1 },
    h('small', {}, step.pass ? '' : step.ply), swatch(step.by), step.pass ? 'pass' : h(note ? 'span.noted' : 'span', {}, squareName(step.square)),
    mark && h('b', {}, mark === 'blunder' ? '??' : '?')));
}));

/**
 * @param {ReplayState} state
 * @param {number} ply
 */
const stepIndexOf = ({ steps }, ply) => steps.findIndex((step) => step.ply === ply);

/** @param {ReplayState} state */
export function analysisCard(state) {
  const { view, analysis, steps, game } = state;
  if (fewestWin(game)) return card('Analysis', { about: 'There is none for anti-othello: the analysis assumes that the most discs win.' });
  if (!view.query('analyse')) {
    return card('Analysis', { about: 'Our own engine marks the mistakes, exactly in the endgame.' },
      h('button.primary', { type: 'button', onclick: () => view.setQuery({ analyse: 1 }) }, 'Analyse'));
  }
  if (!analysis) return card('Analysis', {}, placeholder(view, below(state.path, 'analysis')));
  const sides = [['X', game.black], ['O', game.white]].map(([side, name]) => ({ side, name, own: analysis.moves.filter((v) => steps[stepIndexOf(state, v.ply)].by === side) }));
  const marked = (/** @type {Verdict[]} */ own, /** @type {string} */ mark) => own.filter((v) => v.mark === mark).length;
  const exact = analysis.moves.findLast((v) => !v.exact)?.ply ?? game.opening_plies;
  const worst = analysis.moves.filter((v) => v.mark).sort((a, b) => Number(b.decisive ?? 0) - Number(a.decisive ?? 0) || b.loss - a.loss).slice(0, 3);
  const about = { queued: 'Waiting for other games to be analysed…', running: 'Judging the moves…' }[analysis.state]
    ?? (analysis.moves.at(-1)?.exact ? `Exact from move ${exact + 1} on, and estimated before.` : 'These are estimates.');
  return card('Analysis', { about, class: analysis.state },
    analysis.state !== 'done' && h('progress', { 'aria-label': 'Moves analysed' }),
    analysis.state === 'done' && table(sides, [
      ['Player', (s) => [swatch(s.side), ' ', h('bdi', {}, s.name)], 'name'],
      ['Mistakes ?', (s) => marked(s.own, 'mistake'), 'number'],
      ['Blunders ??', (s) => marked(s.own, 'blunder'), 'number'],
      ['Discs lost', (s) => count(s.own.reduce((sum, v) => sum + v.loss, 0)), 'number'],
    ]),
    h('ul.worst', {}, worst.map((v) => h('li', {}, stepLink(state, steps[stepIndexOf(state, v.ply)], {}, `${v.ply}. ${v.played}`), ' ',
      v.decisive && h('b', {}, v.exact ? 'This decided the game. ' : 'This seems to have decided the game. '), verdictText(v)))));
}

/** @param {ReplayState} state */
export function gameGraphs(state) {
  const { view, game, steps, step, analysis } = state;
  const played = steps.filter((s) => !s.pass && s.ply > game.opening_plies).map((s, i) => ({ ...s, ms: game.move_ms[i], lead: game.evals[i] }));
  if (!played.length) return null;
  const last = game.moves.length / 2;
  const options = {
    xTitle: 'Move', cursor: Math.max(step.ply, played[0].ply),
    onPick: (/** @type {number} */ x) => state.seek(stepIndexOf(state, Math.max(0, Math.min(last, Math.round(x))))),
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
    card('Evaluation', { about: `${colourName('X')}’s expected lead${fewestWin(game) ? `, in discs fewer than ${colourName('O')}` : ' in discs'}${series.length === 1 ? `: ${series[0].name}` : ''}.` }, series.length
      ? lineChart({ ...options, label: `${colourName('X')}’s expected lead after each move`, series, colourOrder: all.map((s) => s.name), include: [-2, 2], xs: [played[0].ply, last], yText: (y) => signed(y) })
      : emptyState('Neither side gave one', view.live && !fewestWin(game) && !view.query('analyse') && 'Analyse the game to see ours.')),
    card('Time', { about: ['For each move of ', swatch('X'), ` ${colourName('X')} and `, swatch('O'), ` ${colourName('O')}.`] }, played.some((s) => s.ms > 0)
      ? barChart({
        ...options, label: 'Time for each move', yText: duration,
        bars: played.map((s) => ({ x: s.ply, y: s.ms, tone: s.by === 'X' ? 'black' : 'white', tip: `${s.ply}. ${squareName(s.square)}: ${duration(s.ms)}` })),
      })
      : emptyState('Too fast to time', 'Every move took less than a microsecond.')));
}
