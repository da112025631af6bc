// The Admin page: submit a config, pause, cancel or prioritise tournaments, and manage tokens.
import { clubAdmin } from '../club/admin.js';
import { h } from '../dom.js';
import { card, emptyState, pager, placeholder, progress, statePill } from '../components.js';
import { latestRunPath, runName, runPath, withQuery } from '../paths.js';
import { configEditor } from './config-editor.js';
import { signInForm, signOutButton } from './signin.js';
import { tokenAdmin } from './tokens.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged, Tournament } from '../types.js' */

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function adminPage(view, client) {
  const { actions } = view;
  const [form, tokens] = [configEditor(view, client), tokenAdmin(view, client)];

  /** @param {Tournament} t */
  function controls(t) {
    if (!client.session.admin && t.author !== client.session.name) return null;
    const [place, path] = [`run ${runName(t)}`, runPath(runName(t))];
    const button = (/** @type {string} */ text, /** @type {string} */ verb, confirm = '') =>
      actions.button(place, text, () => client.call('POST', `${path}/${verb}`), { subject: t.name, confirm });
    const onsubmit = actions.submit(place, ({ priority }) => client.call('PUT', `${path}/priority`, JSON.stringify({ priority: Number(priority) })), { keep: true });
    return [
      t.state === 'finished' ? t.next_run && h('div.fields', {}, button('Stop repeating', 'cancel')) : h('form.fields', { onsubmit },
        t.state === 'running' ? button('Pause', 'pause') : button('Resume', 'resume'),
        t.phase !== 'finished' && [
          button('Cancel', 'cancel', 'Really cancel'),
          h('div.fields', {},
            h('label.inline', {}, 'Priority', h('input', { name: 'priority', type: 'number', min: 1, max: 1000, required: true, defaultValue: t.priority })),
            h('button', { type: 'submit', 'aria-label': `Set the priority of ${t.name}` }, 'Set')),
        ]),
      actions.outcome(place, { lead: 'Not changed.', facts: [t.state, t.priority] }),
    ];
  }

  function tournaments() {
    const path = withQuery('/tournaments', { offset: view.offset('from'), limit: 20 });
    /** @type {Paged<Tournament> | undefined} */
    const page = view.watch(path);
    return card('Tournaments', { about: 'Running tournaments share the slots in proportion to their priorities. Cancelling keeps the games.' },
      !page ? placeholder(view, path) : !page.total ? emptyState('None yet', 'Submit the example above to try it.') : [
        h('ul.runs', {}, page.items.map((t) => h('li', { 'data-key': t.name },
          h('div', {}, h('h3', {}, view.link(latestRunPath(t), t.name), statePill(t), t.author && h('span.quiet', {}, `by ${t.author}`),
            t.priority > 1 && h('span.quiet', {}, `priority ${t.priority}`)), progress(t)), controls(t)))),
        pager(view, 'from', page),
      ]);
  }

  return {
    render() {
      view.title('Admin');
      const { admin, author, admin_enabled: enabled } = client.session;
      return [
        h('div.heading', {}, h('h1', {}, 'Admin'), (admin || author) && signOutButton(view, client)),
        admin || author ? [form(), tournaments(), client.session.tokens && tokens(), admin && client.session.rooms && clubAdmin(view, client)] : enabled ? signInForm(view, client, 'admin') : h('section.card', {}, emptyState('Nothing can be changed here',
          'This dashboard is only browsing a data directory, or was started without an admin token. A coordinator takes one with --admin-token-file.')),
      ];
    },
  };
}
