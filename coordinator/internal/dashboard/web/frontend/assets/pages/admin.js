// The Admin page: submit a config, pause, cancel or prioritise tournaments, and manage tokens.
import { clubAdmin } from '../club/claims.js';
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { card, confirmButtons, emptyState, notice, pager, placeholder, progress, statePill } from '../components.js';
import { latestRunPath, runName, runPath, withQuery } from '../paths.js';
import { configEditor } from './config-editor.js';
import { signInForm } from './signin.js';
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
  const [signIn, form] = [signInForm(client, 'admin'), configEditor(view, client)];
  const [confirm, club, tokens] = [confirmButtons(view), clubAdmin(view, client), tokenAdmin(view, client)];
  let failure = '';

  /**
   * @param {Tournament} t
   * @param {string} method
   * @param {string} action
   * @param {object} [body]
   */
  async function change(t, method, action, body) {
    failure = await client.call(method, `${runPath(runName(t))}/${action}`, body && JSON.stringify(body)).then(() => '', (error) => error.message);
    view.redraw();
  }

  /** @param {Tournament} t */
  function controls(t) {
    if (!client.session.admin && t.author !== client.session.name) return null;
    const button = (/** @type {string} */ text, /** @type {() => unknown} */ onclick) =>
      h('button', { type: 'button', 'aria-label': `${text} ${t.name}`, onclick }, text);
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      change(t, 'PUT', 'priority', { priority: Number(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('priority')) });
    };
    if (t.state === 'finished') return t.next_run && h('div', {}, button('Stop repeating', () => change(t, 'POST', 'cancel')));
    return h('form.fields', { onsubmit },
      t.state === 'running' ? button('Pause', () => change(t, 'POST', 'pause')) : button('Resume', () => change(t, 'POST', 'resume')),
      t.phase !== 'finished' && [
        confirm(t.name, 'Cancel', 'Really cancel', () => change(t, 'POST', 'cancel'), t.name),
        h('div.fields', {},
          h('label.inline', {}, 'Priority', h('input', { name: 'priority', type: 'number', min: 1, max: 1000, required: true, defaultValue: t.priority })),
          h('button', { type: 'submit', 'aria-label': `Set the priority of ${t.name}` }, 'Set')),
      ]);
  }

  function tournaments() {
    const path = withQuery('/tournaments', { offset: view.offset('from'), limit: 20 });
    /** @type {Paged<Tournament> | undefined} */
    const page = view.watch(path);
    return card('Tournaments', { about: 'Running tournaments share the slots in proportion to their priorities. Cancelling keeps the games.' },
      h('div', { role: 'alert' }, failure && notice('error', 'Not changed.', capitalise(failure), '.')),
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
      const { admin, author, name, admin_enabled: enabled } = client.session;
      return [
        h('div.heading', {}, h('h1', {}, 'Admin'),
          (admin || author) && h('button', { type: 'button', onclick: () => client.signOut() }, name ? `Sign out ${name}` : 'Sign out')),
        admin || author ? [form(), tournaments(), client.session.tokens && tokens(), admin && client.session.rooms && club()] : enabled ? signIn() : h('section.card', {}, emptyState('Nothing can be changed here',
          'This dashboard is only browsing a data directory, or was started without an admin token. A coordinator takes one with --admin-token-file.')),
      ];
    },
  };
}
