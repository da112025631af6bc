// The words under a room's board: what has happened, whose move it is, and what will happen when.
import { h } from '../dom.js';
import { capitalise, counted } from '../format.js';
import { discs, opponent, squareName, stoneNames } from '../rules.js';
import { countdown } from './playing-board.js';
/** @import { Step } from '../rules.js' */
/** @import { RoomConnection } from './connection.js' */
/** @import { Seat, Table } from './types.js' */

// The room's rules, in milliseconds, for a page that has lost its connection and so cannot be told.
const [placeKeptFor, abandonAfter] = [10_000, 180_000];
const passShownFor = 4000;

/** @param {string} side */
export const seatOf = (side) => (side === 'X' ? 0 : 1);

/**
 * Returns what a seat's clock shows now. It runs on while the connection is lost, as the room's does.
 * @param {RoomConnection} connection
 * @param {Table} table
 * @param {number} seat
 * @param {number} turn the seat whose turn it is
 * @returns {{ms: number, held: boolean} | undefined}
 */
export function clockOf({ tableAge, paused }, { seats, ended, held_ms: heldFor = 0 }, seat, turn) {
  const ms = seats?.[seat].left_ms;
  if (ms === undefined) return undefined;
  if (ended || seat !== turn) return { ms, held: false };
  if (paused || tableAge < heldFor || seats?.some((s) => s.undecided)) return { ms, held: true };
  return { ms: ms - (tableAge - heldFor), held: false };
}

/**
 * @param {RoomConnection} connection
 * @param {Seat[]} seats
 * @param {number} turn
 */
function rematchText({ you }, seats, turn) {
  const mine = seats.findIndex((seat) => seat.id === you?.id);
  if (seats[mine]?.undecided) return `A rematch against ${seats[1 - mine].name}?${mine === turn ? ' Accept it, or just move.' : ''}`;
  return `${mine === turn ? 'Your move. ' : ''}Waiting for ${seats.filter((seat) => seat.undecided).map((seat) => seat.name).join(' and ')} to accept the rematch.`;
}

/**
 * Returns the main sentence, such as whose move it is.
 * @param {RoomConnection} connection
 * @param {Table} table
 * @param {number} turn
 */
function statusText(connection, { seats, ended, waiting, tie }, turn) {
  if (ended) return ended;
  if (!connection.connected) return 'Reconnecting…';
  if (tie?.absent) {
    const [missing, present] = tie.absent[0] ? tie.names : tie.names.toReversed();
    return tie.absent.includes(false) ? `${missing} did not show up, so ${present} goes through.` : 'Neither showed up, so both are out.';
  }
  if (tie && !seats) return `The game begins when ${tie.names.join(' and ')} are both here.`;
  const moderator = connection.people.find((p) => p.moderator);
  if (!seats) return connection.moderates ? 'Share the link, and launch when everyone is here. Or play a bot.' : `Waiting for ${moderator?.name ?? 'the moderator'} to launch a game.`;
  if (seats.some((seat) => seat.undecided)) return rematchText(connection, seats, turn);
  if (seats[turn].id === connection.you?.id) return 'Your move.';
  const away = seats.find((seat) => seat.away);
  if (away) return `${away.name} has ${away.kept_ms ? 'dropped out' : 'gone'}.${away.free ? ' A spectator may take over.' : ''}`;
  return waiting ?? `${seats[turn].name} is thinking.`;
}

/**
 * Says what a player who has lost the connection stands to lose, and when.
 * @param {RoomConnection} connection
 * @param {Table} table
 * @param {number} mine the player's seat
 * @param {number} turn
 */
function whileDisconnected(connection, table, mine, turn) {
  const [clock, away] = [clockOf(connection, table, mine, turn), connection.lostFor];
  const [kept, left] = [placeKeptFor - away, placeKeptFor + abandonAfter - away];
  const running = clock && (clock.ms > 0 ? `Your clock is running: you lose on time in ${countdown(clock.ms)}.` : 'Your time has run out.');
  return [
    clock && (mine === turn && !clock.held ? running : 'Your clock will run on your turn, even while you are away.'),
    !table.tie && (kept > 0 ? `In ${countdown(kept)} a spectator may take your seat.` : 'A spectator may take your seat.'),
    (table.rated || !table.seats?.[1 - mine].bot) && (left > 0 ? `Come back within ${countdown(left)}, or you lose the game.` : 'You have been away long enough to lose the game.'),
    'If it is the server that is down, none of this counts.',
  ];
}

/**
 * Returns the sentences that say what will happen when.
 * @param {RoomConnection} connection
 * @param {Table} table
 * @param {number} turn
 */
function deadlines(connection, table, turn) {
  const { seats, tie, ended, held_ms: heldFor = 0 } = table;
  const after = (/** @type {number} */ ms) => countdown(ms - connection.tableAge);
  if (ended || tie?.settled) return [];
  if (connection.paused) return ['The server has stopped for now. The room is stored, and no clock runs until it is back.'];
  if (!seats) return [tie && `Whoever is not here in ${after(tie.wait_ms)} is out.`];
  if (seats.some((seat) => seat.undecided)) return ['Until it is accepted, no clock runs and nothing counts.'];
  const mine = seats.findIndex((seat) => seat.id === connection.you?.id);
  if (!connection.connected) return mine < 0 ? [] : whileDisconnected(connection, table, mine, turn);
  return [
    heldFor > connection.tableAge && `After a restart, the clock is held until ${seats[turn].name} is back, for up to ${after(heldFor)}.`,
    ...seats.map(({ name, kept_ms: kept, forfeit_ms: forfeit }) =>
      (forfeit && `${name} has ${after(forfeit)} to come back, or loses the game.`) || (kept && !tie && `The seat is kept for ${name} for ${after(kept)}.`)),
  ];
}

/**
 * Returns the room's words for the latest pass. They stay until that side moves again, and for long enough to be read.
 * @param {RoomConnection} connection
 * @param {Table} table
 * @param {Step[]} steps
 */
function passText({ lines }, { seats, ended }, steps) {
  const at = steps.findLastIndex((step) => step.pass);
  if (at < 0) return '';
  const line = lines.findLast((each) => each.kind === 'pass');
  const current = !ended && !steps.slice(at + 1).some((step) => step.by === steps[at].by);
  const fresh = line && performance.now() - line.at < passShownFor;
  return current || fresh ? line?.text ?? `${seats?.[seatOf(steps[at].by)].name} has no move, and passes.` : '';
}

/**
 * Describes the latest move, or the start, for those who cannot see the board.
 * @param {Seat[]} seats
 * @param {Step[]} steps
 * @param {Record<string, string>} colours
 */
function spokenMove(seats, steps, colours) {
  const at = steps.findLastIndex((step) => !step.pass);
  if (at === 0) return `${seats[0].name} is ${colours.X}, and ${seats[1].name} is ${colours.O}.`;
  const { by, square, position } = steps[at];
  const turned = discs(steps[at - 1].position, opponent(by)) - discs(position, opponent(by));
  return `${seats[seatOf(by)].name} played ${squareName(square)}, turning ${counted(turned, 'stone')}. ${capitalise(colours.X)} ${discs(position, 'X')}, ${colours.O} ${discs(position, 'O')}.`;
}

/**
 * Draws the words under the board. The countdowns stand apart, so that a screen reader does not announce each second.
 * @param {RoomConnection} connection
 * @param {Table} table
 * @param {Step[]} steps
 * @param {string} palette
 */
export function gameStatus(connection, table, steps, palette) {
  const turn = seatOf(steps[steps.length - 1].position.turn);
  return h('div.words', {},
    h('p.standing', { role: 'status' },
      h('span.unseen', {}, table.seats && `${spokenMove(table.seats, steps, stoneNames[palette])} `),
      h('span.passed', {}, passText(connection, table, steps)), ' ',
      h('b', {}, statusText(connection, table, turn))),
    h('p.deadline', { role: 'timer' }, deadlines(connection, table, turn).filter(Boolean).join(' ')));
}
