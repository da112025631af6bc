// The Live page: a board for each slot that is playing.
import { board, playerLine } from '../board.js';
import { h } from '../dom.js';
import { counted, terminationNames, outcome } from '../format.js';
import { emptyState, placeholder } from '../components.js';
import { oneLineName } from '../names.js';
import { gamePath, runName } from '../paths.js';
import { colourName, fewestWin, replay } from '../rules.js';
/** @import { Page, View } from '../app.js' */
/** @import { Step } from '../rules.js' */
/** @import { LiveBoard, LiveGame, Wall } from '../types.js' */

const tickInterval = 200;
// How many ticks a result is shown for, and how many a board stays after its slot has stopped reporting.
const [resultTicks, unreportedTicks] = [10, 10];

/** One slot's board. Moves arrive several at a time, or as whole games, and the tile shows one more move each tick. */
class Tile {
  /** @type {Step[]} */
  steps = [];
  stepIndex = 0;
  ticksOnResult = 0;
  ticksUnreported = 0;

  /** @param {LiveBoard} latest */
  constructor(latest) {
    this.latest = latest;
    this.game = latest.game;
    this.begin(latest.game);
    if (!this.game.termination) this.stepIndex = this.steps.length - 1;
  }

  /** @param {LiveGame} game */
  begin(game) {
    this.game = game;
    this.steps = replay(this.game.start, this.game.moves);
    [this.stepIndex, this.ticksOnResult] = [Math.max(0, this.steps.findIndex((step) => step.ply === this.game.opening_plies)), 0];
  }

  /** @param {LiveBoard} latest */
  update(latest) {
    [this.latest, this.ticksUnreported] = [latest, 0];
    const reported = [latest.game, latest.previous].find((game) => game?.id === this.game.id);
    if (reported && reported.moves !== this.game.moves) {
      this.steps = replay(reported.start, reported.moves);
      this.stepIndex = Math.min(this.stepIndex, this.steps.length - 1); // a game that was restarted may have fewer moves
    }
    this.game = reported ?? this.game;
  }

  tick() {
    if (this.stepIndex < this.steps.length - 1) {
      this.stepIndex++;
      return;
    }
    const { game, previous } = this.latest;
    if (game.id === this.game.id) return;
    if (this.game.termination) {
      this.ticksOnResult++;
      if (this.ticksOnResult <= resultTicks) return;
    }
    // A slot that finishes games faster than they are shown would finish its current game unseen too, so its last finished game is shown.
    this.begin(!game.termination && previous && previous.id !== this.game.id ? previous : game);
  }
}

/**
 * @param {View} view
 * @param {string} key
 * @param {Tile} tile
 */
function drawTile(view, key, { game, steps, stepIndex, latest }) {
  const step = steps[stepIndex];
  const over = Boolean(game.termination) && stepIndex === steps.length - 1;
  const ending = game.termination === 'normal' ? '' : ` · ${terminationNames[game.termination ?? '']}`;
  const state = over ? outcome(game) + ending : step.pass ? `${colourName(step.by)} passes` : `Move ${step.ply}`;
  return h('a.tile', { 'data-key': key, href: view.href(gamePath(runName({ name: game.tournament, run: game.run }), game.id)) },
    playerLine(step.position, 'X', oneLineName(game.black), over),
    playerLine(step.position, 'O', oneLineName(game.white), over),
    board(step.position, { last: step.square }),
    h('p.caption', {}, h(over ? 'b' : 'span', {}, state),
      h('span.quiet.wraps', {}, fewestWin(game) && 'fewest win · ', oneLineName(game.tournament), ' · ', oneLineName(latest.worker))));
}

/**
 * @param {View} view
 * @returns {Page}
 */
export function livePage(view) {
  /** @type {Map<string, Tile>} */
  const tiles = new Map();
  const timer = setInterval(() => {
    for (const [key, tile] of tiles) {
      tile.tick();
      tile.ticksUnreported++;
      if (tile.ticksUnreported > unreportedTicks && tile.stepIndex === tile.steps.length - 1) tiles.delete(key);
    }
    if (!document.hidden) view.redraw();
  }, tickInterval);
  return {
    onLeave: () => clearInterval(timer),
    render() {
      view.title('Live');
      /** @type {Wall | undefined} */
      const wall = view.watch('/live');
      for (const latest of wall?.boards ?? []) {
        if (tiles.has(latest.key)) tiles.get(latest.key)?.update(latest);
        else tiles.set(latest.key, new Tile(latest));
      }
      const share = wall && wall.busy > tiles.size ? `${tiles.size} of ${counted(wall.busy, 'busy slot')}. ` : '';
      return [
        h('h1', {}, 'Live'),
        !wall ? placeholder(view, '/live') : tiles.size > 0 ? [
          h('p.quiet.lead', {}, share, 'Games that are too fast to follow are slowed down, and some are skipped.'),
          h('div.wall', { style: `--columns: ${tiles.size <= 3 ? tiles.size : Math.min(8, Math.ceil(Math.sqrt(2.6 * tiles.size)))}` }, [...tiles].map(([key, tile]) => drawTile(view, key, tile))),
        ] : h('section.card', {}, wall.busy > 0 ? emptyState('Asking the workers for their games…')
          : emptyState('No game is being played', 'Boards appear here as soon as one is. Finished games are with their ', view.link('/', 'tournaments'), '.')),
      ];
    },
  };
}
