// A run's Results tab. The format decides which cards it has.
import { h } from '../dom.js';
import { comparesTwo, count, counted, dateTime } from '../format.js';
import { card, commitLine, emptyState, firstLine, laterLines, notice, placeholder, table } from '../components.js';
import { enginePath, runPath, withQuery } from '../paths.js';
import { anchorOf } from './anchor.js';
import { match } from './match.js';
import { bracket, rounds, rungs } from './rounds.js';
import { withRunHeader } from './run-header.js';
import { crosstable, modelUsage, standings } from './standings.js';
import { checkpoints, ratingsOverTime, tune } from './trends.js';
/** @import { Page, View } from '../app.js' */
/** @import { Report, Standing, Summary } from '../types.js' */

// More of a config's warnings than this are folded away, so that they do not bury the results.
const configWarningsShown = 3;

/** @param {Summary} s */
function configWarnings(s) {
  const all = (s.config_warnings ?? []).map((warning) => notice('warning', 'Config warning.', firstLine(warning)));
  return all.length <= configWarningsShown ? all
    : h('details.evidence', {}, h('summary', {}, `The config has ${counted(all.length, 'warning')}`), all);
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Report} r
 */
function notices(view, s, r) {
  const withOutput = s.with_output ?? [];
  const outputLink = (/** @type {string} */ name) => [' ', view.link(enginePath(view.params[0], name), withOutput.includes(name) ? `All the output of ${name}` : `More about ${name}`), '.'];
  const failed = r.state === 'failed';
  return h('div.notices', { 'data-key': 'notices' },
    r.reason && [
      notice(failed ? 'error' : 'info', failed ? 'It failed.' : '', firstLine(r.reason), failed && withOutput.filter((name) => !s.withdrawn?.includes(name)).map(outputLink)),
      laterLines(r.reason),
    ],
    r.withdrawn.map((w) => [notice('error', 'Withdrawn.', firstLine(w.reason), ' Its games do not count.', outputLink(w.name)), laterLines(w.reason)]),
    r.warnings.map((warning) => [notice('warning', 'Warning.', firstLine(warning)), laterLines(warning)]),
    configWarnings(s));
}

/**
 * Draws the engines that came from git, in the order of the config.
 * @param {Summary} s
 * @param {Standing[]} all
 */
function commits(s, all) {
  const built = all.flatMap(({ name, commit }) => (commit ? [{ name, commit }] : [])).sort((a, b) => s.names.indexOf(a.name) - s.names.indexOf(b.name));
  return built.length > 0 && card('Commits', {}, table(built, [
    ['Engine', (e) => h('bdi', {}, e.name), 'name'], ['Commit', (e) => commitLine(e.commit)], ['Date', (e) => dateTime(e.commit.date), 'number wide'],
  ]));
}

/** @param {Summary} s */
function noResults(s) {
  if (s.waiting_games) return emptyState('No games count yet', 'Its pairs are counted in order, and the first has not ended.');
  return emptyState('No games yet', s.phase === 'finished' ? 'It ended before any game was stored.' : 'Results appear here as soon as the first pair of games ends.');
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Report} r
 * @param {Standing[]} all
 */
function results(view, s, r, all) {
  if (r.tune) return tune(r.tune, Boolean(r.then));
  const share = r.distinct_games === r.games ? 'All' : `${r.distinct_games_estimated ? 'About ' : ''}${count(r.distinct_games)} of the`;
  const distinct = `${share} ${counted(r.games, 'game')} are distinct.`;
  if (comparesTwo(r)) return [match(view, s, r), standings(view, all, { footnote: distinct }), modelUsage(view, all)];
  return [
    r.format === 'knockout' && bracket(view, s, r),
    r.format === 'ladder' && h('div.pair', { 'data-key': 'ladder' }, rungs(view, s, all), rounds(view, s)),
    standings(view, all, { footnote: distinct }),
    modelUsage(view, all),
    checkpoints(all),
    r.format === 'swiss' && rounds(view, s),
    h('div.pair', { 'data-key': 'plots', class: all.length > 12 && 'stacked' }, crosstable(view), ratingsOverTime(view, s)),
  ];
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const tournamentPage = (view) => ({
  render: () => withRunHeader(view, 'results', (s) => {
    const path = withQuery(runPath(view.params[0]), { brief: comparesTwo(s) ? '' : 'true', anchor: anchorOf(view, s) });
    /** @type {Report | undefined} */
    const r = view.watch(path);
    if (!r) return placeholder(view, path);
    const built = commits(s, r.standings ?? []);
    const body = r.games > 0 ? results(view, s, r, r.standings ?? []) : h('section.card', {}, noResults(s));
    return [notices(view, s, r), s.engines === 2 ? [built, body] : [body, built]];
  }),
});
