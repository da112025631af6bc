// The dashboard as a report file shows it, from the data inside that.
import { App } from './app.js';
import { counted } from './format.js';
import { cut } from './parts.js';
import { pinned } from './paths.js';
import { runRoutes } from './pages/routes.js';
import { tournamentPage } from './pages/tournament.js';
import { shell } from './shell.js';
/** @import { Game } from './types.js' */

/** @type {Record<string, any> & {games: Game[], engines: Record<string, any>[]}} */
const data = JSON.parse(document.getElementById('data')?.textContent ?? '');

/**
 * @param {Game} game
 * @param {Record<string, string>} filter
 */
function passes(game, { engine, opponent, result, termination, opening = '' }) {
  const lead = game.white === engine ? -game.margin : game.margin;
  const results = game.margin === 0 ? ['draw'] : [game.margin > 0 ? 'black' : 'white', lead > 0 ? 'win' : 'loss'];
  const forfeit = ['illegal-move', 'time', 'crash'].includes(game.termination);
  const plain = (/** @type {string} */ moves) => moves.toLowerCase().replace(/[ ,]/g, '');
  return [engine, opponent].every((name) => !name || name === game.black || name === game.white)
    && (!result || results.includes(result))
    && (!termination || termination === game.termination || (termination === 'forfeit' && forfeit))
    && plain(game.opening).startsWith(plain(opening));
}

/**
 * Gives nothing for what the file lacks.
 * @param {string} path
 */
function answer(path) {
  const [route, search] = path.split('?');
  const [topic = 'report', id] = route.split('/').slice(3);
  const query = Object.fromEntries(new URLSearchParams(search));
  const engine = data.engines.find((e) => e.engine.name === (query.engine ?? data.summary.names[0]));
  if (id) return [...data.games, ...data.engines.flatMap((e) => e.forfeits.items)].find((game) => game.id === id);
  if (topic === 'games') return cut(data.games.filter((game) => passes(game, query)), Number(query.offset ?? 0), Number(query.limit));
  return data[topic] ?? engine?.[topic];
}

/** @type {import('./app.js').Source} */
const source = {
  live: false,
  watch(paths, take) {
    for (const path of paths) {
      const body = answer(path);
      take(body ? { path, status: 200, body } : { path, status: 404, body: { error: 'this report holds only a part of the tournament, and not that' } });
    }
  },
};

new App(source, [[/^\/$/, (view) => tournamentPage({ ...view, params: [pinned(data.summary)] })], ...runRoutes], (view, _, main) =>
  shell(view, { nav: null, main, footer: `A report by Outflank, with ${counted(data.games.length, 'game')} to replay.` })).start();
