// The daily knockout.
import { h } from '../dom.js';
import { counted, when } from '../format.js';
import { card, notice } from '../parts.js';
import { asker } from './forms.js';
import { member } from './me.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Daily, Tie } from './types.js' */

/**
 * Whether this browser's member has entered the next knockout, or one that is being played.
 * @param {Daily} daily
 */
export const hasEntered = ({ entrants, over, rounds }) => [...entrants, ...(over ? [] : rounds.flat().flatMap((tie) => tie.names))].includes(member()?.name ?? '');

/**
 * Calls a member to the room that is waiting for them.
 * @param {View} view
 * @param {string} [here] the room that they are in
 */
export function summons(view, here) {
  /** @type {Daily | undefined} */
  const daily = view.use('/daily');
  const own = daily?.rounds.at(-1)?.find((tie) => tie.room && tie.room !== here && tie.names.includes(member()?.name ?? ''));
  if (own) view.title('Your room is ready');
  return h('div.notices', { role: 'status', 'data-key': 'summons' }, own && notice('good', 'Your knockout room is ready.', view.link(`/rooms/${own.room}`, 'Go there now'), ', or you will be out.'));
}

/**
 * @param {View} view
 * @param {Tie} tie
 */
const meeting = (view, tie) => h('div.meeting', {},
  tie.names.map((name) => h('div', { class: name === tie.winner && 'winner' },
    h('bdi.clip', {}, name), h('span.quiet', {}, tie.names.length < 2 ? 'bye' : tie.absent?.includes(name) ? 'absent' : name === tie.winner && '✓ won'))),
  (tie.room || tie.game) && h('div.quiet', {}, tie.room ? view.link(`/rooms/${tie.room}`, 'Go to the room') : view.link(`/ladder/games/${tie.game}`, 'Replay')));

/**
 * Gives a function that draws its card.
 * @param {View} view
 * @param {Client} client
 */
export function dailyCard(view, client) {
  const { post, outcome } = asker(view, client);
  return () => {
    /** @type {Daily | undefined} */
    const daily = view.use('/daily');
    if (!daily || (!daily.next && !daily.began)) return null;
    const entered = daily.entrants.includes(member()?.name ?? '');
    return card('Daily knockout', { about: daily.next && `The next is on ${when(daily.next)}. Be on this page or in a room then: each round gets a room, and whoever does not show up is out.` },
      daily.next && h('div.fields.apart', {},
        h('p.grow', {}, daily.entrants.length ? [`${counted(daily.entrants.length, 'member')} so far: `, daily.entrants.map((name, i) => [i > 0 && ', ', h('bdi', {}, name)])] : 'Nobody has entered yet. It takes two.'),
        member() && h('button', { type: 'button', class: !entered && 'primary', onclick: () => post(entered ? '/daily/leave' : '/daily/enter') }, entered ? 'Withdraw' : 'Enter')),
      outcome(),
      daily.began && [
        h('h3.part', {}, when(daily.began), daily.over ? [': ', daily.winner ? ['won by ', h('bdi', {}, daily.winner)] : 'no winner'] : ': being played'),
        h('div.rounds', {}, daily.rounds.map((ties, i) => h('div', {}, h('h3', {}, `Round ${i + 1}`), ties.map((tie) => meeting(view, tie))))),
      ]);
  };
}
