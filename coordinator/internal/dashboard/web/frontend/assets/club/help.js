// The page of rules and advice.
import { board } from '../board.js';
import { h } from '../dom.js';
import { card } from '../components.js';
import { colourName, legalMoves, replay } from '../rules.js';
import { sounds } from './sounds.js';
/** @import { Page, View } from '../app.js' */

const start = `${'-'.repeat(27)}OX------XO${'-'.repeat(27)} X`;

/** @param {string[][]} items each a heading and its text */
const bulletList = (items) => h('ul.prose', {}, items.map(([head, text]) => h('li', {}, h('b', {}, head), ' ', text)));

/**
 * @param {string} moves
 * @param {string} caption
 */
function figure(moves, caption) {
  const { position, square } = replay(start, moves)[moves.length / 2];
  return h('figure', {}, board(position, { last: square, legal: legalMoves(position), labels: true }), h('figcaption.quiet', {}, caption));
}

const rules = [
  ['A move', 'puts a stone of your colour on an empty square, so that it and another of yours close in a straight, unbroken line of your opponent’s: across, down or diagonally.'],
  ['Every stone closed in', 'by the new one turns to your colour, in all directions at once. Turned stones do not go on to turn others.'],
  ['You must move if you can.', 'If you cannot, you lose the turn, and the room passes for you.'],
  ['The game ends', 'when neither side can move. Whoever has more stones wins.'],
];
const starts = [
  ['Othello', 'begins with two stones of each colour on the diagonals of the centre. Red, or black, moves first.'],
  ['Reversi', 'begins with an empty board. Blue, or white, moves first, and the first four stones go on the four centre squares in turn, turning nothing. They may end up side by side.'],
];
const advice = [
  ['Do not be greedy early.', 'Most stones change sides many times, so only the last count matters. Having few in the middle of the game is often good.'],
  ['Corners are for ever.', 'A stone there can never be turned, and it makes its neighbours along the edge safe too.'],
  ['Beware the squares beside an empty corner,', 'above all the diagonal one. A stone there is usually what lets your opponent in.'],
  ['Keep your choices, and take theirs.', 'A player with only bad moves left must play one. Count moves, not stones.'],
  ['Stay on the inside.', 'Your stones next to empty squares give your opponent moves. Prefer moves that turn few of those, and build no long walls.'],
  ['Edges cut both ways.', 'A gap of one square between two of your edge stones invites a wedge, which can win a corner.'],
  ['Have the last word.', 'Near the end the empty squares fall into pockets. Move into those with an odd number, so that you play last in them.'],
];
const rooms = [
  ['The moderator', 'launches each game and takes one seat. The other is drawn by lot, or given to a bot. Who moves first is drawn by lot too. Everyone else watches. The moderator can also stop a game between bots, and mute or remove people.'],
  ['After a game,', 'Play starts a rematch. No clock runs and nothing counts until the other player accepts it or moves.'],
  ['If a player drops out,', 'their clock runs on. After ten seconds the first spectator to ask takes over, and the game no longer counts for the ladder. If nobody does for three minutes, the player loses.'],
  ['With a keyboard,', 'Tab goes through your legal moves, the arrow keys go over the whole board, and Enter or Space plays. A screen reader is told each move.'],
  ['To chat,', 'just start typing. Hold TALK to speak; that is never recorded. Choose a name in the list to mute that person for yourself, or your own to change it.'],
  ['/flip', 'turns your board round, /who lists who is here, and /credits gives the credits.'],
  [Object.keys(sounds).map((name) => `/${name}`).join(' '), 'each play a sound to the room.'],
  ['The ladder', 'counts games between members and bots in ladder rooms. Beat someone above you, and you climb half the way to their rung, rounded up. Elo starts at 1500, and moves by up to 32 a game. A game counts once both have moved, and without a clock a move may take five minutes.'],
];

/**
 * @param {View} view
 * @returns {Page}
 */
export const helpPage = (view) => ({
  render() {
    view.title('Rules and advice');
    return [
      h('h1', {}, 'Rules and advice'),
      h('div.pair', {},
        card('The rules', {}, bulletList(rules), h('div.figures', {}, figure('', `${colourName('X')} may play on any dot.`), figure('f5', 'f5 closes in e5, which turns.'))),
        card('Playing well', {}, bulletList(advice)),
        card('Two ways to start', {}, bulletList(starts)),
        card('In a room', {}, bulletList(rooms))),
    ];
  },
});
