// A room's board, and the names and counts beside it.
import { h } from '../dom.js';
import { discs, legalMoves, squareName } from '../rules.js';
/** @import { Position, Step } from '../rules.js' */
/** @import { Seat } from './types.js' */

/** @type {Record<string, Record<string, string>>} */
export const stoneNames = { colour: { X: 'red', O: 'blue' }, classic: { X: 'black', O: 'white' } };

/** @param {KeyboardEvent} event */
function walk(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 }[event.key];
  const squares = [.../** @type {Element} */ (event.currentTarget).querySelectorAll('button')];
  if (!step) return;
  event.preventDefault();
  squares[squares.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + step]?.focus();
}

/**
 * Tab goes through the legal moves, and the arrows over the whole board.
 * @param {Step[]} steps
 * @param {{look: string, flipped: boolean, playing: boolean, play?: (square: string) => void}} options play is given on one's own turn
 */
export function playingBoard(steps, { look, flipped, playing, play }) {
  const { position } = steps[steps.length - 1];
  const [last, legal] = [steps.findLast((step) => !step.pass)?.square, playing ? legalMoves(position) : []];
  const turned = (/** @type {any[]} */ list) => (flipped ? list.reverse() : list);
  const squares = [...position.squares].map((stone, square) => {
    const [name, open] = [squareName(square), legal.includes(square)];
    const facts = [name, stoneNames[look][stone] ?? 'empty', open && 'legal', square === last && 'last move'].filter(Boolean);
    return h('button', {
      type: 'button', 'data-key': name, class: [open && `legal ${position.turn}`, square === last && 'last'].filter(Boolean).join(' '),
      'aria-label': facts.join(', '), tabindex: open && play ? 0 : -1, onclick: open && play ? () => play(name) : null,
    }, stone !== '-' && h(`span.stone.${stone}`, {}, h('i.X'), h('i.O')));
  });
  return h('div.playing', { class: play && 'mine' },
    h('div.files', { 'aria-hidden': 'true' }, turned([...'abcdefgh']).map((letter) => h('span', {}, letter))),
    h('div.ranks', { 'aria-hidden': 'true' }, turned([...'12345678']).map((digit) => h('span', {}, digit))),
    h('div.squares', { role: 'group', 'aria-label': 'Board', onkeydown: walk }, turned(squares)));
}

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * @param {Position} position
 * @param {string} side
 * @param {Seat | undefined} seat
 * @param {{look: string, toMove: boolean, elapsed: number, you: boolean}} state
 */
export const nameplate = (position, side, seat, { look, toMove, elapsed, you }) => h(`div.plate.${side}`, { class: toMove && 'to-move' },
  h('span.emblem', { role: 'img', 'aria-label': stoneNames[look][side] }, h(`i.${side}`)),
  h('span.who', {},
    h('bdi', {}, seat?.name ?? 'Empty'),
    h('small', {}, toMove && h('span', { role: 'img', 'aria-label': 'to move' }, '▶ '), [you && 'you', seat?.bot && 'bot', seat?.away && 'away'].filter(Boolean).join(' · ')),
    seat?.left_ms !== undefined && h('span.time', { role: 'timer' }, clock(seat.left_ms - (toMove ? elapsed : 0)))),
  h('b.stones', {}, discs(position, side)));
