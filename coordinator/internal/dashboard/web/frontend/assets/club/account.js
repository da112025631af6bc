// The cards for signing up and in, and for a signed-in member's own account.
import { h } from '../dom.js';
import { count } from '../format.js';
import { card } from '../components.js';
import { withQuery } from '../paths.js';
import { setMember } from './identity.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Rung } from './types.js' */

/**
 * @param {string} label
 * @param {string} name
 * @param {'current-password' | 'new-password'} autocomplete
 */
export const passwordField = (label, name, autocomplete) => h('label.grow', {}, label, h('input', { name, type: 'password', required: true, autocomplete }));

/**
 * @param {View} view
 * @param {string} player
 */
export const playerLink = (view, player) => view.link(withQuery('/ladder/player', { player }), player);

/**
 * Signing up and signing in have a form each, so that Enter does what its form says.
 * @param {View} view
 * @param {Client} client
 */
export function joinCard({ actions }, client) {
  const form = (/** @type {string} */ route, /** @type {Parameters<typeof passwordField>[2]} */ autocomplete, /** @type {Element} */ button) => [
    h('form.fields', { onsubmit: actions.submit(route, async (account) => setMember(await client.post(route, account))) },
      h('label.grow', {}, 'Name', h('input', { name: 'name', required: true, maxlength: 48, autocomplete: 'username', autocapitalize: 'off' })),
      passwordField('Password', 'password', autocomplete),
      button),
    actions.outcome(route),
  ];
  return card('Join the ladder', { about: 'Choose a name, and a password of at least 8 characters.', class: 'join' },
    form('/members', 'new-password', h('button.primary', { type: 'submit' }, 'Sign up')),
    h('h3.section', {}, 'Already a member?'),
    form('/members/sign-in', 'current-password', h('button', { type: 'submit' }, 'Sign in')),
    actions.outcome('report', { lead: 'Not reported.' }));
}

/**
 * @param {View} view
 * @param {Client} client
 * @param {string} name
 * @param {Rung} [own] the member's row, once it has loaded
 */
export function accountCard(view, client, name, own) {
  const { actions } = view;
  const changePassword = actions.submit('password', async (fields) => {
    setMember(await client.post('/members/me/password', fields));
    actions.succeed('password', 'Changed.', () => 'You are signed out everywhere else.');
  });
  const signOut = async () => {
    await client.post('/members/sign-out');
    setMember(null);
  };
  return h('section.card.account', { 'data-key': 'account' },
    h('div.fields.apart', {},
      h('div.grow', {}, h('h2', {}, playerLink(view, name)), h('p.quiet', {}, own ? `You are on rung ${count(own.rung)}, with ${own.elo} Elo.` : 'You are signed in.')),
      actions.button('sign out', 'Sign out', signOut)),
    actions.outcome('sign out', { lead: 'Still signed in.' }),
    h('details', {}, h('summary', {}, 'Change your password'),
      h('form.fields', { onsubmit: changePassword },
        passwordField('Present password', 'password', 'current-password'), passwordField('New password', 'new_password', 'new-password'), h('button', { type: 'submit' }, 'Change')),
      actions.outcome('password', { lead: 'Not changed.' })));
}
