// The daily knockout's card, and the notice that calls an entrant to their room.
import { h } from '../dom.js';
import { counted, dateTime } from '../format.js';
import { card, notice } from '../components.js';
import { formPoster } from './forms.js';
import { member } from './identity.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Daily, Tie } from './types.js' */

/**
 * Returns whether the signed-in member is in the next knockout, or in the knockout that is being played.
 * @param {Daily} daily
 */
export const hasEntered = ({ entrants, over, rounds }) => [...entrants, ...(over ? [] : rounds.flat().flatMap((tie) => tie.names))].includes(member()?.name ?? '');

/**
 * Tells the signed-in member when their knockout room is open.
 * @param {View} view
 * @param {string} [currentRoom] the id of the room that the member is in already
 */
export function roomReadyNotice(view, currentRoom) {
  /** @type {Daily | undefined} */
  const daily = view.watch('/daily');
  const own = daily?.rounds.at(-1)?.find((tie) => tie.room && tie.room !== currentRoom && tie.names.includes(member()?.name ?? ''));
  if (own) view.title('Your room is ready');
  return h('div.notices', { role: 'status', 'data-key': 'summons' }, own && notice('good', 'Your knockout room is ready.', view.link(`/rooms/${own.room}`, 'Go there now'), ', or you will be out.'));
}

/**
 * @param {View} view
 * @param {Tie} tie
 */
const tieBox = (view, tie) => h('div.meeting', {},
  tie.names.map((name) => h('div', { class: name === tie.winner && 'winner' },
    h('bdi.clip', {}, name), h('span.quiet', {}, tie.names.length < 2 ? 'bye' : tie.absent?.includes(name) ? 'absent' : name === tie.winner && '✓ won'))),
  (tie.room || tie.game) && h('div.quiet', {}, tie.room ? view.link(`/rooms/${tie.room}`, 'Go to the room') : view.link(`/ladder/games/${tie.game}`, 'Replay')));

/**
 * Returns a function that draws the daily knockout's card.
 * @param {View} view
 * @param {Client} client
 */
export function dailyCard(view, client) {
  const { post, statusLine } = formPoster(view, client);
  return () => {
    /** @type {Daily | undefined} */
    const daily = view.watch('/daily');
    if (!daily || (!daily.next && !daily.began)) return null;
    const entered = daily.entrants.includes(member()?.name ?? '');
    return card('Daily knockout', { about: daily.next && `The next is on ${dateTime(daily.next)}. Be on this page or in a room then: each round gets a room, and whoever does not show up is out.` },
      daily.next && h('div.fields.apart', {},
        h('p.grow', {}, daily.entrants.length ? [`${counted(daily.entrants.length, 'member')} so far: `, daily.entrants.map((name, i) => [i > 0 && ', ', h('bdi', {}, name)])] : 'Nobody has entered yet. It takes two.'),
        member() && h('button', { type: 'button', class: !entered && 'primary', onclick: () => post(entered ? '/daily/leave' : '/daily/enter') }, entered ? 'Withdraw' : 'Enter')),
      statusLine(),
      daily.began && [
        h('h3.part', {}, dateTime(daily.began), daily.over ? [': ', daily.winner ? ['won by ', h('bdi', {}, daily.winner)] : 'no winner'] : ': being played'),
        h('div.rounds', {}, daily.rounds.map((ties, i) => h('div', {}, h('h3', {}, `Round ${i + 1}`), ties.map((tie) => tieBox(view, tie))))),
      ]);
  };
}
