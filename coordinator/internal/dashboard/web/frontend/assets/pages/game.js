import { board, player } from '../board.js';
import { h, svg } from '../dom.js';
import { count, duration, endings, outcome, signed } from '../format.js';
import { card, notice, pending } from '../parts.js';
import { enginePath, gamePath } from '../paths.js';
import { colourName, legalMoves, replay, squareName, squareOf } from '../rules.js';
import { evidence } from './evidence.js';
import { analysisCard, gameGraphs, moveList, stepName, verdictText } from './review.js';
import { withRun } from './run.js';
/** @import { Page, View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Step } from '../rules.js' */
/** @import { Analysis, Game, LiveGame, Wall } from '../types.js' */

const playEvery = 600;

const icons = {
  first: 'M4 4h2v12H4zM16 4v12l-9-6z', back: 'M12.6 4 14 5.4 9.4 10l4.6 4.6-1.4 1.4-6-6z', play: 'M6 3.5v13L17 10z',
  pause: 'M5 4h3.5v12H5zM11.5 4H15v12h-3.5z', next: 'M7.4 4 6 5.4l4.6 4.6L6 14.6 7.4 16l6-6z', last: 'M14 4h2v12h-2zM4 4v12l9-6z',
};

/**
 * Says what a step was, and what its engine thought of it.
 * @param {Game} game
 * @param {Step} step
 */
function caption(game, step) {
  if (step.pass) return `${colourName(step.by)} has no move, and passes.`;
  if (step.ply === 0) return 'The start.';
  const i = step.ply - 1 - game.opening_plies;
  const expected = game.evals[i];
  const notes = i < 0 ? ['from the opening'] : [
    game.move_ms[i] > 0 && `in ${duration(game.move_ms[i])}`, game.depths[i] > 0 && `at depth ${game.depths[i]}`, expected !== null && `expecting ${signed(expected, 1)}`,
  ];
  return `${step.ply}. ${[`${colourName(step.by)} plays ${squareName(step.square)}`, ...notes].filter(Boolean).join(' ')}.`;
}

/**
 * @typedef {object} Setting where a game belongs
 * @property {string} path
 * @property {(body: (where: string) => Child) => Child} around draws what stands above it
 * @property {(name: string) => Child} named
 * @property {() => Child} [missing] stands in for a game that is not stored, if it can
 */

/**
 * @param {View} view
 * @param {Setting} setting
 * @returns {Page}
 */
export function replayPage(view, { path, around, named, missing }) {
  /** @type {Step[]} */
  let steps = [];
  let timer = 0;

  // An address without a move shows the end.
  const now = () => (steps.findIndex((step) => stepName(step) === view.get('move')) + 1 || steps.length) - 1;
  const show = (/** @type {number} */ at) => view.set({ move: stepName(steps[Math.max(0, Math.min(steps.length - 1, at))]) });

  function stop() {
    clearInterval(timer);
    timer = 0;
  }

  /** @param {number} at */
  function go(at) {
    stop();
    show(at);
  }

  function playOrPause() {
    if (timer) return go(now());
    timer = setInterval(() => (now() + 2 < steps.length ? show : go)(now() + 1), playEvery);
    return show(now() + 1 < steps.length ? now() + 1 : 0);
  }

  function controls() {
    const button = (/** @type {keyof icons} */ icon, /** @type {string} */ label, /** @type {() => void} */ onclick) =>
      h('button', { type: 'button', 'aria-label': label, title: label, onclick }, svg('svg', { viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('path', { d: icons[icon] })));
    return h('div.controls', {},
      h('input', { type: 'range', min: 0, max: steps.length - 1, value: now(), 'aria-label': 'Move', oninput: (event) => go(Number(event.target.value)) }),
      button('first', 'First (Home)', () => go(0)),
      button('back', 'Back (←)', () => go(now() - 1)),
      button(timer ? 'pause' : 'play', timer ? 'Pause (space)' : 'Play (space)', playOrPause),
      button('next', 'Next (→)', () => go(now() + 1)),
      button('last', 'Last (End)', () => go(steps.length)));
  }

  /**
   * @param {string} where
   * @param {Game} game
   */
  function draw(where, game) {
    view.title(`${game.black} against ${game.white}`, where);
    if (!steps.length) steps = replay(game.start, game.moves);
    /** @type {Analysis | undefined} */
    const analysis = view.live && view.get('analyse') ? view.use(`${path}/analysis`) : undefined;
    const step = steps[now()];
    const verdict = step.pass ? undefined : analysis?.moves.find((v) => v.ply === step.ply);
    const over = step === steps.at(-1);
    const review = { view, game, steps, step, analysis, path, go };
    return [
      h('div.heading', {},
        h('div', {},
          h('h1', {}, h('bdi', {}, game.black), h('span.versus', {}, ' against '), h('bdi', {}, game.white)),
          h('p.quiet', {}, `Game ${count(game.number)} · ${outcome(game)} · ${endings[game.termination]}`, game.worker && [' · worker ', h('bdi', {}, game.worker)])),
        game.twin && h('a.button', { href: view.href(path.replace(/[^/]+$/, game.twin)) }, 'Colours swapped')),
      game.cause && h('div.notices', {}, notice('error', `${endings[game.termination]}:`, h('bdi', {}, game.margin > 0 ? game.white : game.black), ' ', game.cause, '.'), evidence(game, false)),
      h('div.replay', { 'data-key': 'replay' },
        h('section.card.table', { 'aria-label': 'Board' },
          h('div.players', {}, [['X', game.black], ['O', game.white]].map(([side, name]) => player(step.position, side, named(name), over))),
          board(step.position, { last: step.square, legal: legalMoves(step.position), best: verdict?.mark ? squareOf(verdict.best) : -1, labels: true }),
          h('p.said', { 'aria-live': timer ? 'off' : 'polite' }, caption(game, step), verdict?.mark && [' ', h('b', {}, verdictText(verdict))], over && [' ', h('b', {}, outcome(game), '.')]),
          controls()),
        h('div.stack', {}, card('Moves', {}, moveList(review)), view.live && analysisCard(review))),
      gameGraphs(review),
    ];
  }

  return {
    leave: stop,
    key(event) {
      const target = /** @type {Element} */ (event.target);
      const moves = { ArrowLeft: () => go(now() - 1), ArrowRight: () => go(now() + 1), Home: () => go(0), End: () => go(steps.length), ' ': playOrPause };
      const act = Object.entries(moves).find(([key]) => key === event.key)?.[1];
      if (!act || !steps.length || (event.key === ' ' && target.closest('button, summary'))) return;
      event.preventDefault();
      act();
      if (target.closest('.move-list')) /** @type {HTMLElement | null} */ (document.querySelector('.move-list [aria-current]'))?.focus();
    },
    render: () => around((where) => {
      /** @type {Game | undefined} */
      const game = view.use(path);
      if (game) return draw(where, game);
      steps = [];
      return (view.failure(path)?.status === 404 && missing?.()) || pending(view, path);
    }),
  };
}

/**
 * @param {View} view
 * @returns {Page}
 */
export function gamePage(view) {
  const [run, id] = view.params;
  /** @type {LiveGame | undefined} */
  let seen;
  return replayPage(view, {
    path: gamePath(run, id),
    around: (body) => withRun(view, 'game', (s) => body(s.name)),
    named: (name) => view.link(enginePath(run, name), name),
    missing() {
      /** @type {Wall | undefined} */
      const wall = view.live ? view.use('/live') : undefined;
      seen = wall?.boards.flatMap((b) => [b.game, b.previous]).find((game) => game?.id === id) ?? seen;
      if (!seen) return null;
      const [step, over] = [replay(seen.start, seen.moves).slice(-1)[0], Boolean(seen.termination)];
      return card(over ? outcome(seen) : 'Still being played', { about: 'The replay appears here once both games of its pair are stored.', class: 'narrow' },
        h('div.players', {}, player(step.position, 'X', h('bdi', {}, seen.black), over), player(step.position, 'O', h('bdi', {}, seen.white), over)),
        board(step.position, { last: step.square, labels: true }));
    },
  });
}
