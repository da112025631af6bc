// What somebody in a room can do about its game, and about the others.
import { h } from '../dom.js';
import { confirming } from '../parts.js';
import { silenced } from './me.js';
import { clock } from './table.js';
/** @import { View } from '../app.js' */
/** @import { Link } from './link.js' */
/** @import { Person, Table } from './types.js' */

/**
 * Says how the game stands.
 * @param {Link} link
 * @param {Table} table
 * @param {number} turn the seat whose turn it is
 */
export function standing(link, { seats, ended, waiting, tie }, turn) {
  if (ended) return ended;
  if (tie?.absent) {
    const [missing, came] = tie.absent[0] ? tie.names : tie.names.toReversed();
    return tie.absent.includes(false) ? `${missing} did not show up, so ${came} goes through.` : 'Neither showed up, so both are out.';
  }
  if (tie && !seats) return `The game begins when ${tie.names.join(' and ')} are both here. Whoever is not, in ${clock(tie.wait_ms - (performance.now() - link.tableAt))}, is out.`;
  const moderator = link.people.find((p) => p.moderator);
  if (!seats) return moderator?.id === link.you?.id ? 'Share the link, and launch when everyone is here. Or play a bot.' : `Waiting for ${moderator?.name ?? 'the moderator'} to launch a game.`;
  const away = seats.find((seat) => seat.away);
  if (away && seats[turn].id !== link.you?.id) return away.free ? `${away.name} has gone. A spectator may take over.` : `${away.name} has dropped out, and may be back in a moment.`;
  return waiting ?? (seats[turn].id === link.you?.id ? 'Your move.' : `${seats[turn].name} is thinking.`);
}

/**
 * @param {Link} link
 * @param {boolean} again
 */
function launcher(link, again) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    link.send({ type: 'launch', bots: new FormData(/** @type {HTMLFormElement} */ (event.target)).getAll('bot') });
  }
  const seat = (/** @type {string} */ label, /** @type {string} */ nobot) =>
    h('label.grow', {}, label, h('select', { name: 'bot' }, h('option', { value: '' }, nobot), link.bots.map((name) => h('option', { value: name }, name))));
  return h('form.fields', { 'data-key': 'launch', onsubmit }, seat('One seat', 'You'), seat('The other', 'Drawn by lot'),
    h('button', { type: 'submit', class: !again && 'primary' }, 'Launch'));
}

/**
 * Gives a function that draws them.
 * @param {View} view
 * @param {Link} link
 */
export function gameControls(view, link) {
  const confirm = confirming(view);
  return (/** @type {Table} */ { id, seats = [], ended, waiting, tie }) => {
    const seated = seats.some((seat) => seat.id === link.you?.id);
    const moderator = link.people.some((p) => p.moderator && p.id === link.you?.id);
    const playing = Boolean(id) && !ended;
    return h('div.actions', {},
      h('div.fields', {},
        playing && seated && confirm(`${id}`, 'Resign', 'Really resign', () => link.send({ type: 'resign' })),
        !seated && seats.map((seat, i) => seat.free && h('button.primary', { type: 'button', onclick: () => link.send({ type: 'claim', seat: i }) }, `Take over from ${seat.name}`)),
        ended && !tie && (seated || moderator) && h('button.primary', { type: 'button', 'data-key': 'rematch', onclick: () => link.send({ type: 'rematch' }) }, 'Play'),
        ended && h('a.button', { href: `/ladder/games/${id}`, target: '_blank' }, 'Look back'),
        tie?.settled && h('a.button.primary', { href: '/ladder' }, 'Back to the knockout')),
      moderator && (!playing || (waiting && seats.every((seat) => seat.bot))) && launcher(link, Boolean(id)));
  };
}

/**
 * Gives a function that draws the list of people.
 * @param {View} view
 * @param {Link} link
 * @param {(id: string) => boolean} speaking
 */
export function peopleList(view, link, speaking) {
  const confirm = confirming(view);
  /** @param {Person} p */
  function options(p) {
    const button = (/** @type {string} */ text, /** @type {() => unknown} */ act) => h('button', { type: 'button', onclick: () => { act(); view.redraw(); } }, text);
    return h('div.fields', {},
      button(silenced.has(p.id) ? 'Hear again' : 'Mute for me', () => silenced.toggle(p.id)),
      link.people.some((other) => other.moderator && other.id === link.you?.id) && [
        button(p.muted ? 'Unmute' : 'Mute for all', () => link.send({ type: p.muted ? 'unmute' : 'mute', person: p.id })),
        confirm(p.id, 'Remove', 'Really remove', () => link.send({ type: 'remove', person: p.id })),
      ]);
  }
  /** @param {Person} p */
  function entry(p) {
    const playing = !link.table?.ended && link.table?.seats?.some((seat) => seat.id === p.id);
    const own = p.id === link.you?.id;
    const facts = [own && 'you', p.moderator && 'moderator', playing && 'playing', !p.member && 'guest', p.away && 'away', p.muted && 'muted', silenced.has(p.id) && 'muted for you'];
    const line = [h('bdi', {}, p.name), ' ', h('span.quiet', {}, facts.filter(Boolean).join(' · ')), speaking(p.id) && h('span.pill.speaking', { 'data-state': 'playing' }, 'speaking')];
    return h('li', { 'data-key': p.id }, own ? line : h('details', {}, h('summary', {}, line), options(p)));
  }
  return () => h('section.card.people', {}, h('h2', {}, 'People ', h('span.quiet', {}, `${link.people.length} of 32`)), h('ul', {}, link.people.map(entry)));
}
