// The table of the club's games.
import { h } from '../dom.js';
import { terminationNames, signed, dateTime } from '../format.js';
import { table } from '../components.js';
import { playerLink } from './account.js';
/** @import { View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { ClubGame } from './types.js' */

/**
 * @param {View} view
 * @param {ClubGame[]} games
 * @param {(game: ClubGame) => Child} [controls] draws what goes under a game's result
 */
export function gamesTable(view, games, controls) {
  const side = (/** @type {number} */ turn) => (/** @type {ClubGame} */ g) => {
    const i = g.rules === 'reversi' ? 1 - turn : turn; // under reversi rules White moves first
    const [name, change] = [[g.black, g.white][i], g.changes[i]];
    const climb = change && change.to_rung !== change.from_rung && [', ', h('span.climb', {}, `rung ${change.from_rung} → ${change.to_rung}`)];
    const shown = change && !g.removed?.[i] ? playerLink(view, name) : h('bdi', {}, name);
    return [h(g.margin * (1 - 2 * i) > 0 ? 'b' : 'span', {}, shown), h('div.quiet', {}, change ? [`${signed(change.elo)} Elo`, climb] : 'unrated')];
  };
  // The players may have seen red and blue stones, so the winner is given by name and not by colour.
  const result = (/** @type {ClubGame} */ g) => {
    const won = g.margin ? `${g.margin > 0 ? g.black : g.white} won` : 'Draw';
    const how = g.elsewhere ? 'played elsewhere' : g.termination === 'normal' ? g.margin !== 0 && `by ${Math.abs(g.margin)}` : terminationNames[g.termination].toLowerCase();
    return [
      h(g.void ? 's' : 'span', {}, g.elsewhere ? h('bdi', {}, won) : view.link(`/ladder/games/${g.id}`, won)),
      h('div.quiet', {}, g.void ? 'voided by the admin' : [how, g.rules === 'reversi' && 'reversi'].filter(Boolean).join(' · ')),
      controls?.(g),
    ];
  };
  return table(games, [['First', side(0), 'name'], ['Second', side(1), 'name'], ['Result', result, 'name'], ['When', (g) => dateTime(g.at), 'wide whole']]);
}
