import { h } from '../dom.js';
import { capital } from '../format.js';
import { card, notice } from '../parts.js';
/** @import { Client } from '../client.js' */

const wording = {
  read: { title: 'This dashboard is private', label: 'Token', about: 'Ask whoever runs it for the token.' },
  admin: { title: 'Sign in', label: 'Admin token', about: 'It is in admin.token in the data directory. This tab keeps it until it is closed.' },
};

/**
 * Gives a function that draws the form.
 * @param {Client} client
 * @param {'read' | 'admin'} right that the token has to give
 */
export function signInForm(client, right) {
  let failure = '';
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const token = String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('token')).trim();
    failure = await client.signIn(token).then(() => (client.session[right] ? '' : 'That is not the token.'), (error) => `${capital(error.message)}.`);
    client.onchange();
  }
  const { title, label, about } = wording[right];
  return () => card(title, { about, class: 'narrow' },
    h('form.fields', { onsubmit },
      h('label.grow', {}, label, h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off' })),
      h('button.primary', { type: 'submit' }, 'Sign in')),
    h('div', { role: 'alert' }, failure && notice('error', 'Not signed in.', failure)));
}
