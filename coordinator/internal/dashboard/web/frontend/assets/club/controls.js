// A room's buttons for the game, and its list of people.
import { h } from '../dom.js';
import { mutedPeople, setGuestName } from './identity.js';
/** @import { View } from '../app.js' */
/** @import { RoomConnection } from './connection.js' */
/** @import { Person, Table } from './types.js' */

/**
 * @param {View} view
 * @param {RoomConnection} connection
 * @param {string} game the ID of the last game, after which Launch is no longer the main button, or empty
 */
function launchForm({ actions }, connection, game) {
  const onsubmit = actions.submit('launch', ({ first, second }) => connection.request({ type: 'launch', game, bots: [first, second] }), { keep: true });
  const seat = (/** @type {string} */ label, /** @type {string} */ name, /** @type {string} */ personText) =>
    h('label.grow', {}, label, h('select', { name }, h('option', { value: '' }, personText), connection.bots.map((bot) => h('option', { value: bot }, bot))));
  return h('form.fields', { 'data-key': 'launch', onsubmit }, seat('One seat', 'first', 'You'), seat('The other', 'second', 'Drawn by lot'),
    h('button', { type: 'submit', class: !game && 'primary' }, 'Launch'));
}

/**
 * Draws the buttons that resign, take over a seat, play again, and stop or launch a game.
 * @param {View} view
 * @param {RoomConnection} connection
 * @param {Table} table
 */
export function gameControls(view, connection, { id: game = '', seats = [], ended, tie, called_off: calledOff, may_launch: mayLaunch }) {
  const { actions } = view;
  const mine = seats.find((seat) => seat.id === connection.you?.id);
  const [playing, undecided] = [Boolean(game) && !ended, seats.some((seat) => seat.undecided)];
  const againstEntry = Boolean(connection.room?.contest);
  const button = (/** @type {string} */ text, /** @type {object} */ action, options = {}) =>
    actions.button(`game ${game}`, text, () => connection.request({ ...action, game }), { 'data-key': text, ...options });
  // A refusal may no longer be true once any of these has changed.
  const facts = [game, ended, connection.connected, connection.people.map((p) => [p.id, p.away])];
  return h('div.actions', {},
    h('div.fields', {},
      playing && mine && !undecided && button('Resign', { type: 'resign' }, { confirm: 'Really resign' }),
      mine?.undecided && button('Accept', { type: 'agree' }, { class: 'primary', subject: 'the rematch' }),
      undecided && (mine || connection.moderates) && button(mine?.undecided ? 'Decline' : 'Call off', { type: 'stop' }, { subject: 'the rematch' }),
      playing && connection.moderates && seats.every((seat) => seat.bot) && button('Stop the game', { type: 'stop' }),
      !mine && seats.map((seat, i) => seat.free && button(`Take over from ${seat.name}`, { type: 'claim', seat: i }, { class: 'primary' })),
      ended && !tie && (mine || connection.moderates) && button('Play', { type: 'rematch' }, { class: 'primary', subject: 'again' }),
      ended && !calledOff && !againstEntry && h('a.button', { href: `/ladder/games/${game}`, target: '_blank' }, 'Look back'),
      tie?.settled && h('a.button.primary', { href: '/ladder' }, 'Back to the knockout')),
    actions.outcome(`game ${game}`, { facts }),
    connection.moderates && mayLaunch && !undecided && !(againstEntry && mine) && launchForm(view, connection, game),
    actions.outcome('launch', { facts }));
}

/**
 * Draws what can be done about another person.
 * @param {View} view
 * @param {RoomConnection} connection
 * @param {Person} p
 */
function personOptions({ actions }, connection, p) {
  const [place, subject] = [`person ${p.id}`, `(${p.name})`];
  const ask = (/** @type {string} */ type) => () => connection.request({ type, person: p.id });
  return h('div.fields', {},
    actions.button(place, mutedPeople.has(p.id) ? 'Hear again' : 'Mute for me', () => mutedPeople.toggle(p.id), { subject }),
    connection.moderates && [
      actions.button(place, p.muted ? 'Unmute' : 'Mute for all', ask(p.muted ? 'unmute' : 'mute'), { subject }),
      actions.button(place, 'Remove', ask('remove'), { subject, confirm: 'Really remove' }),
    ],
    actions.outcome(place, { facts: [connection.table?.ended, connection.connected] }));
}

/**
 * Draws the form with which a guest comes in again under another name.
 * @param {View} view
 * @param {RoomConnection} connection
 */
function renameForm({ actions }, connection) {
  const onsubmit = actions.submit('rename', ({ newName }) => {
    setGuestName(newName.trim());
    connection.open();
  });
  return h('form.fields', { onsubmit },
    h('input.grow', { name: 'newName', required: true, maxlength: 24, placeholder: 'Another name', 'aria-label': 'Your new name', autocomplete: 'off' }),
    h('button', { type: 'submit' }, 'Rename'));
}

/**
 * @param {View} view
 * @param {RoomConnection} connection
 * @param {(id: string) => boolean} speaking
 */
export function peopleList(view, connection, speaking) {
  /** @param {Person} p */
  function entry(p) {
    const playing = !connection.table?.ended && connection.table?.seats?.some((seat) => seat.id === p.id);
    const own = p.id === connection.you?.id;
    const facts = [own && 'you', p.moderator && 'moderator', playing && 'playing', !p.member && 'guest', p.away && 'away', p.muted && 'muted', mutedPeople.has(p.id) && 'muted for you'];
    const heard = connection.connected && !p.muted && !mutedPeople.has(p.id) && speaking(p.id);
    const line = [h('bdi', {}, p.name), ' ', h('span.quiet', {}, facts.filter(Boolean).join(' · ')), heard && h('span.pill.speaking', { 'data-state': 'playing' }, 'speaking')];
    // A player is not offered another name, since one that is refused would leave the seat empty.
    const options = own ? !p.member && !playing && renameForm(view, connection) : personOptions(view, connection, p);
    return h('li', { 'data-key': p.id }, options ? h('details', {}, h('summary', {}, line), options) : line);
  }
  return h('section.card.people', {}, h('h2', {}, 'People ', h('span.quiet', {}, `${connection.people.length} of 32`)), h('ul', {}, connection.people.map(entry)));
}
