// A game's page, which replays the game move by move.
import { board, playerLine } from '../board.js';
import { h, svg } from '../dom.js';
import { count, duration, terminationNames, outcome, signed } from '../format.js';
import { card, notice, placeholder } from '../components.js';
import { oneLineName } from '../names.js';
import { below, enginePath, gamePath, gamesPath, runPath } from '../paths.js';
import { colourName, fewestWin, legalMoves, replay, squareName, squareOf } from '../rules.js';
import { botLog, lastLines } from './last-lines.js';
import { analysisCard, gameGraphs, moveList, stepName, verdictText } from './replay-panels.js';
import { withBreadcrumbs } from './run-header.js';
/** @import { Page, View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Step } from '../rules.js' */
/** @import { Analysis, Game, LiveGame, Summary, Wall } from '../types.js' */

const autoplayInterval = 600;

const icons = {
  first: 'M4 4h2v12H4zM16 4v12l-9-6z', back: 'M12.6 4 14 5.4 9.4 10l4.6 4.6-1.4 1.4-6-6z', play: 'M6 3.5v13L17 10z',
  pause: 'M5 4h3.5v12H5zM11.5 4H15v12h-3.5z', next: 'M7.4 4 6 5.4l4.6 4.6L6 14.6 7.4 16l6-6z', last: 'M14 4h2v12h-2zM4 4v12l9-6z',
};

/**
 * Describes a step: the move, and the time, depth and evaluation that its engine reported.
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
 * Draws what the engine said of a step's move. A game with notes always has room for one, so that the page does not jump.
 * @param {Game} game
 * @param {Step} step
 */
function noteOn(game, step) {
  const note = !step.pass && game.notes?.[step.ply - 1 - game.opening_plies];
  return game.notes && h('p.move-note', {}, note && [h('span.quiet', {}, `${colourName(step.by)}’s note: `), h('bdi', {}, note)]);
}

/**
 * @typedef {object} ReplayOptions what differs between a tournament's game and a room's game
 * @property {string} path the path of the page, and of the game in the API. It may have a query.
 * @property {(body: (parentTitle: string) => Child) => Child} withHeader draws the breadcrumbs, and the body below them
 * @property {(name: string) => Child} playerName draws a player's name
 * @property {() => Child} [renderUnstored] draws a game that is not stored yet, or returns null
 */

/**
 * @param {View} view
 * @param {ReplayOptions} options
 * @returns {Page}
 */
export function replayPage(view, { path, withHeader, playerName, renderUnstored }) {
  /** @type {Step[]} */
  let steps = [];
  let timer = 0;

  // An address that names no move shows the last step.
  const currentIndex = () => (steps.findIndex((step) => stepName(step) === view.query('move')) + 1 || steps.length) - 1;
  const show = (/** @type {number} */ at) => view.setQuery({ move: stepName(steps[Math.max(0, Math.min(steps.length - 1, at))]) });

  function stop() {
    clearInterval(timer);
    timer = 0;
  }

  /** @param {number} at */
  function seek(at) {
    stop();
    show(at);
  }

  function playOrPause() {
    if (timer) return seek(currentIndex());
    timer = setInterval(() => (currentIndex() + 2 < steps.length ? show : seek)(currentIndex() + 1), autoplayInterval);
    return show(currentIndex() + 1 < steps.length ? currentIndex() + 1 : 0);
  }

  function controls() {
    const button = (/** @type {keyof icons} */ icon, /** @type {string} */ label, /** @type {() => void} */ onclick) =>
      h('button', { type: 'button', 'aria-label': label, title: label, onclick }, svg('svg', { viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('path', { d: icons[icon] })));
    return h('div.controls', {},
      h('input', { type: 'range', min: 0, max: steps.length - 1, value: currentIndex(), 'aria-label': 'Move', oninput: (event) => seek(Number(event.target.value)) }),
      button('first', 'First (Home)', () => seek(0)),
      button('back', 'Back (←)', () => seek(currentIndex() - 1)),
      button(timer ? 'pause' : 'play', timer ? 'Pause (space)' : 'Play (space)', playOrPause),
      button('next', 'Next (→)', () => seek(currentIndex() + 1)),
      button('last', 'Last (End)', () => seek(steps.length)));
  }

  /**
   * @param {string} parentTitle
   * @param {Game} game
   */
  function draw(parentTitle, game) {
    view.title(`${game.black} against ${game.white}`, parentTitle);
    if (!steps.length) steps = replay(game.start, game.moves);
    /** @type {Analysis | undefined} */
    const analysis = view.live && !fewestWin(game) && view.query('analyse') ? view.watch(below(path, 'analysis')) : undefined;
    const step = steps[currentIndex()];
    const verdict = step.pass ? undefined : analysis?.moves.find((v) => v.ply === step.ply);
    const over = step === steps.at(-1);
    const state = { view, game, steps, step, analysis, path, seek };
    return [
      h('div.heading', {},
        h('div', {},
          h('h1', {}, h('bdi', {}, game.black), h('span.versus', {}, ' against '), h('bdi', {}, game.white)),
          h('p.quiet', {}, `Game ${count(game.number)} · ${outcome(game)} · ${terminationNames[game.termination]}`, fewestWin(game) && ' · the fewest discs win',
            game.worker && [' · worker ', h('bdi', {}, game.worker)])),
        game.twin && h('a.button', { href: view.href(path.replace(/[^/?]+(?=(\?[^/]*)?$)/, game.twin)) }, 'Colours swapped')),
      game.cause && h('div.notices', {}, notice('error', `${terminationNames[game.termination]}:`, h('bdi', {}, game.margin > 0 ? game.white : game.black), ' ', game.cause.replace(/^no /, 'made no '), '.'), lastLines(game, false)),
      h('div.replay', { 'data-key': 'replay' },
        h('section.card.table', { 'aria-label': 'Board' },
          h('div.players', {}, [['X', game.black], ['O', game.white]].map(([side, name]) => playerLine(step.position, side, playerName(name), over))),
          board(step.position, { last: step.square, legal: legalMoves(step.position), best: verdict?.mark ? squareOf(verdict.best) : -1, labels: true }),
          h('p.said', { 'aria-live': timer ? 'off' : 'polite' }, caption(game, step), verdict?.mark && [' ', h('b', {}, verdictText(verdict))], over && [' ', h('b', {}, outcome(game), '.')]),
          controls(),
          noteOn(game, step)),
        h('div.stack', {}, card('Moves', {}, moveList(state)), view.live && analysisCard(state))),
      Boolean(game.log?.length) && h('section.card', { 'data-key': 'log' }, botLog(game.log, true)),
      gameGraphs(state),
    ];
  }

  return {
    onLeave: stop,
    onKeyDown(event) {
      const target = /** @type {Element} */ (event.target);
      const moves = { ArrowLeft: () => seek(currentIndex() - 1), ArrowRight: () => seek(currentIndex() + 1), Home: () => seek(0), End: () => seek(steps.length), ' ': playOrPause };
      const act = Object.entries(moves).find(([key]) => key === event.key)?.[1];
      if (!act || !steps.length || (event.key === ' ' && target.closest('button, summary'))) return;
      event.preventDefault();
      act();
      if (target.closest('.move-list')) /** @type {HTMLElement | null} */ (document.querySelector('.move-list [aria-current]'))?.focus();
    },
    render: () => withHeader((parentTitle) => {
      /** @type {Game | undefined} */
      const game = view.watch(path);
      if (game) return draw(parentTitle, game);
      steps = [];
      return (view.failure(path)?.status === 404 && renderUnstored?.()) || placeholder(view, path);
    }),
  };
}

/**
 * Says what is to become of a game that is not stored.
 * @param {Summary} s
 */
function prospects(s) {
  if (s.state === 'running') return ['Still being played', 'The replay appears here once both games of its pair are stored.'];
  if (s.state === 'paused') return ['Paused', 'The run is paused. If this pair is not stored by now, it is played again when the run goes on.'];
  const ended = { cancelled: 'was cancelled', failed: 'failed' }[s.state] ?? 'ended';
  return ['Not finished', `The run ${ended} before this pair was counted, so there will be no replay.`];
}

/**
 * @param {View} view
 * @returns {Page}
 */
export function gamePage(view) {
  const [run, id] = view.params;
  /** @type {LiveGame | undefined} */
  let liveGame;
  return replayPage(view, {
    path: gamePath(run, id),
    withHeader: (body) => withBreadcrumbs(view, view.link(gamesPath(run), 'Games'), (s) => body(s.name)),
    playerName: (name) => view.link(enginePath(run, name), oneLineName(name)),
    renderUnstored() {
      /** @type {Wall | undefined} */
      const wall = view.live ? view.watch('/live') : undefined;
      liveGame = wall?.boards.flatMap((b) => [b.game, b.previous]).find((game) => game?.id === id) ?? liveGame;
      if (!liveGame) return null;
      const [step, over] = [replay(liveGame.start, liveGame.moves).slice(-1)[0], Boolean(liveGame.termination)];
      const [title, about] = prospects(view.watch(`${runPath(run)}/summary`));
      return card(over ? outcome(liveGame) : title, { about, class: 'narrow' },
        h('div.players', {}, playerLine(step.position, 'X', oneLineName(liveGame.black), over), playerLine(step.position, 'O', oneLineName(liveGame.white), over)),
        board(step.position, { last: step.square, labels: true }));
    },
  });
}
