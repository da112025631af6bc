// Games that were played elsewhere, and members' accounts.
import { h } from '../dom.js';
import { when } from '../format.js';
import { card, empty, pager } from '../parts.js';
import { withQuery } from '../paths.js';
import { asker, select, submitting } from './forms.js';
import { member, setMember } from './me.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Child } from '../dom.js' */
/** @import { Paged } from '../types.js' */
/** @import { Claim } from './types.js' */

/**
 * @param {Claim} claim
 * @param {Child} buttons
 */
const item = (claim, buttons) => h('li', { 'data-key': claim.id },
  h('p', {}, h('b', {}, h('bdi', {}, claim.by)), ` reports ${{ won: 'beating', drawn: 'a draw with', lost: 'losing to' }[claim.result]} `, h('b', {}, h('bdi', {}, claim.against)), '.'),
  h('p.quiet', {}, when(claim.at), claim.disputed ? ' · disputed, for the admin to settle' : ' · not confirmed yet'),
  h('div.fields', {}, buttons));

/** @param {string} autocomplete */
const credentials = (autocomplete) => [
  h('label.grow', {}, 'Name', h('input', { name: 'name', required: true, maxlength: 24, autocomplete: 'username', autocapitalize: 'off' })),
  h('label.grow', {}, 'Password', h('input', { name: 'password', type: 'password', required: true, autocomplete })),
];

/**
 * Gives a function that draws the card for signing in, or for one who has.
 * @param {View} view
 * @param {Client} client
 */
export function memberCard(view, client) {
  const { post, outcome } = asker(view, client);
  const signIn = submitting(async ({ name, password, route }) => {
    const pass = await post(route, { name, password });
    if (pass) setMember(pass);
    view.redraw();
  });
  const report = submitting(async ({ opponent, result }, form) => await post('/ladder/claims', { opponent, result }, 'Reported. It counts once they confirm it.') && form.reset());
  const answer = (/** @type {Claim} */ claim, /** @type {string} */ verb, /** @type {string} */ text) =>
    h('button', { type: 'button', class: verb === 'confirm' && 'primary', onclick: () => post(`/ladder/claims/${claim.id}/${verb}`) }, text);
  return () => {
    const name = member()?.name;
    if (!name) {
      return card('Join the ladder', { about: 'A password has at least 8 characters.' },
        h('form.fields', { onsubmit: signIn }, credentials('current-password'),
          h('div.fields', {},
            h('button.primary', { type: 'submit', name: 'route', value: '/members/sign-in' }, 'Sign in'),
            h('button', { type: 'submit', name: 'route', value: '/members' }, 'Sign up'))),
        outcome());
    }
    /** @type {Paged<Claim> | undefined} */
    const open = view.use(withQuery('/ladder/claims', { player: name }));
    const signOut = h('button.plain', { type: 'button', onclick: () => { setMember(null); view.redraw(); } }, 'Sign out');
    return card('Report a game', { about: ['You are ', h('bdi', {}, name), '. ', signOut, '. Games in ladder ', view.link('/rooms', 'rooms'), ' report themselves; this is for one played elsewhere.'] },
      h('form.fields', { onsubmit: report },
        h('label.grow', {}, 'Opponent', h('input', { name: 'opponent', required: true, maxlength: 24, autocapitalize: 'off' })),
        select('Result', 'result', [['won', 'I won'], ['lost', 'I lost'], ['drawn', 'A draw']]),
        h('button', { type: 'submit' }, 'Report')),
      outcome(),
      h('ul.incidents.part', {}, open?.items.map((claim) => item(claim, claim.by === name ? answer(claim, 'dispute', 'Take it back')
        : [answer(claim, 'confirm', 'Confirm'), !claim.disputed && answer(claim, 'dispute', 'Dispute')]))));
  };
}

/**
 * Gives a function that draws the admin's cards.
 * @param {View} view
 * @param {Client} client
 */
export function clubAdmin(view, client) {
  const [rulings, passwords] = [asker(view, client), asker(view, client)];
  const reset = submitting(async ({ name, password }, form) => await passwords.post('/members/password', { name, password }, 'Changed.') && form.reset());
  const rule = (/** @type {Claim} */ claim) => [['won', `${claim.by} won`], ['lost', `${claim.against} won`], ['drawn', 'A draw'], ['void', 'No game']]
    .map(([result, text]) => h('button', { type: 'button', onclick: () => rulings.post(`/ladder/claims/${claim.id}/settle`, { result }) }, text));
  return () => {
    /** @type {Paged<Claim> | undefined} */
    const open = view.use(withQuery('/ladder/claims', { offset: view.offset('claim') }));
    return [
      card('Reported games', { about: 'Settle those that are disputed, or that nobody answers.' }, rulings.outcome(), open && (!open.total ? empty('None is open') : [
        h('ul.incidents', {}, open.items.toSorted((a, b) => Number(b.disputed ?? 0) - Number(a.disputed ?? 0)).map((claim) => item(claim, rule(claim)))),
        pager(view, 'claim', open),
      ])),
      card('A member’s password', { about: 'A new one also signs them out everywhere.' },
        h('form.fields', { onsubmit: reset }, credentials('new-password'), h('button', { type: 'submit' }, 'Change')), passwords.outcome()),
    ];
  };
}
