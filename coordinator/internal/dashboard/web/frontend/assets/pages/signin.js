// The form that asks for a token, and the button that forgets it.
import { h } from '../dom.js';
import { card, hiddenHeading, notice } from '../components.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */

const wording = {
  read: { title: 'This dashboard is private', label: 'Token', about: 'Ask whoever runs it for the token, or use your own.' },
  admin: { title: 'Sign in', label: 'Admin token, or your own', about: 'Use your named token, or admin.token from the data directory. This tab keeps it until it is closed.' },
};

/**
 * @param {View} view
 * @param {Client} client
 * @param {'read' | 'admin'} role what the token has to allow
 */
export function signInForm({ actions }, client, role) {
  const place = `sign in ${role}`;
  const onsubmit = actions.submit(place, async ({ token }) => {
    await client.signIn(token.trim());
    if (!client.session[role] && !client.session.author) throw new Error('that is not the token');
  });
  const { title, label, about } = wording[role];
  return card(title, { about, class: 'narrow' },
    h('form.fields', { onsubmit },
      h('label.grow', {}, label, h('input', { name: 'token', type: 'password', required: true, autocomplete: 'off' })),
      h('button.primary', { type: 'submit' }, 'Sign in')),
    actions.outcome(place, { lead: 'Not signed in.' }),
    client.tokenRefused && h('div', { role: 'alert' }, notice('warning', 'Your token no longer works.', 'It has been revoked or replaced. Sign in again to go on.')));
}

/**
 * @param {View} view
 * @param {Client} client
 */
export const signOutButton = ({ actions }, client) => [
  actions.button('sign out', client.session.name ? `Sign out ${client.session.name}` : 'Sign out', () => client.signOut()),
  actions.outcome('sign out', { lead: 'Not signed out.' }),
];

/**
 * Stands in for any page of a private dashboard, until a token lets this tab read.
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export const lockedPage = (view, client) => ({
  render() {
    view.title('Sign in');
    return [hiddenHeading('Sign in'), signInForm(view, client, 'read')];
  },
});
