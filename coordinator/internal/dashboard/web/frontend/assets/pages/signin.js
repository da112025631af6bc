import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { card, notice } from '../components.js';
/** @import { Client } from '../client.js' */

const wording = {
  read: { title: 'This dashboard is private', label: 'Token', about: 'Ask whoever runs it for the token, or use your own.' },
  admin: { title: 'Sign in', label: 'Admin token, or your own', about: 'Use your named token, or admin.token from the data directory. This tab keeps it until it is closed.' },
};

/**
 * Returns a function that draws the form for entering a token.
 * @param {Client} client
 * @param {'read' | 'admin'} role what the token has to allow
 */
export function signInForm(client, role) {
  let failure = '';
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const token = String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('token')).trim();
    failure = await client.signIn(token).then(() => (client.session[role] || client.session.author ? '' : 'That is not the token.'), (error) => `${capitalise(error.message)}.`);
    client.onchange();
  }
  const { title, label, about } = wording[role];
  return () => card(title, { about, class: 'narrow' },
    h('form.fields', { onsubmit },
      h('label.grow', {}, label, h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off' })),
      h('button.primary', { type: 'submit' }, 'Sign in')),
    h('div', { role: 'alert' }, failure && notice('error', 'Not signed in.', failure)));
}
