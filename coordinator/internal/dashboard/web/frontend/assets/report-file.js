// The entry point of a report file. It answers the pages' API requests from the JSON inside the file.
import { App } from './app.js';
import { counted } from './format.js';
import { pageOf } from './components.js';
import { runName } from './paths.js';
import { runRoutes } from './pages/routes.js';
import { tournamentPage } from './pages/tournament.js';
import { layout } from './layout.js';
/** @import { Game } from './types.js' */

/** @type {Record<string, any> & {games: Game[], linked_games: Game[], engines: Record<string, any>[]}} */
const data = JSON.parse(document.getElementById('data')?.textContent ?? '');

/**
 * @param {Game} game
 * @param {Record<string, string>} filter
 */
function matchesFilter(game, { engine, opponent, colour, result, termination, opening = '' }) {
  const lead = game.white === engine ? -game.margin : game.margin;
  const results = game.margin === 0 ? ['draw'] : [game.margin > 0 ? 'black' : 'white', lead > 0 ? 'win' : 'loss'];
  const forfeit = ['illegal-move', 'time', 'crash'].includes(game.termination);
  const normalise = (/** @type {string} */ moves) => moves.toLowerCase().replace(/[ ,]/g, '');
  return [engine, opponent].every((name) => !name || name === game.black || name === game.white)
    && (!colour || engine === (colour === 'black' ? game.black : game.white))
    && (!result || results.includes(result))
    && (!termination || termination === game.termination || (termination === 'forfeit' && forfeit))
    && normalise(game.opening).startsWith(normalise(opening));
}

/**
 * Returns the body for an API path, or undefined if the file lacks that data.
 * @param {string} path
 */
function answer(path) {
  const [route, search] = path.split('?');
  const [topic = 'report', id] = route.split('/').slice(3);
  const query = Object.fromEntries(new URLSearchParams(search));
  const engine = data.engines.find((e) => e.engine.name === (query.engine ?? data.summary.names[0]));
  if (id) return [...data.games, ...data.linked_games, ...data.engines.flatMap((e) => e.forfeits.items)].find((game) => game.id === id);
  if (topic === 'games') return pageOf(data.games.filter((game) => matchesFilter(game, query)), Number(query.offset ?? 0), Number(query.limit));
  return data[topic] ?? engine?.[topic];
}

/** @type {import('./app.js').Source} */
const source = {
  live: false,
  watch(paths, onAnswer) {
    for (const path of paths) {
      const body = answer(path);
      onAnswer(body ? { path, status: 200, body } : { path, status: 404, body: { error: 'this report holds only a part of the tournament, and not that' } });
    }
  },
};

new App(source, [[/^\/$/, (view) => tournamentPage({ ...view, params: [runName(data.summary)] })], ...runRoutes], (view, _, main) =>
  layout(view, { nav: null, main, footer: `A report by Outflank, with ${counted(data.games.length, 'game')} to replay.` })).start();
