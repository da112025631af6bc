// The start page: totals, and the tournaments by phase.
import { contestsCard } from '../contests/list.js';
import { h } from '../dom.js';
import { count, counted, formatName, rate, signed, signedRange } from '../format.js';
import { card, emptyState, firstLine, pager, placeholder, progress, statePill, statTiles } from '../components.js';
import { latestRunPath, runPath, withQuery } from '../paths.js';
/** @import { Page, View } from '../app.js' */
/** @import { Overview, Paged, Tournament } from '../types.js' */

/** @param {Tournament} t */
function testStatus({ sprt, screen, phase }) {
  if (screen?.pairs) {
    const lead = `${signed(screen.discs, 1)} discs (${signedRange(screen.low, screen.high)})`;
    return phase === 'finished' ? `forecast: ${screen.verdict}, ${lead}${screen.forfeits_could_decide ? ', but forfeits could have decided it' : ''}` : `forecast so far: ${lead}`;
  }
  if (!sprt) return '';
  return sprt.verdict === 'undecided' ? `${phase === 'finished' ? 'undecided at ' : ''}LLR ${signed(sprt.llr, 2)} (${signed(sprt.lower, 2)} to ${signed(sprt.upper, 2)})` : `${sprt.verdict.toUpperCase()} accepted${sprt.forfeits_could_decide ? ', but forfeits could have decided it' : ''}`;
}

/**
 * @param {View} view
 * @param {Tournament} t
 */
function tournamentRow(view, t) {
  const facts = [formatName(t.format), t.engines && counted(t.engines, 'engine'), t.run > 1 && `run ${t.run}`, t.author && `by ${t.author}`, t.priority > 1 && `priority ${t.priority}`, testStatus(t)];
  const leader = t.phase === 'finished' && t.leader && h('p', {}, t.state === 'finished' ? 'Won by ' : 'Led by ', h('b', {}, h('bdi', {}, t.leader)));
  return h('li', { 'data-key': t.name },
    h('div', {}, h('h3', {}, view.link(latestRunPath(t), t.name), statePill(t)), h('p.quiet', {}, facts.filter(Boolean).join(' · '), t.next && [' · followed by ', view.link(runPath(t.next), t.next)]),
      t.note && h('p.quiet', {}, h('bdi', {}, t.note))),
    h('div', {}, leader, t.format && progress(t)), // a tournament that cannot be read has no format, and no count of its games
    t.reason && h('p.reason', {}, firstLine(t.reason)),
    t.warnings?.[0] && h('p.reason', {}, h('b', {}, 'Warning. '), firstLine(t.warnings[0])));
}

/**
 * @param {View} view
 * @param {string} phase
 * @param {string} title
 */
function section(view, phase, title) {
  /** @type {Paged<Tournament> | undefined} */
  const page = view.watch(withQuery('/tournaments', { phase, offset: view.offset(phase), limit: 20 }), phase);
  return page && page.total > 0 && card(title, {}, h('ul.runs', {}, page.items.map((t) => tournamentRow(view, t))), pager(view, phase, page));
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const overviewPage = (view) => ({
  render() {
    view.title('Tournaments');
    /** @type {Overview | undefined} */
    const o = view.watch('/overview');
    const sections = [section(view, 'running', 'Running'), section(view, 'queued', 'Queued and paused'), section(view, 'finished', 'Finished')];
    const contests = contestsCard(view);
    return [
      h('h1', {}, 'Tournaments'),
      !o ? placeholder(view, '/overview') : [
        statTiles([
          ['Running', count(o.running), `${count(o.queued)} queued, ${count(o.finished)} finished`],
          ['Games a second', rate(o.games_per_second), `${counted(o.games, 'game')} stored`],
          ['Workers', count(o.workers), view.link('/workers', 'See the fleet')],
          ['Busy slots', `${count(o.busy)} of ${count(o.slots)}`, view.link('/live', 'Watch them play')],
        ]),
        contests,
        o.running + o.queued + o.finished === 0 && !contests && h('section.card', {}, emptyState('No tournaments yet',
          h('p', {}, 'Paste a config into the ', view.link('/admin', 'admin page'), ', or send one with ', h('code', {}, 'outflank submit'), '.'))),
        sections,
      ],
    ];
  },
});
