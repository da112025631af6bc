// The Rooms page: the open rooms, and the form that opens a new room.
import { h } from '../dom.js';
import { capitalise, count, timeSpan } from '../format.js';
import { card, emptyState, pager, placeholder } from '../components.js';
import { withQuery } from '../paths.js';
import { select } from './forms.js';
import { guest, member, setGuestName, suggestedName } from './identity.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged } from '../types.js' */
/** @import { Listing } from './types.js' */

// The time controls on offer, each as seconds for the game and seconds added for a move.
const clocks = [[0, 0], [60, 1], [180, 2], [300, 0], [600, 0], [900, 5], [1800, 0]];

/** @param {number[]} clock */
const clockText = ([seconds, increment]) => (seconds ? `${timeSpan(seconds).replace(' 0 s', '')}${increment ? ` + ${increment} s a move` : ''}` : 'no clock');

/** @param {Listing} room */
export const roomSettingsText = (room) => [capitalise(room.rules), clockText([room.clock_seconds, room.increment_seconds]), room.ladder && 'for the ladder'].filter(Boolean).join(' · ');

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function roomsPage(view, client) {
  const onsubmit = view.actions.submit('open room', async ({ name, rules, clock, ladder }) => {
    if (name) setGuestName(name.trim());
    const [seconds, increment] = clocks[Number(clock)];
    const room = await client.post('/rooms', { ...guest(), rules, clock_seconds: seconds, increment_seconds: increment, ladder: Boolean(ladder) });
    view.go(`/rooms/${room.id}`);
  }, { keep: true });
  const line = (/** @type {Listing} */ room) => h('li', { 'data-key': room.id },
    h('div', {}, h('h3', {}, view.link(`/rooms/${room.id}`, room.title)), h('p.quiet', {}, roomSettingsText(room))),
    h('div', {}, h('p', {}, room.playing.length ? [h('bdi', {}, room.playing[0]), ' against ', h('bdi', {}, room.playing[1])] : 'Between games'), h('p.quiet', {}, `${count(room.people)} of 32 people`)));
  return {
    render() {
      view.title('Rooms');
      const path = withQuery('/rooms', { offset: view.offset('from') });
      /** @type {Paged<Listing> | undefined} */
      const page = view.watch(path);
      return [
        h('div.heading', {}, h('h1', {}, 'Rooms'), h('a.button', { href: '/help' }, 'Rules and advice')),
        card('Open a room', { about: member() ? ['You are signed in as ', h('bdi', {}, member()?.name), '.'] : 'Play a friend or a bot. You will be its moderator, and get a link to share.' },
          h('form.fields', { onsubmit },
            !member() && h('label.grow', {}, 'Your name', h('input', { name: 'name', required: true, maxlength: 24, defaultValue: suggestedName(), autocomplete: 'nickname' })),
            select('Rules', 'rules', [['othello', 'Othello'], ['reversi', 'Reversi']]),
            select('Clock', 'clock', clocks.map((clock, i) => [String(i), capitalise(clockText(clock))])),
            member() && h('label.check', {}, h('input', { type: 'checkbox', name: 'ladder', checked: true }), 'For the ladder'),
            h('button.primary', { type: 'submit' }, 'Open')),
          view.actions.outcome('open room')),
        card('Open now', {}, !page ? placeholder(view, path) : !page.total ? emptyState('No room is open', 'Open the first.') : [h('ul.runs', {}, page.items.map(line)), pager(view, 'from', page)]),
      ];
    },
  };
}
