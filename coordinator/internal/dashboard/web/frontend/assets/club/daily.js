// The daily knockout's card.
import { h } from '../dom.js';
import { counted, dateTime } from '../format.js';
import { card } from '../components.js';
import { oneLineName } from '../names.js';
import { askToNotify } from './call.js';
import { member } from './identity.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Daily, Tie } from './types.js' */

/**
 * @param {View} view
 * @param {Tie} tie
 */
const tieBox = (view, tie) => h('div.meeting', {},
  tie.names.map((name) => h('div', { class: name === tie.winner && 'winner' },
    oneLineName(name), h('span.quiet', {}, tie.names.length < 2 ? 'bye' : tie.absent?.includes(name) ? 'absent' : name === tie.winner && '✓ won'))),
  (tie.room || tie.game) && h('div.quiet', {}, tie.room ? view.link(`/rooms/${tie.room}`, 'Go to the room') : view.link(`/ladder/games/${tie.game}`, 'Replay')));

/**
 * @param {View} view
 * @param {Client} client
 */
export function dailyCard(view, client) {
  const { actions } = view;
  /** @type {Daily | undefined} */
  const daily = view.watch('/daily');
  if (!daily || (!daily.next && !daily.began)) return null;
  const entered = daily.entrants.includes(member()?.name ?? '');
  const enter = () => {
    askToNotify();
    return client.post('/daily/enter');
  };
  return card('Daily knockout', { about: daily.next && `The next is on ${dateTime(daily.next)}. Keep any page of this site open then: it calls you to each round, and whoever does not show up is out.` },
    daily.next && h('div.fields.apart', {},
      h('p.grow', {}, daily.entrants.length ? [`${counted(daily.entrants.length, 'member')} so far: `, daily.entrants.map((name, i) => [i > 0 && ', ', h('bdi', {}, name)])] : 'Nobody has entered yet. It takes two.'),
      member() && (entered ? actions.button('daily', 'Withdraw', () => client.post('/daily/leave')) : actions.button('daily', 'Enter', enter, { class: 'primary' }))),
    actions.outcome('daily', { facts: entered }),
    daily.began && [
      h('h3.section', {}, dateTime(daily.began), daily.over ? [': ', daily.winner ? ['won by ', h('bdi', {}, daily.winner)] : 'no winner'] : ': being played'),
      h('div.rounds', {}, daily.rounds.map((ties, i) => h('div', {}, h('h3', {}, `Round ${i + 1}`), ties.map((tie) => tieBox(view, tie))))),
    ]);
}
