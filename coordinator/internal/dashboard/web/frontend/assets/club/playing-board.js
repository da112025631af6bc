// The board that people click on in a room, and the players' names, clocks and counts beside it.
import { h } from '../dom.js';
import { discs, legalMoves, squareName } from '../rules.js';
/** @import { Position, Step } from '../rules.js' */
/** @import { Seat } from './types.js' */

/** @type {Record<string, Record<string, string>>} */
export const stoneNames = { colour: { X: 'red', O: 'blue' }, classic: { X: 'black', O: 'white' } };

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 }[event.key];
  const squares = [.../** @type {Element} */ (event.currentTarget).querySelectorAll('button')];
  if (!step) return;
  event.preventDefault();
  squares[squares.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + step]?.focus();
}

/**
 * Draws the board. Tab goes through the legal moves, and the arrow keys go over all squares.
 * @param {Step[]} steps
 * @param {{palette: string, flipped: boolean, playing: boolean, play?: (square: string) => void}} options play is set only on the user's turn
 */
export function playingBoard(steps, { palette, flipped, playing, play }) {
  const { position } = steps[steps.length - 1];
  const [last, legal] = [steps.findLast((step) => !step.pass)?.square, playing ? legalMoves(position) : []];
  const oriented = (/** @type {any[]} */ list) => (flipped ? list.reverse() : list);
  const squares = [...position.squares].map((stone, square) => {
    const [name, isLegal] = [squareName(square), legal.includes(square)];
    const facts = [name, stoneNames[palette][stone] ?? 'empty', isLegal && 'legal', square === last && 'last move'].filter(Boolean);
    return h('button', {
      type: 'button', 'data-key': name, class: [isLegal && `legal ${position.turn}`, square === last && 'last'].filter(Boolean).join(' '),
      'aria-label': facts.join(', '), tabindex: isLegal && play ? 0 : -1, onclick: isLegal && play ? () => play(name) : null,
    }, stone !== '-' && h(`span.stone.${stone}`, {}, h('i.X'), h('i.O')));
  });
  return h('div.playing', { class: play && 'mine' },
    h('div.files', { 'aria-hidden': 'true' }, oriented([...'abcdefgh']).map((letter) => h('span', {}, letter))),
    h('div.ranks', { 'aria-hidden': 'true' }, oriented([...'12345678']).map((digit) => h('span', {}, digit))),
    h('div.squares', { role: 'group', 'aria-label': 'Board', onkeydown: moveFocus }, oriented(squares)));
}

/** @param {number} ms */
export function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * @param {Position} position
 * @param {string} side
 * @param {Seat | undefined} seat
 * @param {{palette: string, toMove: boolean, elapsed: number, you: boolean}} state
 */
export const nameplate = (position, side, seat, { palette, toMove, elapsed, you }) => h(`div.plate.${side}`, { class: toMove && 'to-move' },
  h('span.emblem', { role: 'img', 'aria-label': stoneNames[palette][side] }, h(`i.${side}`)),
  h('span.who', {},
    h('bdi', {}, seat?.name ?? 'Empty'),
    h('small', {}, toMove && h('span', { role: 'img', 'aria-label': 'to move' }, '▶ '), [you && 'you', seat?.bot && 'bot', seat?.away && 'away'].filter(Boolean).join(' · ')),
    seat?.left_ms !== undefined && h('span.time', { role: 'timer' }, countdown(seat.left_ms - (toMove ? elapsed : 0)))),
  h('b.stones', {}, discs(position, side)));
