// The host's list of entrants, with the means to add and remove them, and to change their links and deadlines.
import { formHandler, formPoster } from '../club/forms.js';
import { h } from '../dom.js';
import { counted } from '../format.js';
import { card, confirmButtons, copyFields, emptyState, pageOf, pager, pill, sentence } from '../components.js';
import { zonedTime } from './parts.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Contest, Host, HostEntrant } from './types.js' */

/**
 * Returns act, which posts one of the host's actions, and outcome, which draws how it went if it was pressed at that place.
 * @param {View} view
 * @param {Client} client
 * @param {string} path the host's
 */
export function hostActions(view, client, path) {
  // Each place keeps its own outcome, and each action there has its own guard against a double click.
  /** @type {Map<string, ReturnType<typeof formPoster>>} */
  const posters = new Map();
  /** @type {typeof posters} */
  const lastAt = new Map();
  return {
    /**
     * @param {string} place
     * @param {string} action
     * @param {object} body
     * @param {string} [successText]
     * @returns {Promise<Host | undefined>}
     */
    async act(place, action, body, successText) {
      const key = JSON.stringify([place, action, body, successText]);
      const poster = posters.get(key) ?? formPoster(view, client);
      posters.set(key, poster);
      const reply = await poster.post(`${path}/${action}`, body, successText);
      lastAt.set(place, poster);
      if (reply) client.pollNow();
      return reply;
    },
    outcome: (/** @type {string} */ place) => lastAt.get(place)?.statusLine() ?? h('div', { role: 'status' }),
  };
}

/**
 * Returns a function that draws the card for adding entrants.
 * @param {ReturnType<typeof hostActions>} actions
 */
export function invitationCard({ act, outcome }) {
  const onsubmit = formHandler(async ({ name }, form) => {
    if (await act('invite', 'invite', new Blob([`name\n"${name.trim().replaceAll('"', '""')}"\n`]), `${name.trim()} is among the entrants, with a link below.`)) form.reset();
  });
  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    const roster = target.files?.[0];
    if (roster) await act('invite', 'invite', roster, `Everyone in ${roster.name} is among the entrants. Their links are below, and under Download.`);
    target.value = '';
  }
  return () => card('Add entrants', { about: 'A roster is a CSV file with a column called name. Those who are in already keep their links.' },
    h('form.fields', { id: 'invite', onsubmit },
      h('label.grow', {}, 'Name', h('input', { name: 'name', required: true, autocomplete: 'off' })),
      h('button.primary', { type: 'submit' }, 'Add'),
      h('label.button', {}, 'Add a roster', h('input.unseen', { type: 'file', onchange }))),
    outcome('invite'));
}

/**
 * Returns a function that draws the list.
 * @param {View} view
 * @param {ReturnType<typeof hostActions>} actions
 */
export function entrantsCard(view, { act, outcome }) {
  const [confirm, copyField] = [confirmButtons(view), copyFields(view)];

  /**
   * @param {Contest} c
   * @param {HostEntrant} e
   */
  function controls(c, e) {
    const place = `entrant ${e.name}`;
    const change = (/** @type {string} */ action, /** @type {string} */ successText, more = {}) => act(place, action, { entrant: e.name, ...more }, successText);
    const extend = formHandler(({ deadline }) => change('extend', 'The deadline is set.', { deadline: c.time_zone ? deadline : new Date(deadline).toISOString() }));
    return h('div.parts', {},
      e.problem && h('p', {}, sentence(e.problem)),
      copyField('Their private link', new URL(e.link, location.origin).href),
      e.deadline && h('p', {}, `Their own deadline is ${zonedTime(c, e.deadline)}.`),
      ['open', 'closing'].includes(c.state) && h('form.fields', { onsubmit: extend },
        h('label.grow', {}, `A later deadline (${c.time_zone ?? 'your time'})`, h('input', { type: 'datetime-local', name: 'deadline', required: true })),
        h('button', { type: 'submit', 'aria-label': `Set the deadline of ${e.name}` }, 'Set'),
        e.deadline && h('button', { type: 'button', onclick: () => change('extend', 'They have the contest’s deadline again.', { deadline: '' }) }, 'Take it back')),
      h('div.fields', { 'data-key': 'buttons' },
        confirm(`link ${e.name}`, 'Replace the link', 'Really replace', () => change('replace-link', 'The old link no longer works. Send them the new one.'), `of ${e.name}`),
        confirm(`remove ${e.name}`, 'Remove', 'Really remove', () => change('remove', ''), e.name)),
      outcome(place));
  }

  /**
   * @param {Contest} c
   * @param {HostEntrant} e
   */
  const row = (c, e) => h('li', { 'data-key': e.name }, h('details', {},
    h('summary', {}, h('b', {}, h('bdi', {}, e.name)), ' ', e.in_play > 0 && pill('in play'),
      h('span.quiet', {}, [e.in_play ? `version ${e.in_play} of ${e.versions}` : 'no working entry', c.table !== 'names' && e.alias, e.deadline && 'later deadline'].filter(Boolean).join(' · '))),
    controls(c, e)));

  return (/** @type {Contest} */ c, /** @type {HostEntrant[]} */ all) => {
    const search = view.query('find').trim().toLowerCase();
    const page = pageOf(all.filter((e) => `${e.name}\n${e.alias}`.toLowerCase().includes(search)), view.offset('from'), 25);
    return card('Entrants', { about: all.length > 0 && `${counted(all.length, 'entrant')}. Open one for their link and their deadline.` },
      (all.length > 10 || search) && h('div.fields.filters', { role: 'search' }, h('label', {}, 'Find a name or an alias',
        h('input', { type: 'search', value: view.query('find'), oninput: (event) => view.setQuery({ find: event.target.value, from: '' }) }))),
      page.total ? h('ul.entrants', { 'data-key': 'list' }, page.items.map((e) => row(c, e))) : emptyState(all.length ? 'Nobody has that name' : 'No entrants yet', !all.length && 'Add a name or a roster above.'),
      pager(view, 'from', page));
  };
}
