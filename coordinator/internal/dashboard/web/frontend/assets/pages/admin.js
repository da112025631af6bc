import { clubAdmin } from '../club/claims.js';
import { h } from '../dom.js';
import { capital } from '../format.js';
import { card, confirming, empty, notice, pager, pending, progress, statePill } from '../parts.js';
import { latestPath, pinned, runPath, withQuery } from '../paths.js';
import { editor } from './editor.js';
import { signInForm } from './signin.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged, Tournament } from '../types.js' */

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function adminPage(view, client) {
  const [signIn, form] = [signInForm(client, 'admin'), editor(view, client)];
  const [confirm, club] = [confirming(view), clubAdmin(view, client)];
  let failure = '';

  /**
   * @param {Tournament} t
   * @param {string} action
   * @param {object} [body]
   */
  async function change(t, action, body) {
    failure = await client.call(body ? 'PUT' : 'POST', `${runPath(pinned(t))}/${action}`, body && JSON.stringify(body)).then(() => '', (error) => error.message);
    view.redraw();
  }

  /** @param {Tournament} t */
  function controls(t) {
    const button = (/** @type {string} */ text, /** @type {() => unknown} */ onclick) =>
      h('button', { type: 'button', 'aria-label': `${text} ${t.name}`, onclick }, text);
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      change(t, 'priority', { priority: Number(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('priority')) });
    };
    if (t.state === 'finished') return t.next_run && h('div', {}, button('Stop repeating', () => change(t, 'cancel')));
    return h('form.fields', { onsubmit },
      t.state === 'running' ? button('Pause', () => change(t, 'pause')) : button('Resume', () => change(t, 'resume')),
      t.phase !== 'finished' && [
        confirm(t.name, 'Cancel', 'Really cancel', () => change(t, 'cancel'), t.name),
        h('div.fields', {},
          h('label.inline', {}, 'Priority', h('input', { name: 'priority', type: 'number', min: 1, max: 1000, required: true, defaultValue: t.priority })),
          h('button', { type: 'submit', 'aria-label': `Set the priority of ${t.name}` }, 'Set')),
      ]);
  }

  function tournaments() {
    const path = withQuery('/tournaments', { offset: view.offset('from'), limit: 20 });
    /** @type {Paged<Tournament> | undefined} */
    const page = view.use(path);
    return card('Tournaments', { about: 'Running tournaments share the slots in proportion to their priorities. Cancelling keeps the games.' },
      h('div', { role: 'alert' }, failure && notice('error', 'Not changed.', capital(failure), '.')),
      !page ? pending(view, path) : !page.total ? empty('None yet', 'Submit the example above to try it.') : [
        h('ul.runs', {}, page.items.map((t) => h('li', { 'data-key': t.name },
          h('div', {}, h('h3', {}, view.link(latestPath(t), t.name), statePill(t), t.priority > 1 && h('span.quiet', {}, `priority ${t.priority}`)), progress(t)), controls(t)))),
        pager(view, 'from', page),
      ]);
  }

  return {
    render() {
      view.title('Admin');
      const { admin, admin_enabled: enabled } = client.session;
      return [
        h('div.heading', {}, h('h1', {}, 'Admin'), admin && h('button', { type: 'button', onclick: () => client.signIn('') }, 'Sign out')),
        admin ? [form(), tournaments(), client.session.rooms && club()] : enabled ? signIn() : h('section.card', {}, empty('Nothing can be changed here',
          'This dashboard is only browsing a data directory, or was started without an admin token. A coordinator takes one with --admin-token-file.')),
      ];
    },
  };
}
