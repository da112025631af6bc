// The Workers page: each worker's state and latest errors.
import { h } from '../dom.js';
import { count, timeSpan, dateTime } from '../format.js';
import { card, emptyState, firstLine, laterLines, pager, placeholder, pill, table, statTiles } from '../components.js';
import { oneLineName } from '../names.js';
import { withQuery } from '../paths.js';
/** @import { Page, View } from '../app.js' */
/** @import { FleetWorker, Overview, Paged } from '../types.js' */

/** @param {FleetWorker} w */
const engines = (w) => [w.trust ? 'Any command' : 'Built-ins and WebAssembly', ...w.engines].join(', ');

/** @param {FleetWorker} w */
const obstacles = (w) => (w.building ?? w.cannot_play) && [
  w.building?.map((o) => h('p', {}, `It is ${o.reason} for "${o.tournament}".`)),
  w.cannot_play?.map((o) => [h('p', {}, firstLine(`It cannot play "${o.tournament}": ${o.reason}`)), laterLines(o.reason)]),
];

/** @param {FleetWorker[]} workers */
function errorsCard(workers) {
  const all = workers.flatMap((w) => w.errors.map((error) => ({ ...error, worker: w.name }))).sort((a, b) => b.at.localeCompare(a.at));
  return card('Errors', { about: 'The latest of each worker on this page.' }, !all.length ? emptyState('No errors') : h('ul.incidents', {}, all.map((e) =>
    h('li', {}, h('p', {}, firstLine(e.text)), laterLines(e.text), h('p.quiet', {}, h('bdi', {}, e.worker), ' · ', h('bdi', {}, e.tournament), ' · ', dateTime(e.at))))));
}

/**
 * @param {View} view
 * @param {Paged<FleetWorker>} page
 */
const workersCard = (view, page) => card('Fleet', { about: 'Speed is against a reference machine, where a worker has measured it.' },
  table(page.items, [
    ['Worker', (w) => [h('b', {}, h('bdi', {}, w.name)), h('div.quiet', {}, engines(w))], 'name'],
    ['State', (w) => pill(w.state)],
    ['Busy slots', (w) => `${count(w.busy)} of ${count(w.slots)}`, 'number'],
    ['Speed', (w) => (w.speed ? `${count(w.speed, 2)}×` : '–'), 'number wide'],
    ['Games', (w) => count(w.games), 'number wide'],
    ['Errors', (w) => count(w.errors.length), 'number wide'],
    ['Last seen', (w) => h('span', { title: dateTime(w.last_seen) }, w.seconds_since_seen < 3 ? 'now' : `${timeSpan(w.seconds_since_seen)} ago`), 'number'],
    ['Version', (w) => h('span.clip', {}, oneLineName(w.version)), 'wide'],
  ], obstacles), pager(view, 'from', page));

/**
 * @param {View} view
 * @returns {Page}
 */
export const workersPage = (view) => ({
  render() {
    view.title('Workers');
    const path = withQuery('/workers', { offset: view.offset('from') });
    /** @type {[Paged<FleetWorker>?, Overview?]} */
    const [page, o] = [view.watch(path), view.watch('/overview')];
    return [
      h('h1', {}, 'Workers'),
      o && statTiles([['Connected', count(o.workers)], ['Slots', count(o.slots)], ['Busy', o.slots ? `${count((100 * o.busy) / o.slots)}%` : '–']]),
      !page ? placeholder(view, path) : page.total > 0 ? [workersCard(view, page), errorsCard(page.items)] : h('section.card', {}, emptyState('No worker is connected',
        h('p', {}, 'Workers play a coordinator’s games. For one on this machine, with the default --listen and --data, start a worker with:'),
        h('pre', {}, 'outflank worker --nats 127.0.0.1 --token-file outflank-data/worker.token'))),
    ];
  },
});
