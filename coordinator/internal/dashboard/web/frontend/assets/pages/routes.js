import { keepingAnchor } from './anchor.js';
import { enginePage } from './engine.js';
import { explainPage } from './explain.js';
import { gamePage } from './game.js';
import { gamesPage } from './games.js';
import { tournamentPage } from './tournament.js';

/**
 * The pages of one run. The served dashboard and a report file both have these pages.
 * @type {import('../app.js').Route[]}
 */
export const runRoutes = [
  [/^\/tournaments\/([^/]+)$/, keepingAnchor(tournamentPage)],
  [/^\/tournaments\/([^/]+)\/engine$/, keepingAnchor(enginePage)],
  [/^\/tournaments\/([^/]+)\/explain$/, keepingAnchor(explainPage)],
  [/^\/tournaments\/([^/]+)\/games$/, keepingAnchor(gamesPage)],
  [/^\/tournaments\/([^/]+)\/games\/([^/]+)$/, keepingAnchor(gamePage)],
];
