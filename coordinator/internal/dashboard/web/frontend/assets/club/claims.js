// Cards for members' accounts, and for claims: reports of games that were played elsewhere.
import { h } from '../dom.js';
import { dateTime } from '../format.js';
import { card, emptyState, pager } from '../components.js';
import { withQuery } from '../paths.js';
import { formPoster, select, formHandler } from './forms.js';
import { member, setMember } from './identity.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Child } from '../dom.js' */
/** @import { Paged } from '../types.js' */
/** @import { Claim } from './types.js' */

/**
 * @param {Claim} claim
 * @param {Child} buttons
 */
const claimItem = (claim, buttons) => h('li', { 'data-key': claim.id },
  h('p', {}, h('b', {}, h('bdi', {}, claim.by)), ` reports ${{ won: 'beating', drawn: 'a draw with', lost: 'losing to' }[claim.result]} `, h('b', {}, h('bdi', {}, claim.against)), '.'),
  h('p.quiet', {}, dateTime(claim.at), claim.disputed ? ' · disputed, for the admin to settle' : ' · not confirmed yet'),
  h('div.fields', {}, buttons));

/** @param {string} autocomplete */
const credentials = (autocomplete) => [
  h('label.grow', {}, 'Name', h('input', { name: 'name', required: true, maxlength: 24, autocomplete: 'username', autocapitalize: 'off' })),
  h('label.grow', {}, 'Password', h('input', { name: 'password', type: 'password', required: true, autocomplete })),
];

/**
 * Returns a function that draws the sign-in card, or for a signed-in member the card for reporting a game.
 * @param {View} view
 * @param {Client} client
 */
export function memberCard(view, client) {
  const { post, statusLine } = formPoster(view, client);
  const signIn = formHandler(async ({ name, password, route }) => {
    const pass = await post(route, { name, password });
    if (pass) setMember(pass);
    view.redraw();
  });
  const report = formHandler(async ({ opponent, result }, form) => {
    const reply = await post('/ladder/claims', { opponent, result }, 'Reported. It counts once they confirm it.');
    if (reply) form.reset();
  });
  const answerButton = (/** @type {Claim} */ claim, /** @type {string} */ verb, /** @type {string} */ text) =>
    h('button', { type: 'button', class: verb === 'confirm' && 'primary', onclick: () => post(`/ladder/claims/${claim.id}/${verb}`) }, text);
  return () => {
    const name = member()?.name;
    if (!name) {
      return card('Join the ladder', { about: 'A password has at least 8 characters.' },
        h('form.fields', { onsubmit: signIn }, credentials('current-password'),
          h('div.fields', {},
            h('button.primary', { type: 'submit', name: 'route', value: '/members/sign-in' }, 'Sign in'),
            h('button', { type: 'submit', name: 'route', value: '/members' }, 'Sign up'))),
        statusLine());
    }
    /** @type {Paged<Claim> | undefined} */
    const open = view.watch(withQuery('/ladder/claims', { player: name }));
    const signOut = h('button.plain', { type: 'button', onclick: () => { setMember(null); view.redraw(); } }, 'Sign out');
    return card('Report a game', { about: ['You are ', h('bdi', {}, name), '. ', signOut, '. Games in ladder ', view.link('/rooms', 'rooms'), ' report themselves; this is for one played elsewhere.'] },
      h('form.fields', { onsubmit: report },
        h('label.grow', {}, 'Opponent', h('input', { name: 'opponent', required: true, maxlength: 24, autocapitalize: 'off' })),
        select('Result', 'result', [['won', 'I won'], ['lost', 'I lost'], ['drawn', 'A draw']]),
        h('button', { type: 'submit' }, 'Report')),
      statusLine(),
      h('ul.incidents.part', {}, open?.items.map((claim) => claimItem(claim, claim.by === name ? answerButton(claim, 'dispute', 'Take it back')
        : [answerButton(claim, 'confirm', 'Confirm'), !claim.disputed && answerButton(claim, 'dispute', 'Dispute')]))));
  };
}

/**
 * Returns a function that draws the Admin page's cards for settling claims and resetting passwords.
 * @param {View} view
 * @param {Client} client
 */
export function clubAdmin(view, client) {
  const [rulings, passwords] = [formPoster(view, client), formPoster(view, client)];
  const reset = formHandler(async ({ name, password }, form) => {
    const reply = await passwords.post('/members/password', { name, password }, 'Changed.');
    if (reply) form.reset();
  });
  const rulingButtons = (/** @type {Claim} */ claim) => [['won', `${claim.by} won`], ['lost', `${claim.against} won`], ['drawn', 'A draw'], ['void', 'No game']]
    .map(([result, text]) => h('button', { type: 'button', onclick: () => rulings.post(`/ladder/claims/${claim.id}/settle`, { result }) }, text));
  return () => {
    /** @type {Paged<Claim> | undefined} */
    const open = view.watch(withQuery('/ladder/claims', { offset: view.offset('claim') }));
    return [
      card('Reported games', { about: 'Settle those that are disputed, or that nobody answers.' }, rulings.statusLine(), open && (!open.total ? emptyState('None is open') : [
        h('ul.incidents', {}, open.items.toSorted((a, b) => Number(b.disputed ?? 0) - Number(a.disputed ?? 0)).map((claim) => claimItem(claim, rulingButtons(claim)))),
        pager(view, 'claim', open),
      ])),
      card('A member’s password', { about: 'A new one also signs them out everywhere.' },
        h('form.fields', { onsubmit: reset }, credentials('new-password'), h('button', { type: 'submit' }, 'Change')), passwords.statusLine()),
    ];
  };
}
