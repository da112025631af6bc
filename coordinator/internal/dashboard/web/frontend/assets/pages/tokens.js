// The Admin page's list of named tokens, with the means to add and revoke them.
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { card, confirmButtons, notice, table } from '../components.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @typedef {{name: string, role: string, added: string}} Token */

/**
 * Returns a function that draws the card.
 * @param {View} view
 * @param {Client} client
 */
export function tokenAdmin(view, client) {
  const confirm = confirmButtons(view);
  /** @type {Token[]} */
  let tokens = [];
  /** @type {{name: string, token: string} | null} */
  let added = null;
  let failure = '';
  // Each sign-in has a session object of its own, and must not see what the last one added.
  /** @type {object | undefined} */
  let loadedFor;

  /**
   * Makes a change, if any, and reads the list again.
   * @param {() => Promise<unknown>} [change]
   */
  async function update(change) {
    [added, failure] = [null, ''];
    try {
      await change?.();
      ({ tokens } = await client.call('GET', '/tokens'));
    } catch (error) {
      failure = /** @type {Error} */ (error).message;
    }
    view.redraw();
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const fields = new FormData(form);
    const name = String(fields.get('holder')).trim();
    update(async () => {
      const { token } = await client.call('POST', '/tokens', JSON.stringify({ name, role: fields.get('role') }));
      added = { name, token };
      form.reset();
    });
  }

  /** @param {Token} t */
  const revokeButton = (t) => confirm(t.name, 'Revoke', 'Really revoke', () => update(() => client.call('DELETE', `/tokens/${encodeURIComponent(t.name)}`)), t.name);

  return () => {
    if (loadedFor !== client.session) {
      loadedFor = client.session;
      update();
    }
    return card('Tokens', { about: 'An author reads every tournament and manages their own. A worker plays under its token’s name. Revoking drops a token’s connections at once.' },
      tokens.length > 0 && table(tokens, [['Name', (t) => t.name], ['Role', (t) => t.role], ['Added', (t) => t.added.slice(0, 10), 'wide'], ['Access', revokeButton]]),
      h('form.fields', { id: 'new-token', onsubmit },
        h('label.grow', {}, 'Name', h('input', { name: 'holder', required: true, maxlength: 40, autocomplete: 'off' })),
        h('label', {}, 'Role', h('select', { name: 'role' }, ['author', 'worker', 'admin'].map((role) => h('option', { value: role }, role)))),
        h('button', { type: 'submit' }, 'Add a token')),
      h('div', { role: 'status' }, added && notice('good', `Added ${added.name}.`, 'Copy the token now, as it is not shown again: ', h('code', { id: 'added-token' }, added.token))),
      h('div', { role: 'alert' }, failure && notice('error', 'Not done.', capitalise(failure), '.')));
  };
}
