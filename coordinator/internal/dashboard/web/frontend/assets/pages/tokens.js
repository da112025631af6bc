// The Admin page's list of named tokens, with the means to add and revoke them.
import { h } from '../dom.js';
import { card, copyFields, notice, sentence, table } from '../components.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @typedef {{name: string, role: string, added: string}} Token */

/**
 * Returns a function that draws the card.
 * @param {View} view
 * @param {Client} client
 */
export function tokenAdmin(view, client) {
  const [{ actions }, copyField] = [view, copyFields(view)];
  /** @type {Token[]} */
  let tokens = [];
  // A new token is shown only once, so it outlasts the page's other actions.
  /** @type {{name: string, token: string} | null} */
  let added = null;
  let loadFailure = '';
  // Each sign-in has a session object of its own, and must not see what the last one added.
  /** @type {object | undefined} */
  let loadedFor;

  async function load() {
    try {
      [{ tokens }, loadFailure] = [await client.call('GET', '/tokens'), ''];
    } catch (error) {
      loadFailure = /** @type {Error} */ (error).message;
    }
    view.redraw();
  }

  const onsubmit = actions.submit('new token', async ({ holder, role }) => {
    const name = holder.trim();
    added = { name, token: (await client.post('/tokens', { name, role })).token };
    await load();
    actions.succeed('new token', `Added ${name}.`);
  });

  /** @param {Token} t */
  const revokeButton = ({ name }) => actions.button(`token ${name}`, 'Revoke', async () => {
    await client.call('DELETE', `/tokens/${encodeURIComponent(name)}`);
    if (added?.name === name) added = null;
    await load();
  }, { subject: name, confirm: 'Really revoke' });

  return () => {
    if (loadedFor !== client.session) {
      [loadedFor, added] = [client.session, null];
      load();
    }
    return card('Tokens', { about: 'An author reads every tournament and manages their own. A worker plays under its token’s name. Revoking drops a token’s connections at once.' },
      tokens.length > 0 && table(tokens, [['Name', (t) => t.name], ['Role', (t) => t.role], ['Added', (t) => t.added.slice(0, 10), 'wide'], ['Access', revokeButton, 'number']],
        (t) => actions.isRefused(`token ${t.name}`) && actions.outcome(`token ${t.name}`, { lead: 'Not revoked.' })),
      added && h('div.added', { 'data-key': 'added' }, copyField(`The token of ${added.name}. Copy it now, as it is not shown again.`, added.token, 'added-token')),
      h('form.fields', { id: 'new-token', onsubmit },
        h('label.grow', {}, 'Name', h('input', { name: 'holder', required: true, maxlength: 40, autocomplete: 'off' })),
        h('label', {}, 'Role', h('select', { name: 'role' }, ['author', 'worker', 'admin'].map((role) => h('option', { value: role }, role)))),
        h('button', { type: 'submit' }, 'Add a token')),
      actions.outcome('new token', { lead: 'Not added.' }),
      h('div', { role: 'alert' }, loadFailure && notice('error', 'The tokens cannot be listed.', sentence(loadFailure))));
  };
}
