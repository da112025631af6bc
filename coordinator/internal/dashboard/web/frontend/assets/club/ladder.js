import { lines } from '../charts.js';
import { h } from '../dom.js';
import { count, endings, signed, when } from '../format.js';
import { replayPage } from '../pages/game.js';
import { card, empty, pager, pending, table, tiles } from '../parts.js';
import { withQuery } from '../paths.js';
import { memberCard } from './claims.js';
import { dailyCard, summons } from './daily.js';
import { member } from './me.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged } from '../types.js' */
/** @import { Career, ClubGame, Rung } from './types.js' */

/**
 * @param {View} view
 * @param {string} player
 */
const playerLink = (view, player) => view.link(withQuery('/ladder/player', { player }), player);

/**
 * @param {View} view
 * @param {string} player whose games, or everybody's if empty
 */
function history(view, player) {
  const path = withQuery('/ladder/games', { player, offset: view.offset('game') });
  /** @type {Paged<ClubGame> | undefined} */
  const page = view.use(path);
  const side = (/** @type {number} */ turn) => (/** @type {ClubGame} */ g) => {
    const i = g.rules === 'reversi' ? 1 - turn : turn; // there White opens
    const [name, change] = [[g.black, g.white][i], g.changes[i]];
    const climb = change && change.to_rung !== change.from_rung ? `, rung ${change.from_rung} → ${change.to_rung}` : '';
    return [h(g.margin * (1 - 2 * i) > 0 ? 'b' : 'span', {}, change ? playerLink(view, name) : h('bdi', {}, name)), h('div.quiet', {}, change ? `${signed(change.elo)} Elo${climb}` : 'unrated')];
  };
  // Stones may have been red and blue, so the winner goes by name.
  const result = (/** @type {ClubGame} */ g) => {
    const won = g.margin ? `${g.margin > 0 ? g.black : g.white} won` : 'Draw';
    const how = g.elsewhere ? 'played elsewhere' : g.termination === 'normal' ? g.margin !== 0 && `by ${Math.abs(g.margin)}` : endings[g.termination].toLowerCase();
    return [g.elsewhere ? h('bdi', {}, won) : view.link(`/ladder/games/${g.id}`, won), h('div.quiet', {}, [how, g.rules === 'reversi' && 'reversi'].filter(Boolean).join(' · '))];
  };
  const download = h('a', { href: `/api/v1${withQuery('/ladder/export', { player, format: 'pgn' })}`, download: true }, 'Download as PGN');
  return card('Games', { about: Boolean(page?.total) && download, class: 'history' }, !page ? pending(view, path) : !page.total ? empty('No games yet', 'Play one in a ', view.link('/rooms', 'room'), '.') : [
    table(page.items, [['First', side(0), 'name'], ['Second', side(1), 'name'], ['Result', result, 'name'], ['When', (g) => when(g.at), 'wide whole']]),
    pager(view, 'game', page),
  ]);
}

/** @param {View} view */
function rungs(view) {
  const path = withQuery('/ladder', { offset: view.offset('rung') });
  /** @type {Paged<Rung> | undefined} */
  const page = view.use(path);
  const name = (/** @type {Rung} */ r) => [playerLink(view, r.name), ' ', r.bot ? h('span.pill', {}, 'bot') : r.name === member()?.name && h('span.pill', { 'data-state': 'playing' }, 'you')];
  return card('Rungs', { about: 'Beat someone above you, and you climb half the way to their rung, rounded up.', class: 'ladder' },
    !page ? pending(view, path) : !page.total ? empty('Nobody has joined yet', 'The first to sign up finds the bots waiting above.') : [
      table(page.items, [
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
export function ladderPage(view, client) {
  const [account, daily] = [memberCard(view, client), dailyCard(view, client)];
  return {
    render() {
      view.title('Ladder');
      return [h('h1', {}, 'Ladder'), summons(view), h('div.pair', { 'data-key': 'top' }, h('div.stack', {}, account(), daily()), rungs(view)), history(view, '')];
    },
  };
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const playerPage = (view) => ({
  render() {
    const path = withQuery('/ladder/player', { player: view.get('player') });
    /** @type {Career | undefined} */
    const p = view.use(path, path);
    view.title(view.get('player'), 'Ladder');
    if (!p) return pending(view, path);
    const plot = (/** @type {string} */ name, /** @type {number[]} */ values, /** @type {number} */ sign) => card(name, {}, lines({
      label: `${name} after each rated game`, xTitle: 'Rated games', yText: (y) => (Number.isInteger(y) ? String(Math.abs(y)) : ''),
      series: [{ name, dots: values.length < 30, points: values.map((value, i) => [i, sign * value]) }],
    }));
    return [
      h('p.crumbs', {}, view.link('/ladder', 'Ladder')),
      h('h1.titled', {}, h('bdi', {}, p.name), p.bot && h('span.pill', {}, 'bot')),
      tiles([['Rung', count(p.rung)], ['Elo', p.elo], ['Won', count(p.wins)], ['Lost', count(p.losses), `and ${count(p.draws)} drawn`]]),
      p.elos.length > 0 && h('div.pair', { 'data-key': 'plots' }, plot('Rung', p.rungs, -1), plot('Elo', p.elos, 1)),
      history(view, p.name),
    ];
  },
});

/**
 * @param {View} view
 * @returns {Page}
 */
export const clubGamePage = (view) => replayPage(view, {
  path: `/ladder/games/${encodeURIComponent(view.params[0])}`,
  around: (body) => [h('p.crumbs', {}, view.link('/ladder', 'Ladder')), body('Ladder')],
  named: (name) => h('bdi', {}, name),
});
