// A run's Results tab. The format decides which cards it has.
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { emptyState, notice, placeholder } from '../components.js';
import { runPath, withQuery } from '../paths.js';
import { anchorOf } from './anchor.js';
import { match } from './match.js';
import { bracket, rounds, rungs } from './rounds.js';
import { withRunHeader } from './run-header.js';
import { crosstable, modelUsage, standings } from './standings.js';
import { checkpoints, ratingsOverTime, tune } from './trends.js';
/** @import { Page, View } from '../app.js' */
/** @import { Report, Standing, Summary } from '../types.js' */

/** @param {Report} r */
const notices = (r) => h('div.notices', { 'data-key': 'notices' },
  r.reason && notice(r.state === 'failed' ? 'error' : 'info', r.state === 'failed' ? 'It failed.' : '', capitalise(r.reason), '.'),
  r.withdrawn.map((w) => notice('error', 'Withdrawn.', capitalise(w.reason), '. Its games do not count.')),
  r.warnings.map((warning) => notice('warning', 'Warning.', capitalise(warning), '.')));

/** @param {Summary} s */
function noResults(s) {
  if (s.waiting_games) return emptyState('No games count yet', 'A sequential test counts its pairs in order, and the first has not ended.');
  return emptyState('No games yet', s.phase === 'finished' ? 'It ended before any game was stored.' : 'Results appear here as soon as the first pair of games ends.');
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Report} r
 * @param {Standing[]} table
 */
function results(view, s, r, table) {
  if (r.tune) return tune(r.tune);
  if (r.format === 'match') return [match(view, s, r), standings(view, table), modelUsage(view, table)];
  return [
    r.format === 'knockout' && bracket(view, s, r),
    r.format === 'ladder' && h('div.pair', { 'data-key': 'ladder' }, rungs(view, s, table), rounds(view)),
    standings(view, table),
    modelUsage(view, table),
    checkpoints(table),
    r.format === 'swiss' && rounds(view),
    h('div.pair', { 'data-key': 'plots', class: table.length > 12 && 'stacked' }, crosstable(view), ratingsOverTime(view, s)),
  ];
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const tournamentPage = (view) => ({
  render: () => withRunHeader(view, 'results', (s) => {
    const path = withQuery(runPath(view.params[0]), { brief: s.format === 'match' ? '' : 'true', anchor: anchorOf(view) });
    /** @type {Report | undefined} */
    const r = view.watch(path);
    if (!r) return placeholder(view, path);
    return [notices(r), r.games > 0 ? results(view, s, r, r.standings ?? []) : h('section.card', {}, noResults(s))];
  }),
});
