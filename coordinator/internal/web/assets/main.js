// The dashboard as a server shows it.
import { App } from './app.js';
import { Client } from './client.js';
import { h } from './dom.js';
import { adminPage } from './pages/admin.js';
import { livePage } from './pages/live.js';
import { overviewPage } from './pages/overview.js';
import { runRoutes } from './pages/routes.js';
import { signInForm } from './pages/signin.js';
import { workersPage } from './pages/workers.js';
import { shell, tabs } from './shell.js';

const client = new Client();
const signIn = signInForm(client, 'read');

const app = new App(client, [
  [/^\/$/, overviewPage],
  [/^\/live$/, livePage],
  [/^\/workers$/, workersPage],
  [/^\/admin$/, (view) => adminPage(view, client)],
  ...runRoutes,
], (view, path, main) => shell(view, {
  nav: tabs(view, [
    ['/', 'Tournaments', path === '/' || path.startsWith('/tournaments/')],
    ['/live', 'Live', path === '/live'],
    ['/workers', 'Workers', path === '/workers'],
    ['/admin', 'Admin', path === '/admin'],
  ], 'Main'),
  banner: client.session.read && client.trouble,
  main: client.session.read ? main : h('main', { 'data-key': 'locked' }, signIn()),
  footer: [h('a', { href: '/api/v1/openapi.json', target: '_blank' }, 'API'), ' · ', h('a', { href: '/metrics', target: '_blank' }, 'Metrics')],
}));

client.onchange = app.view.redraw;
// If the server cannot be reached, the first watch says so and tries again.
client.signIn().catch(() => {}).then(() => app.start());
