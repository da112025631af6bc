// Draws a board that is only looked at, and the players beside it. A room's board is in club/playing-board.js.
import { h, svg } from './dom.js';
import { colourName, discs, replay, squareName, squareOf } from './rules.js';
/** @import { Position } from './rules.js' */
/** @import { Child } from './dom.js' */

/** @typedef {{move: string, mark: string, tone: 'win' | 'loss', text: Child}} Choice a move that is not on the board yet, shown as one character */

const grid = [1, 2, 3, 4, 5, 6, 7].map((i) => `M${i} 0V8M0 ${i}H8`).join('');

/** @type {Record<string, string>} */
const classes = { X: 'black', O: 'white', '-': 'none' };

/**
 * @param {string} tag
 * @param {number} square
 * @param {number} r
 */
const dot = (tag, square, r) => svg(tag, { cx: (square % 8) + 0.5, cy: (square >> 3) + 0.5, r, 'data-square': squareName(square) });

/**
 * @param {Position} position
 * @param {{last?: number, legal?: number[], best?: number, labels?: boolean, choices?: Choice[]}} marks
 */
export function board(position, { last = -1, legal = [], best = -1, labels = false, choices = [] }) {
  const label = `Board with ${['X', 'O'].map((side) => `${discs(position, side)} ${colourName(side).toLowerCase()}`).join(' and ')} discs`;
  const legend = legal.length ? `. ${colourName(position.turn)} can play ${legal.map(squareName).join(', ')}` : '';
  return svg('svg.board', { viewBox: labels ? '-0.45 -0.45 8.6 8.6' : '0 0 8 8', role: 'img', 'aria-label': label + legend },
    svg('rect.baize', { width: 8, height: 8, rx: 0.12 }),
    svg('path.grid', { d: grid }),
    labels && [...'abcdefgh'].map((letter, i) => [svg('text', { x: i + 0.5, y: -0.16 }, letter), svg('text', { x: -0.24, y: i + 0.6 }, i + 1)]),
    [...position.squares].map((disc, square) => dot(`circle.disc.${classes[disc]}`, square, 0.41)),
    svg('g', {},
      // Red discs have a ring, so that colour is not all that tells them from blue ones.
      colourName('X') === 'Red' && [...position.squares].map((disc, square) => disc === 'X' && dot('circle.ring', square, 0.24)),
      legal.map((square) => dot(`circle.legal.${classes[position.turn]}`, square, 0.11)),
      last >= 0 && dot('circle.last', last, 0.11),
      best >= 0 && dot('circle.best', best, 0.33),
      choices.map(({ move, mark, tone }) => svg(`g.choice.${tone}`, {},
        dot('circle', squareOf(move), 0.41), svg('text', { x: (squareOf(move) % 8) + 0.5, y: (squareOf(move) >> 3) + 0.72 }, mark)))));
}

/** @param {string} side */
export const swatch = (side) => h(`span.swatch.${classes[side]}`, { role: 'img', 'aria-label': colourName(side) });

/**
 * Draws one side's colour, name and number of discs.
 * @param {Position} position
 * @param {string} side
 * @param {Child} name
 * @param {boolean} over
 */
export function playerLine(position, side, name, over) {
  const toMove = !over && position.turn === side;
  return h('div.player', { class: toMove && 'to-move' },
    swatch(side), h('span.name', {}, name), toMove && h('span.turn', {}, 'to move'), h('b.discs', {}, discs(position, side)));
}

/**
 * Draws positions that each have moves to compare, and link to their replays.
 * @param {{position: string, href: string, title: string, detail: Child, choices: Choice[]}[]} items
 */
export const positionGallery = (items) => h('div.gallery', {}, items.map(({ position: text, href, title, detail, choices }) => {
  const { position } = replay(text, '')[0];
  return h('a.tile', { href },
    h('b', {}, title),
    board(position, { choices }),
    h('span.caption', {},
      choices.map((c) => h('span', {}, h(`b.choice.${c.tone}`, {}, c.mark), ` ${c.move} `, c.text)),
      h('span.quiet', {}, swatch(position.turn), ' ', detail)));
}));
