// Claims: members' reports of games that were played elsewhere.
import { h } from '../dom.js';
import { dateTime } from '../format.js';
import { card, notice, sentence } from '../components.js';
import { withQuery } from '../paths.js';
import { select } from './forms.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Paged } from '../types.js' */
/** @import { Claim } from './types.js' */

/** @typedef {[text: string, verb: string, body?: object]} ClaimButton posts to the claim's route that ends in verb */

/**
 * @param {View} view
 * @param {Client} client
 * @param {Claim} claim
 * @param {(ClaimButton | false)[]} buttons
 */
export function claimItem({ actions }, client, claim, buttons) {
  const [place, subject] = [`claim ${claim.id}`, `(the report of ${claim.by} against ${claim.against})`];
  return h('li', { 'data-key': claim.id },
    h('p', {}, h('b', {}, h('bdi', {}, claim.by)), ` reports ${{ won: 'beating', drawn: 'a draw with', lost: 'losing to' }[claim.result]} `, h('b', {}, h('bdi', {}, claim.against)), '.'),
    h('p.quiet', {}, dateTime(claim.at), claim.disputed ? ' · disputed, for the admin to settle' : ' · it counts once it is confirmed'),
    claim.similar && h('p.quiet', {}, h('b', {}, 'It has the result of their last game, so check that it is another.')),
    h('div.fields', {}, buttons.filter((button) => button !== false).map(([text, verb, body]) =>
      actions.button(place, text, () => client.post(`/ladder/claims/${claim.id}/${verb}`, body), { subject, class: verb === 'confirm' && 'primary' }))),
    actions.outcome(place));
}

/**
 * Draws the form for reporting a game, and the member's open claims.
 * @param {View} view
 * @param {Client} client
 * @param {string} name the member's
 */
export function reportCard(view, client, name) {
  const { actions } = view;
  /**
   * @param {object} report
   * @param {HTMLFormElement} form
   */
  async function send(report, form) {
    try {
      const { counted } = await client.post('/ladder/claims', { if_new: true, ...report });
      if (counted) actions.succeed('report', 'Your opponent reported the same, so the game counts now.');
      else actions.succeed('reported', 'Reported.');
      form.reset();
    } catch (error) {
      const { cause, message } = /** @type {Error} */ (error);
      if (cause !== 'same-game') throw error;
      actions.show('report', () => notice('warning', 'Not reported.', sentence(message),
        actions.button('report', 'It was another game', () => send({ ...report, if_new: false }, form))));
    }
  }
  /** @type {Paged<Claim> | undefined} */
  const open = view.watch(withQuery('/ladder/claims', { player: name }));
  return card('Report a game', { about: ['Games in ladder ', view.link('/rooms', 'rooms'), ' report themselves; this is for one played elsewhere.'], class: 'reports' },
    h('form.fields', { onsubmit: actions.submit('report', send, { keep: true }) },
      h('label.grow', {}, 'Opponent', h('input', { name: 'opponent', required: true, maxlength: 48, autocapitalize: 'off' })),
      select('Result', 'result', [['won', 'I won'], ['lost', 'I lost'], ['drawn', 'A draw']]),
      h('button', { type: 'submit' }, 'Report')),
    actions.outcome('report', { lead: 'Not reported.' }),
    actions.outcome('reported', { facts: open?.items }),
    h('ul.incidents', {}, open?.items.map((claim) => claimItem(view, client, claim,
      claim.by === name ? [['Take it back', 'dispute']] : [['Confirm', 'confirm'], !claim.disputed && ['Dispute', 'dispute']]))));
}
