import { h } from '../dom.js';
import { capital, count, span } from '../format.js';
import { card, empty, pager, pending } from '../parts.js';
import { withQuery } from '../paths.js';
import { summons } from './daily.js';
import { asker, select, submitting } from './forms.js';
import { guest, member, setGuestName, usualName } from './me.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged } from '../types.js' */
/** @import { Listing } from './types.js' */

const clocks = [[0, 0], [60, 1], [180, 2], [300, 0], [600, 0], [900, 5], [1800, 0]];

/** @param {number[]} clock */
const clockText = ([seconds, increment]) => (seconds ? `${span(seconds).replace(' 0 s', '')}${increment ? ` + ${increment} s a move` : ''}` : 'no clock');

/** @param {Listing} room */
export const terms = (room) => [capital(room.rules), clockText([room.clock_seconds, room.increment_seconds]), room.ladder && 'for the ladder'].filter(Boolean).join(' · ');

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function roomsPage(view, client) {
  const { post, outcome } = asker(view, client);
  const onsubmit = submitting(async ({ name, rules, clock, ladder }) => {
    if (name) setGuestName(name.trim());
    const [seconds, increment] = clocks[Number(clock)];
    const room = await post('/rooms', { ...guest(), rules, clock_seconds: seconds, increment_seconds: increment, ladder: Boolean(ladder) });
    if (room) view.go(`/rooms/${room.id}`);
  });
  const line = (/** @type {Listing} */ room) => h('li', { 'data-key': room.id },
    h('div', {}, h('h3', {}, view.link(`/rooms/${room.id}`, room.title)), h('p.quiet', {}, terms(room))),
    h('div', {}, h('p', {}, room.playing.length ? [h('bdi', {}, room.playing[0]), ' against ', h('bdi', {}, room.playing[1])] : 'Between games'), h('p.quiet', {}, `${count(room.people)} of 32 people`)));
  return {
    render() {
      view.title('Rooms');
      const path = withQuery('/rooms', { offset: view.offset('from') });
      /** @type {Paged<Listing> | undefined} */
      const page = view.use(path);
      return [
        h('div.heading', {}, h('h1', {}, 'Rooms'), h('a.button', { href: '/help' }, 'Rules and advice')),
        summons(view),
        card('Open a room', { about: member() ? ['You are signed in as ', h('bdi', {}, member()?.name), '.'] : 'Play a friend or a bot. You will be its moderator, and get a link to share.' },
          h('form.fields', { onsubmit },
            !member() && h('label.grow', {}, 'Your name', h('input', { name: 'name', required: true, maxlength: 24, defaultValue: usualName(), autocomplete: 'nickname' })),
            select('Rules', 'rules', [['othello', 'Othello'], ['reversi', 'Reversi']]),
            select('Clock', 'clock', clocks.map((clock, i) => [String(i), capital(clockText(clock))])),
            member() && h('label.check', {}, h('input', { type: 'checkbox', name: 'ladder', checked: true }), 'For the ladder'),
            h('button.primary', { type: 'submit' }, 'Open')),
          outcome()),
        card('Open now', {}, !page ? pending(view, path) : !page.total ? empty('No room is open', 'Open the first.') : [h('ul.runs', {}, page.items.map(line)), pager(view, 'from', page)]),
      ];
    },
  };
}
