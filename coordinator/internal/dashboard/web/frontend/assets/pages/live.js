import { board, player } from '../board.js';
import { h } from '../dom.js';
import { counted, endings, outcome } from '../format.js';
import { empty, pending } from '../parts.js';
import { gamePath, pinned } from '../paths.js';
import { colourName, replay } from '../rules.js';
/** @import { Page, View } from '../app.js' */
/** @import { Step } from '../rules.js' */
/** @import { LiveBoard, LiveGame, Wall } from '../types.js' */

const tickEvery = 200;
// In ticks: how long a result stays, and how long a board outlasts its slot's silence.
const [resultStays, goneStays] = [10, 10];

/** A slot's board. Moves come several at a time, or whole games, and it shows them one by one. */
class Tile {
  /** @type {Step[]} */
  steps = [];
  at = 0;
  rested = 0;
  missed = 0;

  /** @param {LiveBoard} latest */
  constructor(latest) {
    this.latest = latest;
    this.game = latest.game;
    this.begin(latest.game);
    if (!this.game.termination) this.at = this.steps.length - 1;
  }

  /** @param {LiveGame} game */
  begin(game) {
    this.game = game;
    this.steps = replay(this.game.start, this.game.moves);
    [this.at, this.rested] = [Math.max(0, this.steps.findIndex((step) => step.ply === this.game.opening_plies)), 0];
  }

  /** @param {LiveBoard} latest */
  hear(latest) {
    [this.latest, this.missed] = [latest, 0];
    const news = [latest.game, latest.previous].find((game) => game?.id === this.game.id);
    if (news && news.moves !== this.game.moves) {
      this.steps = replay(news.start, news.moves);
      this.at = Math.min(this.at, this.steps.length - 1); // a game may be played again
    }
    this.game = news ?? this.game;
  }

  tick() {
    if (this.at < this.steps.length - 1) {
      this.at++;
    } else if (this.latest.game.id !== this.game.id && (!this.game.termination || ++this.rested > resultStays)) {
      // Once games have been missed, the one in play would be over before its next move was heard of.
      const { game, previous } = this.latest;
      this.begin(!game.termination && previous && previous.id !== this.game.id ? previous : game);
    }
  }
}

/**
 * @param {View} view
 * @param {string} key
 * @param {Tile} tile
 */
function show(view, key, { game, steps, at, latest }) {
  const step = steps[at];
  const over = Boolean(game.termination) && at === steps.length - 1;
  const ending = game.termination === 'normal' ? '' : ` · ${endings[game.termination ?? '']}`;
  const state = over ? outcome(game) + ending : step.pass ? `${colourName(step.by)} passes` : `Move ${step.ply}`;
  return h('a.tile', { 'data-key': key, href: view.href(gamePath(pinned({ name: game.tournament, run: game.run }), game.id)) },
    player(step.position, 'X', h('bdi', {}, game.black), over),
    player(step.position, 'O', h('bdi', {}, game.white), over),
    board(step.position, { last: step.square }),
    h('p.caption', {}, h(over ? 'b' : 'span', {}, state), h('span.quiet', {}, h('bdi', {}, game.tournament), ' · ', h('bdi', {}, latest.worker))));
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
      if (++tile.missed > goneStays && tile.at === tile.steps.length - 1) tiles.delete(key);
    }
    if (!document.hidden) view.redraw();
  }, tickEvery);
  return {
    leave: () => clearInterval(timer),
    render() {
      view.title('Live');
      /** @type {Wall | undefined} */
      const wall = view.use('/live');
      for (const latest of wall?.boards ?? []) {
        if (tiles.has(latest.key)) tiles.get(latest.key)?.hear(latest);
        else tiles.set(latest.key, new Tile(latest));
      }
      const share = wall && wall.busy > tiles.size ? `${tiles.size} of ${counted(wall.busy, 'busy slot')}. ` : '';
      return [
        h('h1', {}, 'Live'),
        !wall ? pending(view, '/live') : tiles.size > 0 ? [
          h('p.quiet.lead', {}, share, 'Games that are too fast to follow are slowed down, and some are skipped.'),
          h('div.wall', { style: `--columns: ${tiles.size <= 3 ? tiles.size : Math.min(8, Math.ceil(Math.sqrt(2.6 * tiles.size)))}` }, [...tiles].map(([key, tile]) => show(view, key, tile))),
        ] : h('section.card', {}, wall.busy > 0 ? empty('Asking the workers for their games…')
          : empty('No game is being played', 'Boards appear here as soon as one is. Finished games are with their ', view.link('/', 'tournaments'), '.')),
      ];
    },
  };
}
