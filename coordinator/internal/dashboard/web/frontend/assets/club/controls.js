// A room's status line, its buttons for the game, and its list of people.
import { h } from '../dom.js';
import { confirmButtons } from '../components.js';
import { mutedPeople } from './identity.js';
import { countdown } from './playing-board.js';
/** @import { View } from '../app.js' */
/** @import { RoomConnection } from './connection.js' */
/** @import { Person, Table } from './types.js' */

/**
 * Returns the sentence under the board, such as whose move it is.
 * @param {RoomConnection} connection
 * @param {Table} table
 * @param {number} turn the seat whose turn it is
 */
export function statusText(connection, { seats, ended, waiting, tie }, turn) {
  if (ended) return ended;
  if (tie?.absent) {
    const [missing, present] = tie.absent[0] ? tie.names : tie.names.toReversed();
    return tie.absent.includes(false) ? `${missing} did not show up, so ${present} goes through.` : 'Neither showed up, so both are out.';
  }
  if (tie && !seats) return `The game begins when ${tie.names.join(' and ')} are both here. Whoever is not, in ${countdown(tie.wait_ms - (performance.now() - connection.tableAt))}, is out.`;
  const moderator = connection.people.find((p) => p.moderator);
  if (!seats) return moderator?.id === connection.you?.id ? 'Share the link, and launch when everyone is here. Or play a bot.' : `Waiting for ${moderator?.name ?? 'the moderator'} to launch a game.`;
  const away = seats.find((seat) => seat.away);
  if (away && seats[turn].id !== connection.you?.id) return away.free ? `${away.name} has gone. A spectator may take over.` : `${away.name} has dropped out, and may be back in a moment.`;
  return waiting ?? (seats[turn].id === connection.you?.id ? 'Your move.' : `${seats[turn].name} is thinking.`);
}

/**
 * @param {RoomConnection} connection
 * @param {boolean} hasPlayed whether the room has had a game, after which Launch is no longer the main button
 */
function launchForm(connection, hasPlayed) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    connection.send({ type: 'launch', bots: new FormData(/** @type {HTMLFormElement} */ (event.target)).getAll('bot') });
  }
  const seat = (/** @type {string} */ label, /** @type {string} */ personText) =>
    h('label.grow', {}, label, h('select', { name: 'bot' }, h('option', { value: '' }, personText), connection.bots.map((name) => h('option', { value: name }, name))));
  return h('form.fields', { 'data-key': 'launch', onsubmit }, seat('One seat', 'You'), seat('The other', 'Drawn by lot'),
    h('button', { type: 'submit', class: !hasPlayed && 'primary' }, 'Launch'));
}

/**
 * Returns a function that draws the buttons to resign, take over a seat, play again and launch a game.
 * @param {View} view
 * @param {RoomConnection} connection
 */
export function gameControls(view, connection) {
  const confirm = confirmButtons(view);
  return (/** @type {Table} */ { id, seats = [], ended, waiting, tie }) => {
    const seated = seats.some((seat) => seat.id === connection.you?.id);
    const moderator = connection.people.some((p) => p.moderator && p.id === connection.you?.id);
    const playing = Boolean(id) && !ended;
    // The room lets a new game replace a game between two bots that cannot go on. It sends no flag for that, so its rule is repeated here.
    const botsAreStuck = waiting && seats.every((seat) => seat.bot);
    const againstEntry = Boolean(connection.room?.contest);
    return h('div.actions', {},
      h('div.fields', {},
        playing && seated && confirm(`${id}`, 'Resign', 'Really resign', () => connection.send({ type: 'resign' })),
        !seated && seats.map((seat, i) => seat.free && h('button.primary', { type: 'button', onclick: () => connection.send({ type: 'claim', seat: i }) }, `Take over from ${seat.name}`)),
        ended && !tie && (seated || moderator) && h('button.primary', { type: 'button', 'data-key': 'rematch', onclick: () => connection.send({ type: 'rematch' }) }, 'Play'),
        ended && !againstEntry && h('a.button', { href: `/ladder/games/${id}`, target: '_blank' }, 'Look back'),
        tie?.settled && h('a.button.primary', { href: '/ladder' }, 'Back to the knockout')),
      moderator && (!playing || botsAreStuck) && !(againstEntry && seated) && launchForm(connection, Boolean(id)));
  };
}

/**
 * Returns a function that draws the list of people.
 * @param {View} view
 * @param {RoomConnection} connection
 * @param {(id: string) => boolean} speaking
 */
export function peopleList(view, connection, speaking) {
  const confirm = confirmButtons(view);
  /** @param {Person} p */
  function options(p) {
    const button = (/** @type {string} */ text, /** @type {() => unknown} */ act) => h('button', { type: 'button', onclick: () => { act(); view.redraw(); } }, text);
    return h('div.fields', {},
      button(mutedPeople.has(p.id) ? 'Hear again' : 'Mute for me', () => mutedPeople.toggle(p.id)),
      connection.people.some((other) => other.moderator && other.id === connection.you?.id) && [
        button(p.muted ? 'Unmute' : 'Mute for all', () => connection.send({ type: p.muted ? 'unmute' : 'mute', person: p.id })),
        confirm(p.id, 'Remove', 'Really remove', () => connection.send({ type: 'remove', person: p.id })),
      ]);
  }
  /** @param {Person} p */
  function entry(p) {
    const playing = !connection.table?.ended && connection.table?.seats?.some((seat) => seat.id === p.id);
    const own = p.id === connection.you?.id;
    const facts = [own && 'you', p.moderator && 'moderator', playing && 'playing', !p.member && 'guest', p.away && 'away', p.muted && 'muted', mutedPeople.has(p.id) && 'muted for you'];
    const line = [h('bdi', {}, p.name), ' ', h('span.quiet', {}, facts.filter(Boolean).join(' · ')), speaking(p.id) && h('span.pill.speaking', { 'data-state': 'playing' }, 'speaking')];
    return h('li', { 'data-key': p.id }, own ? line : h('details', {}, h('summary', {}, line), options(p)));
  }
  return () => h('section.card.people', {}, h('h2', {}, 'People ', h('span.quiet', {}, `${connection.people.length} of 32`)), h('ul', {}, connection.people.map(entry)));
}
