import { h } from '../dom.js';
import { capital, count, counted, formatName, rate, signed } from '../format.js';
import { card, empty, pager, pending, progress, statePill, tiles } from '../parts.js';
import { latestPath, withQuery } from '../paths.js';
/** @import { Page, View } from '../app.js' */
/** @import { Overview, Paged, Tournament } from '../types.js' */

/** @param {Tournament} t */
function testSoFar({ sprt, phase }) {
  if (!sprt) return '';
  return sprt.verdict === 'undecided' ? `${phase === 'finished' ? 'undecided at ' : ''}LLR ${signed(sprt.llr, 2)} (${signed(sprt.lower, 2)} to ${signed(sprt.upper, 2)})` : `${sprt.verdict.toUpperCase()} accepted`;
}

/**
 * @param {View} view
 * @param {Tournament} t
 */
function line(view, t) {
  const facts = [formatName(t.format), t.engines && counted(t.engines, 'engine'), t.run > 1 && `run ${t.run}`, t.priority > 1 && `priority ${t.priority}`, testSoFar(t)];
  const leader = t.phase === 'finished' && t.leader && h('p', {}, t.state === 'finished' ? 'Won by ' : 'Led by ', h('b', {}, h('bdi', {}, t.leader)));
  return h('li', { 'data-key': t.name },
    h('div', {}, h('h3', {}, view.link(latestPath(t), t.name), statePill(t)), h('p.quiet', {}, facts.filter(Boolean).join(' · '))),
    h('div', {}, leader, progress(t)),
    t.reason && h('p.reason', {}, capital(t.reason)));
}

/**
 * @param {View} view
 * @param {string} phase
 * @param {string} title
 */
function section(view, phase, title) {
  /** @type {Paged<Tournament> | undefined} */
  const page = view.use(withQuery('/tournaments', { phase, offset: view.offset(phase), limit: 20 }), phase);
  return page && page.total > 0 && card(title, {}, h('ul.runs', {}, page.items.map((t) => line(view, t))), pager(view, phase, page));
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const overviewPage = (view) => ({
  render() {
    view.title('Tournaments');
    /** @type {Overview | undefined} */
    const o = view.use('/overview');
    const sections = [section(view, 'running', 'Running'), section(view, 'queued', 'Queued and paused'), section(view, 'finished', 'Finished')];
    return [
      h('h1', {}, 'Tournaments'),
      !o ? pending(view, '/overview') : [
        tiles([
          ['Running', count(o.running), `${count(o.queued)} queued, ${count(o.finished)} finished`],
          ['Games a second', rate(o.games_per_second), `${counted(o.games, 'game')} stored`],
          ['Workers', count(o.workers), view.link('/workers', 'See the fleet')],
          ['Busy slots', `${count(o.busy)} of ${count(o.slots)}`, view.link('/live', 'Watch them play')],
        ]),
        o.running + o.queued + o.finished === 0 && h('section.card', {}, empty('No tournaments yet',
          h('p', {}, 'Paste a config into the ', view.link('/admin', 'admin page'), ', or send one with ', h('code', {}, 'outflank submit'), '.'))),
        sections,
      ],
    ];
  },
});
