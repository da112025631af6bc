// The host's list of entrants, with the means to add and remove them, and to change their links and deadlines.
import { h } from '../dom.js';
import { counted } from '../format.js';
import { card, copyFields, emptyState, pageOf, pager, pill, sentence } from '../components.js';
import { zonedTime } from './parts.js';
/** @import { View } from '../app.js' */
/** @import { Contest, HostEntrant } from './types.js' */
/** @typedef {(verb: string, request: object) => Promise<void>} Change posts to one of the host's routes */

/**
 * @param {View} view
 * @param {Change} change
 */
export function invitationCard({ actions }, change) {
  const invite = (/** @type {Blob} */ roster, /** @type {string} */ success) => change('invite', roster).then(() => actions.succeed('invite', success));
  const onsubmit = actions.submit('invite', ({ name }) =>
    invite(new Blob([`name\n"${name.trim().replaceAll('"', '""')}"\n`]), `${name.trim()} is among the entrants, with a link below.`));
  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    const roster = target.files?.[0];
    if (roster) await actions.run('invite', () => invite(roster, `Everyone in ${roster.name} is among the entrants. Their links are below, and under Download.`), roster.name);
    target.value = '';
  }
  return card('Add entrants', { about: 'A roster is a CSV file with a column called name. Those who are in already keep their links.' },
    h('form.fields', { id: 'invite', onsubmit },
      h('label.grow', {}, 'Name', h('input', { name: 'name', required: true, autocomplete: 'off' })),
      h('button.primary', { type: 'submit' }, 'Add'),
      h('label.button', {}, 'Add a roster', h('input.unseen', { type: 'file', onchange }))),
    actions.outcome('invite', { lead: 'Not added.' }));
}

/**
 * Returns a function that draws the list.
 * @param {View} view
 * @param {Change} change
 */
export function entrantsCard(view, change) {
  const [{ actions }, copyField] = [view, copyFields(view)];

  /**
   * @param {Contest} c
   * @param {HostEntrant} e
   */
  function controls(c, e) {
    const place = `entrant ${e.name}`;
    const changeEntrant = (/** @type {string} */ verb, /** @type {string} */ success, more = {}) =>
      change(verb, { entrant: e.name, ...more }).then(() => actions.succeed(place, success));
    const extend = actions.submit(place, ({ deadline }) => changeEntrant('extend', 'The deadline is set.', { deadline: c.time_zone ? deadline : new Date(deadline).toISOString() }));
    return h('div.parts', {},
      e.problem && h('p', {}, sentence(e.problem)),
      copyField('Their private link', new URL(e.link, location.origin).href),
      e.deadline && h('p', {}, `Their own deadline is ${zonedTime(c, e.deadline)}.`),
      ['open', 'closing'].includes(c.state) && h('form.fields', { onsubmit: extend },
        h('label.grow', {}, `A later deadline (${c.time_zone ?? 'your time'})`, h('input', { type: 'datetime-local', name: 'deadline', required: true })),
        h('button', { type: 'submit', 'aria-label': `Set the deadline of ${e.name}` }, 'Set'),
        e.deadline && actions.button(place, 'Take it back', () => changeEntrant('extend', 'They have the contest’s deadline again.', { deadline: '' }))),
      h('div.fields', { 'data-key': 'buttons' },
        actions.button(place, 'Replace the link', () => changeEntrant('replace-link', 'The old link no longer works. Send them the new one.'), { confirm: 'Really replace', subject: `of ${e.name}` }),
        actions.button(place, 'Remove', () => change('remove', { entrant: e.name }), { confirm: 'Really remove', subject: e.name })),
      actions.outcome(place, { lead: 'Not changed.' }));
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
