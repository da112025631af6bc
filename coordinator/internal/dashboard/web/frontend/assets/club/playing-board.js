// The board that people click on in a room, and the players' names, clocks and counts beside it.
import { h } from '../dom.js';
import { oneLineName } from '../names.js';
import { discs, legalMoves, squareName, stoneNames } from '../rules.js';
/** @import { Position, Step } from '../rules.js' */
/** @import { Seat } from './types.js' */

/** @type {Record<string, number[]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const centreSquare = 27;

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const squares = [.../** @type {Element} */ (event.currentTarget).querySelectorAll('button')];
  const at = squares.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  let to;
  if (arrows[event.key]) {
    const [x, y] = [(at % 8) + arrows[event.key][0], (at >> 3) + arrows[event.key][1]];
    to = x >= 0 && x < 8 && y >= 0 && y < 8 ? squares[8 * y + x] : squares[at];
  } else if (event.key === 'Tab' && !event.shiftKey && squares[at].tabIndex < 0) {
    // From the square just played, Tab must not skip the legal moves that lie before it.
    to = squares.find((square) => square.matches('.mine .legal'));
  }
  if (!to) return;
  event.preventDefault();
  to.focus();
}

/** Puts the focus on the board: on the first legal move, if it is this person's turn. */
export const focusBoard = () => /** @type {HTMLElement | null} */ (document.querySelector('.squares [tabindex="0"]'))?.focus({ preventScroll: true });

/**
 * Draws the board. Tab goes through the legal moves, or on another's turn stops at the last move. The arrow keys go over all squares.
 * @param {Step[]} steps
 * @param {{palette: string, flipped: boolean, playing: boolean, play?: (square: string) => void}} options play is set only on the user's turn
 */
export function playingBoard(steps, { palette, flipped, playing, play }) {
  const { position } = steps[steps.length - 1];
  const [last, legal] = [steps.findLast((step) => !step.pass)?.square ?? -1, playing ? legalMoves(position) : []];
  const tabStops = play ? legal : [last >= 0 ? last : centreSquare];
  const oriented = (/** @type {any[]} */ list) => (flipped ? list.reverse() : list);
  const squares = [...position.squares].map((stone, square) => {
    const [name, isLegal] = [squareName(square), legal.includes(square)];
    const facts = [name, stoneNames[palette][stone] ?? 'empty', isLegal && 'legal', square === last && 'last move'].filter(Boolean);
    return h('button', {
      type: 'button', 'data-key': name, class: [isLegal && `legal ${position.turn}`, square === last && 'last'].filter(Boolean).join(' '),
      'aria-label': facts.join(', '), tabindex: tabStops.includes(square) ? 0 : -1, onclick: isLegal && play ? () => play(name) : null,
    }, stone !== '-' && h(`span.stone.${stone}`, {}, h('i.X'), h('i.O')));
  });
  return h('div.playing', { class: play && 'mine' },
    h('div.files', { 'aria-hidden': 'true' }, oriented([...'abcdefgh']).map((letter) => h('span', {}, letter))),
    h('div.ranks', { 'aria-hidden': 'true' }, oriented([...'12345678']).map((digit) => h('span', {}, digit))),
    h('div.squares', { role: 'group', 'aria-label': 'Board. Tab goes through the legal moves, the arrow keys over all squares, and Enter plays.', onkeydown: moveFocus }, oriented(squares)));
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
 * @param {{palette: string, toMove: boolean, clock?: {ms: number, held: boolean}, you: boolean}} state
 */
export const nameplate = (position, side, seat, { palette, toMove, clock, you }) => h(`div.plate.${side}`, { class: toMove && 'to-move' },
  h('span.emblem', { role: 'img', 'aria-label': stoneNames[palette][side] }, h(`i.${side}`)),
  h('span.who', {},
    oneLineName(seat?.name ?? 'Empty'),
    h('small', {}, toMove && h('span', { role: 'img', 'aria-label': 'to move' }, '▶ '), [you && 'you', seat?.bot && 'bot', seat?.away && 'away'].filter(Boolean).join(' · ')),
    clock && h('span.time', { role: 'timer' }, clock.held && 'held ', countdown(clock.ms))),
  h('b.stones', {}, discs(position, side)));
