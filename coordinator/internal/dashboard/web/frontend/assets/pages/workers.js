import { h } from '../dom.js';
import { capital, count, span, when } from '../format.js';
import { card, empty, pager, pending, pill, table, tiles } from '../parts.js';
import { withQuery } from '../paths.js';
/** @import { Page, View } from '../app.js' */
/** @import { FleetMember, Overview, Paged } from '../types.js' */

/** @param {FleetMember} w */
const engines = (w) => [w.trust ? 'Any command' : 'Built-ins and WebAssembly', ...w.engines].join(', ');

/** @param {FleetMember[]} workers */
function errors(workers) {
  const all = workers.flatMap((w) => w.errors.map((error) => ({ ...error, worker: w.name }))).sort((a, b) => b.at.localeCompare(a.at));
  return card('Errors', { about: 'The latest of each worker on this page.' }, !all.length ? empty('No errors') : h('ul.incidents', {}, all.map((e) =>
    h('li', {}, h('p', {}, capital(e.text)), h('p.quiet', {}, h('bdi', {}, e.worker), ' · ', h('bdi', {}, e.tournament), ' · ', when(e.at))))));
}

/**
 * @param {View} view
 * @param {Paged<FleetMember>} page
 */
const fleet = (view, page) => card('Fleet', { about: 'Speed is against a reference machine, where a worker has measured it.' },
  table(page.items, [
    ['Worker', (w) => [h('b', {}, h('bdi', {}, w.name)), h('div.quiet', {}, engines(w))], 'name'],
    ['State', (w) => pill(w.state)],
    ['Busy slots', (w) => `${count(w.busy)} of ${count(w.slots)}`, 'number'],
    ['Speed', (w) => (w.speed ? `${count(w.speed, 2)}×` : '–'), 'number'],
    ['Games', (w) => count(w.games), 'number wide'],
    ['Errors', (w) => count(w.errors.length), 'number wide'],
    ['Last seen', (w) => h('span', { title: when(w.last_seen) }, w.seconds_since_seen < 3 ? 'now' : `${span(w.seconds_since_seen)} ago`), 'number'],
    ['Version', (w) => h('span.clip', { title: w.version }, w.version), 'wide'],
  ]), pager(view, 'from', page));

/**
 * @param {View} view
 * @returns {Page}
 */
export const workersPage = (view) => ({
  render() {
    view.title('Workers');
    const path = withQuery('/workers', { offset: view.offset('from') });
    /** @type {[Paged<FleetMember>?, Overview?]} */
    const [page, o] = [view.use(path), view.use('/overview')];
    return [
      h('h1', {}, 'Workers'),
      o && tiles([['Connected', count(o.workers)], ['Slots', count(o.slots)], ['Busy', o.slots ? `${count((100 * o.busy) / o.slots)}%` : '–']]),
      !page ? pending(view, path) : page.total > 0 ? [fleet(view, page), errors(page.items)] : h('section.card', {}, empty('No worker is connected',
        h('p', {}, 'Workers play a coordinator’s games. For one on this machine, with the default --listen and --data, start a worker with:'),
        h('pre', {}, 'outflank worker --nats 127.0.0.1 --token-file outflank-data/worker.token'))),
    ];
  },
});
