// An entrant's page: hand in a bot, follow its check, and see how each version has done.
import { prefix } from '../client.js';
import { h } from '../dom.js';
import { count, counted, dateTime, elo, interval, score } from '../format.js';
import { card, notice, pageOf, pager, pill, statTiles, table } from '../components.js';
import { withQuery } from '../paths.js';
import { checkCard } from './check.js';
import { entrantPath, withEntrantHeader } from './entrant-header.js';
import { handInCard } from './hand-in.js';
import { marksCard } from './marks.js';
import { contestRules, contestTable, gamesProgress } from './parts.js';
import { playButtons } from './play.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Entrant, Entry } from './types.js' */

/**
 * @param {Entrant} e
 * @param {Entry} inPlay
 */
const figures = ({ standing: s, contest }, inPlay) => statTiles([
  ['Rank', s?.rank ? count(s.rank) : '–', s?.rank ? `of ${count(contest.playing)}` : 'once it has played'],
  ['Elo', s ? elo(s) : '–', s && interval(s)],
  ['Score', s ? score(s) : '–', s && `in ${counted(s.games, 'game')}${s.forfeits ? `, with ${counted(s.forfeits, 'forfeit')}` : ''}`],
  ['In play', `Version ${inPlay.version}`, h('bdi', {}, inPlay.label)],
]);

/**
 * Leads to the games that a bot gave up, since one that has passed its check can still fail in them.
 * @param {View} view
 * @param {Entrant} e
 */
const forfeits = (view, { standing: s, contest }) => s && s.forfeits > 0 && h('div.forfeits', {},
  notice('warning', `Your bot has forfeited ${counted(s.forfeits, 'game')}.`, 'Each replay says why. ', view.link(withQuery(`${entrantPath(view)}/games`,
    { termination: 'forfeit', result: 'loss', stage: ['final', 'over'].includes(contest.state) ? 'final' : '' }), 'See them')));

/**
 * @param {View} view
 * @param {Entry[]} entries
 */
function history(view, entries) {
  const [path, page] = [entrantPath(view), pageOf(entries, view.offset('versions'), 10)];
  const checkLink = (/** @type {Entry} */ e) => h('a', { href: withQuery(path, { version: e === entries[0] ? '' : e.version, versions: page.offset }), 'aria-label': `Show the check of version ${e.version}` },
    `Version ${e.version}`);
  return card('History', { about: 'Each version keeps the last rank and rating that it had.' },
    table(page.items, [
      ['Entry', (e) => [checkLink(e), h('small.quiet.below', {}, dateTime(e.at))], 'name'],
      ['Files', (e) => h('a', { href: `${prefix}${path}/entries/${e.version}/files.zip`, download: true, title: 'Download' }, h('bdi', {}, e.label)), 'wide'],
      ['State', (e) => pill(e.in_play ? 'in play' : e.state)],
      ['Rank', (e) => e.standing?.rank, 'number'],
      ['Elo', (e) => e.standing && elo(e.standing), 'number'],
      ['Score', (e) => e.standing && score(e.standing), 'number wide'],
      ['Games', (e) => e.standing && view.link(withQuery(`${path}/games`, { version: e.version }), count(e.standing.games)), 'number'],
    ]), pager(view, 'versions', page));
}

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function entrantPage(view, client) {
  const leaving = new AbortController();
  const [handIn, play] = [handInCard(view, client, leaving.signal), playButtons(view, client, entrantPath(view))];
  return {
    onLeave: () => leaving.abort(),
    render: () => withEntrantHeader(view, 'Entry', (e) => {
      const entries = e.entries ?? [];
      const inPlay = entries.find((entry) => entry.in_play);
      const shown = entries.find((entry) => entry.version === view.offset('version')) ?? entries[0];
      const over = ['final', 'over'].includes(e.contest.state);
      return [
        marksCard(e),
        inPlay && figures(e, inPlay),
        inPlay && forfeits(view, e),
        !over && handIn(e),
        shown && checkCard(shown, inPlay),
        !inPlay && contestRules(e.contest),
        inPlay && play && h('section.card.heading.invitation', { 'data-key': 'play' },
          h('div', {}, h('h2', {}, 'Play it yourself'), h('p.quiet', {}, 'A game in a room, which counts for nothing.'), play.refusal('')),
          play.button('', '', 'Play your bot')),
        entries.length > 0 && history(view, entries),
        gamesProgress(e.contest),
        e.contest.table !== 'hidden' && contestTable(view, e.contest, play, (line) => Boolean(line.you)),
        inPlay && contestRules(e.contest),
      ];
    }),
  };
}
