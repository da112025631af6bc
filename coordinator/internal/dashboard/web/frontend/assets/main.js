// The entry point of the served dashboard. It lists the pages, whose URLs frontend.go has to list too.
import { App, notFound } from './app.js';
import { Client } from './client.js';
import { KnockoutCall } from './club/call.js';
import { helpPage } from './club/help.js';
import { clubGamePage, ladderPage, playerPage } from './club/ladder.js';
import { roomPage } from './club/room.js';
import { roomsPage } from './club/rooms.js';
import { inRoomColours } from './club/stones.js';
import { entrantPage } from './contests/entrant.js';
import { entrantAdvicePage, entrantGamePage, entrantGamesPage } from './contests/entrant-games.js';
import { hostPage } from './contests/host.js';
import { contestsPage, contestsSeen } from './contests/list.js';
import { contestPage } from './contests/public.js';
import { h } from './dom.js';
import { adminPage } from './pages/admin.js';
import { livePage } from './pages/live.js';
import { overviewPage } from './pages/overview.js';
import { runRoutes } from './pages/routes.js';
import { lockedPage } from './pages/signin.js';
import { testLogPage } from './pages/test-log.js';
import { workersPage } from './pages/workers.js';
import { layout, tabs } from './layout.js';

const client = new Client();

/** @type {import('./app.js').Route[]} */
const clubRoutes = [
  [/^\/rooms$/, (view) => roomsPage(view, client)],
  [/^\/rooms\/([^/]+)$/, (view) => roomPage(view, client)],
  [/^\/ladder$/, (view) => ladderPage(view, client)],
  [/^\/ladder\/player$/, playerPage],
  [/^\/ladder\/games\/([^/]+)$/, (view) => inRoomColours(clubGamePage(view))],
  [/^\/help$/, (view) => inRoomColours(helpPage(view))],
];

// An entrant's link, and the id of a room against an entry, stand in for the read token.
const needsNoToken = /^\/(contests\/[^/]+\/entrants\/|rooms\/entry-|help$)/;
const mayOpen = (/** @type {string} */ path) => client.session.read || needsNoToken.test(path);
const askForToken = (/** @type {import('./app.js').View} */ view) => lockedPage(view, client);

const app = new App(client, [
  [/^\/$/, overviewPage],
  [/^\/log$/, testLogPage],
  [/^\/live$/, livePage],
  [/^\/workers$/, workersPage],
  [/^\/admin$/, (view) => adminPage(view, client)],
  [/^\/contests$/, contestsPage],
  [/^\/contests\/([^/]+)$/, (view) => contestPage(view, client)],
  [/^\/contests\/([^/]+)\/host$/, (view) => hostPage(view, client)],
  [/^\/contests\/([^/]+)\/entrants\/([^/]+)$/, (view) => entrantPage(view, client)],
  [/^\/contests\/([^/]+)\/entrants\/([^/]+)\/explain$/, entrantAdvicePage],
  [/^\/contests\/([^/]+)\/entrants\/([^/]+)\/games$/, entrantGamesPage],
  [/^\/contests\/([^/]+)\/entrants\/([^/]+)\/games\/([^/]+)$/, entrantGamePage],
  ...runRoutes,
  ...clubRoutes.map(([path, page]) => /** @type {import('./app.js').Route} */ ([path, (view) => (client.session.rooms ? page : notFound)(view)])),
], (view, path, main) => layout(view, {
  nav: (client.session.read || !mayOpen(path)) && tabs(view, [
    ['/', 'Tournaments', path === '/' || path.startsWith('/tournaments/')],
    (contestsSeen.any || path.startsWith('/contests')) && ['/contests', 'Contests', path.startsWith('/contests')],
    ['/log', 'Log', path === '/log'],
    ['/live', 'Live', path === '/live'],
    ['/workers', 'Workers', path === '/workers'],
    client.session.rooms && ['/rooms', 'Rooms', path.startsWith('/rooms') || path === '/help'],
    client.session.rooms && ['/ladder', 'Ladder', path.startsWith('/ladder')],
    ['/admin', 'Admin', path === '/admin'],
  ], 'Main'),
  banner: mayOpen(path) && [knockoutCall.draw(path), client.warning],
  main,
  footer: [h('a', { href: '/api/v1/openapi.json', target: '_blank' }, 'API'), ' · ', h('a', { href: '/metrics', target: '_blank' }, 'Metrics')],
}), (path) => (mayOpen(path) ? undefined : askForToken));

/** @type {KnockoutCall} */
const knockoutCall = new KnockoutCall(app.view, client);

let askedForContests = false;
client.onchange = () => {
  app.view.redraw();
  if (askedForContests || !client.session.read) return;
  askedForContests = true;
  client.call('GET', '/contests?limit=1').then((page) => {
    contestsSeen.any = page.total > 0;
    if (contestsSeen.any) app.view.redraw();
  }, () => { askedForContests = false; });
};
// The session says whether there are rooms, so the router waits for it.
function start() {
  client.refreshSession().then(() => {
    app.start();
    knockoutCall.start();
  }, () => setTimeout(start, 1500));
}
start();
