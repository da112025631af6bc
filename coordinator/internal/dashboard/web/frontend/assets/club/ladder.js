// The pages of the ladder, of one player, and of one room's game.
import { lineChart } from '../charts.js';
import { h } from '../dom.js';
import { count } from '../format.js';
import { replayPage } from '../pages/game.js';
import { card, emptyState, pager, placeholder, table, statTiles } from '../components.js';
import { oneLineName } from '../names.js';
import { withQuery } from '../paths.js';
import { accountCard, joinCard, playerLink } from './account.js';
import { reportCard } from './claims.js';
import { dailyCard } from './daily.js';
import { gamesTable } from './games.js';
import { member } from './identity.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged } from '../types.js' */
/** @import { Career, ClubGame, Rung } from './types.js' */

/**
 * @param {View} view
 * @param {string} player limits the list to this player's games, unless empty
 */
function gamesCard(view, player) {
  const path = withQuery('/ladder/games', { player, offset: view.offset('game') });
  /** @type {Paged<ClubGame> | undefined} */
  const page = view.watch(path);
  const download = h('a', { href: `/api/v1${withQuery('/ladder/export', { player, format: 'pgn' })}`, download: true }, 'Download as PGN');
  return card('Games', { about: Boolean(page?.total) && download, class: 'history' }, !page ? placeholder(view, path) : !page.total ? emptyState('No games yet', 'Play one in a ', view.link('/rooms', 'room'), '.') : [
    gamesTable(view, page.items),
    pager(view, 'game', page),
  ]);
}

/**
 * Adds the member's own row to a page of the ladder that lacks it.
 * @param {Rung[]} rows
 * @param {Rung} [own]
 */
const withOwnRow = (rows, own) => (!own || rows.some((r) => r.name === own.name) ? rows : [...rows, own].sort((a, b) => a.rung - b.rung));

/**
 * @param {View} view
 * @param {Rung} [own]
 */
function rungsCard(view, own) {
  const path = withQuery('/ladder', { offset: view.offset('rung') });
  /** @type {Paged<Rung> | undefined} */
  const page = view.watch(path);
  const name = (/** @type {Rung} */ r) => [playerLink(view, r.name), ' ', r.bot ? h('span.pill', {}, 'bot') : r.name === member()?.name && h('span.pill', { 'data-state': 'playing' }, 'you')];
  return card('Rungs', { about: 'Beat someone above you, and you climb half the way to their rung, rounded up.', class: 'ladder' },
    !page ? placeholder(view, path) : !page.total ? emptyState('Nobody has joined yet', 'The first to sign up finds the bots waiting above.') : [
      table(withOwnRow(page.items, own), [
        ['Rung', (r) => r.rung, 'number rank'], ['Player', name, 'name'], ['Elo', (r) => h('b', {}, r.elo), 'number'],
        ['Won', (r) => count(r.wins), 'number'], ['Drawn', (r) => count(r.draws), 'number wide'], ['Lost', (r) => count(r.losses), 'number'],
      ]),
      pager(view, 'rung', page),
    ]);
}

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export const ladderPage = (view, client) => ({
  render() {
    const name = member()?.name;
    const path = withQuery('/ladder/player', { player: name ?? '' });
    /** @type {Rung | undefined} */
    const own = name ? view.watch(path, path) : undefined;
    view.title('Ladder');
    return [
      h('h1', {}, 'Ladder'),
      h('div.pair.club', { 'data-key': 'top' },
        h('div.stack', {}, name ? [accountCard(view, client, name, own), reportCard(view, client, name)] : joinCard(view, client), dailyCard(view, client)),
        rungsCard(view, own)),
      gamesCard(view, ''),
    ];
  },
});

/**
 * @param {View} view
 * @returns {Page}
 */
export const playerPage = (view) => ({
  render() {
    const path = withQuery('/ladder/player', { player: view.query('player') });
    /** @type {Career | undefined} */
    const p = view.watch(path, path);
    view.title(view.query('player'), 'Ladder');
    if (!p) return placeholder(view, path);
    const plot = (/** @type {string} */ name, /** @type {number[]} */ values, /** @type {number} */ sign) => card(name, {}, lineChart({
      label: `${name} after each rated game`, xTitle: 'Rated games', yText: (y) => (Number.isInteger(y) ? String(Math.abs(y)) : ''),
      series: [{ name, dots: values.length < 30, points: values.map((value, i) => [i, sign * value]) }],
    }));
    return [
      h('p.crumbs', {}, view.link('/ladder', 'Ladder')),
      h('h1.titled', {}, h('bdi', {}, p.name), p.bot && h('span.pill', {}, 'bot')),
      statTiles([['Rung', count(p.rung)], ['Elo', p.elo], ['Won', count(p.wins)], ['Lost', count(p.losses), `and ${count(p.draws)} drawn`]]),
      p.elos.length > 0 && h('div.pair', { 'data-key': 'plots' }, plot('Rung', p.rungs, -1), plot('Elo', p.elos, 1)),
      gamesCard(view, p.name),
    ];
  },
});

/**
 * @param {View} view
 * @returns {Page}
 */
export const clubGamePage = (view) => replayPage(view, {
  path: `/ladder/games/${encodeURIComponent(view.params[0])}`,
  withHeader: (body) => [h('p.crumbs', {}, view.link('/ladder', 'Ladder')), body('Ladder')],
  playerName: oneLineName,
});
