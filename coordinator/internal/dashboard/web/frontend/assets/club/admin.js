// The Admin page's cards for the club: reported games, members and results.
import { h } from '../dom.js';
import { count, counted } from '../format.js';
import { card, emptyState, pager, placeholder } from '../components.js';
import { withQuery } from '../paths.js';
import { passwordField, playerLink } from './account.js';
import { claimItem } from './claims.js';
import { gamesTable } from './games.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged } from '../types.js' */
/** @import { Claim, ClubGame, Rung } from './types.js' */

/**
 * @param {View} view
 * @param {Client} client
 */
function claimsCard(view, client) {
  const path = withQuery('/ladder/claims', { offset: view.offset('claim') });
  /** @type {Paged<Claim> | undefined} */
  const open = view.watch(path);
  const item = (/** @type {Claim} */ claim) => claimItem(view, client, claim,
    [['won', `${claim.by} won`], ['lost', `${claim.against} won`], ['drawn', 'A draw'], ['void', 'No game']].map(([result, text]) => [text, 'settle', { result }]));
  return card('Reported games', { about: 'Settle those that are disputed, or that nobody answers.', class: 'reports' },
    !open ? placeholder(view, path) : !open.total ? emptyState('None is open') : [
      h('ul.incidents', {}, open.items.toSorted((a, b) => Number(b.disputed ?? 0) - Number(a.disputed ?? 0)).map(item)),
      pager(view, 'claim', open),
    ]);
}

/**
 * @param {View} view
 * @param {Client} client
 * @param {Rung} member
 */
function memberForms(view, client, { name, rung, wins, draws, losses }) {
  const { actions } = view;
  const rename = actions.submit('rename', async (fields) => {
    await client.post('/members/rename', { name, ...fields });
    view.setQuery({ member: fields.new_name.trim() });
    actions.succeed('members', 'Renamed.', () => 'They stay signed in, and use the new name next time.');
  });
  const reset = actions.submit('reset', async (fields) => {
    await client.post('/members/password', { name, ...fields });
    actions.succeed('reset', 'Changed.', () => 'They are signed out everywhere.');
  });
  const remove = async () => {
    await client.post('/members/remove', { name });
    view.setQuery({ member: '', result: '' });
    actions.succeed('members', 'Removed.', () => [h('bdi', {}, name), ' is no longer a member.']);
  };
  return h('div.chosen', { 'data-key': name },
    h('h3.section', {}, playerLink(view, name), ' ', h('span.quiet', {}, `rung ${count(rung)} · ${counted(wins + draws + losses, 'rated game')}`)),
    h('form.fields', { onsubmit: rename },
      h('label.grow', {}, 'New name', h('input', { name: 'new_name', required: true, maxlength: 48, autocomplete: 'off' })), h('button', { type: 'submit' }, 'Rename')),
    actions.outcome('rename', { lead: 'Not renamed.', facts: name }),
    h('form.fields', { onsubmit: reset }, passwordField('New password', 'password', 'new-password'), h('button', { type: 'submit' }, 'Reset')),
    actions.outcome('reset', { lead: 'Not changed.', facts: name }),
    h('div.fields.apart', {},
      h('p.quiet.grow', {}, 'Removing cannot be undone. Their games stay, without their name.'),
      actions.button(`remove ${name}`, 'Remove', remove, { subject: name, confirm: 'Really remove' })),
    actions.outcome(`remove ${name}`, { lead: 'Not removed.' }));
}

/**
 * @param {View} view
 * @param {Client} client
 * @param {Rung} [found]
 */
function membersCard(view, client, found) {
  const { actions } = view;
  /** @type {Paged<Rung> | undefined} */
  const ladder = view.watch('/ladder?limit=500');
  const find = actions.submit('members', async ({ member }) => {
    const player = await client.call('GET', withQuery('/ladder/player', { player: member }));
    if (player.bot) throw new Error('that is a bot');
    view.setQuery({ member: player.name, result: '' });
  });
  return card('Members', { about: 'Rename or remove a member, or give them a new password.', class: 'members' },
    h('form.fields', { onsubmit: find },
      h('label.grow', {}, 'Name', h('input', { name: 'member', required: true, list: 'member-names', autocomplete: 'off', autocapitalize: 'off' })),
      h('button', { type: 'submit' }, 'Find')),
    h('datalist', { id: 'member-names' }, ladder?.items.map((r) => !r.bot && h('option', { value: r.name }))),
    actions.outcome('members'),
    found && memberForms(view, client, found));
}

/**
 * @param {View} view
 * @param {Client} client
 * @param {string} player limits the list to this player's games, unless empty
 */
function resultsCard(view, client, player) {
  const { actions } = view;
  const path = withQuery('/ladder/games', { player, offset: view.offset('result'), limit: 10 });
  /** @type {Paged<ClubGame> | undefined} */
  const page = view.watch(path);
  const controls = (/** @type {ClubGame} */ g) => !g.void && [
    actions.button(`game ${g.id}`, 'Void', () => client.post(`/ladder/games/${g.id}/void`), { subject: `game ${g.number}, of ${g.black} against ${g.white}`, confirm: 'Really void' }),
    actions.outcome(`game ${g.id}`),
  ];
  const showAll = h('button.plain', { type: 'button', onclick: () => view.setQuery({ member: '', result: '' }) }, 'Show everyone’s');
  const about = ['Void a wrong one, and the ladder is worked out again without it. ', player && ['These are the games of ', h('bdi', {}, player), '. ', showAll]];
  return card('Results', { about, class: 'history' },
    !page ? placeholder(view, path) : !page.total ? emptyState('No games yet') : [gamesTable(view, page.items, controls), pager(view, 'result', page)]);
}

/**
 * @param {View} view
 * @param {Client} client
 */
export function clubAdmin(view, client) {
  const path = withQuery('/ladder/player', { player: view.query('member') });
  /** @type {Rung | undefined} */
  const chosen = view.query('member') ? view.watch(path, path) : undefined;
  return [h('div.pair', { 'data-key': 'club' }, claimsCard(view, client), membersCard(view, client, chosen)), resultsCard(view, client, chosen?.name ?? '')];
}
