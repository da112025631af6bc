// Enough of the rules of Reversi to replay a game whose moves the server has checked.

/**
 * A position has 64 squares from a1, each X (black), O (white) or - (empty), and the side to move.
 * @typedef {{squares: string, turn: string}} Position
 * A step is a move, a pass, or the start. Its ply counts the moves so far, without passes.
 * @typedef {{position: Position, ply: number, by: string, square: number, pass: boolean}} Step
 */

const centre = [27, 28, 35, 36];
const directions = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/**
 * Says whether the fewest discs win. A margin needs no such care, since the winner's is positive under all rules.
 * @param {{rules: string}} game a game, or a run's summary
 */
export const fewestWin = ({ rules }) => rules === 'anti-othello';

/** @param {string} side */
export const opponent = (side) => (side === 'X' ? 'O' : 'X');

/** @type {Record<string, Record<string, string>>} */
export const stoneNames = { colour: { X: 'red', O: 'blue' }, classic: { X: 'black', O: 'white' } };
let palette = 'classic';

/**
 * Chooses the names that colourName gives.
 * @param {string} name a key of stoneNames
 */
export function setPalette(name) {
  palette = name;
}

/** @param {string} side */
export const colourName = (side) => stoneNames[palette][side === 'X' ? 'X' : 'O'].replace(/^./, (letter) => letter.toUpperCase());

/** @param {number} square */
export const squareName = (square) => 'abcdefgh'[square % 8] + (1 + (square >> 3));

/** @param {string} name */
export const squareOf = (name) => name.charCodeAt(0) - 97 + 8 * (Number(name[1]) - 1);

/**
 * @param {Position} position
 * @param {string} side
 */
export const discs = (position, side) => position.squares.split(side).length - 1;

/**
 * @param {Position} position
 * @param {number} square
 */
function flips({ squares, turn }, square) {
  return directions.flatMap(([dx, dy]) => {
    const line = [];
    for (let x = (square % 8) + dx, y = (square >> 3) + dy; x >= 0 && x < 8 && y >= 0 && y < 8; x += dx, y += dy) {
      if (squares[8 * y + x] !== opponent(turn)) return squares[8 * y + x] === turn ? line : [];
      line.push(8 * y + x);
    }
    return [];
  });
}

/**
 * Under reversi rules the centre is filled first, without captures.
 * @param {Position} position
 */
const freeCentre = (position) => centre.filter((square) => position.squares[square] === '-');

/** @param {Position} position */
export function legalMoves(position) {
  if (freeCentre(position).length) return freeCentre(position);
  return [...position.squares].flatMap((disc, square) => (disc === '-' && flips(position, square).length ? [square] : []));
}

/**
 * @param {string} start a position as the API writes it
 * @param {string} moves with the passes left out
 * @returns {Step[]}
 */
export function replay(start, moves) {
  let position = { squares: start.slice(0, 64), turn: start[65] };
  const steps = [{ position, ply: 0, by: '', square: -1, pass: false }];
  for (let ply = 0; ; ply++) {
    const passed = { ...position, turn: opponent(position.turn) };
    if (!legalMoves(position).length && legalMoves(passed).length) {
      steps.push({ position: passed, ply, by: position.turn, square: -1, pass: true });
      position = passed;
    }
    if (2 * ply >= moves.length) return steps;
    const square = squareOf(moves.slice(2 * ply));
    const squares = [...position.squares];
    for (const turned of freeCentre(position).length ? [square] : [square, ...flips(position, square)]) squares[turned] = position.turn;
    position = { squares: squares.join(''), turn: opponent(position.turn) };
    steps.push({ position, ply: ply + 1, by: opponent(position.turn), square, pass: false });
  }
}
