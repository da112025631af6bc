// The header above each page of a run: its title, progress, tabs and downloads, or only breadcrumbs.
import { h } from '../dom.js';
import { count, counted, formatName, gamesSoFar } from '../format.js';
import { notice, placeholder, progress, statePill, hiddenHeading } from '../components.js';
import { gamesPath, latestRunPath, runName, runPath, withQuery } from '../paths.js';
import { fewestWin } from '../rules.js';
import { tabs } from '../layout.js';
import { anchorMenu, anchorOf, unratedAnchorNotice } from './anchor.js';
import { gameFilter } from './game-filter.js';
/** @import { View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Summary } from '../types.js' */

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Record<string, string>} filter chooses the games
 */
function downloads(view, s, filter) {
  const rated = { anchor: anchorOf(view, s) };
  const games = Object.values(filter).some(Boolean) ? 'Filtered games' : 'Games';
  const files = [
    [withQuery('report.html', rated), 'Report to send round (HTML)'],
    s.format === 'tune' ? ['parameters.csv', 'Parameters (CSV)'] : [withQuery('standings.csv', rated), 'Standings (CSV)'],
    ['config.yaml', 'Config (YAML)'],
    ...[['', 'JSON Lines'], ['csv', 'CSV'], ['pgn', 'PGN'], ['ggf', 'GGF']].map(([format, text]) => [withQuery('export', { format, ...filter }), `${games} (${text})`]),
  ];
  return view.live && h('details.menu', {}, h('summary.button', {}, 'Download'),
    h('ul', {}, files.map(([file, text]) => h('li', {}, h('a', { href: `/api/v1${runPath(view.params[0])}/${file}`, download: true }, text)))));
}

/**
 * @param {View} view
 * @param {Summary} s
 */
function otherRuns(view, s) {
  const link = (/** @type {number} */ run, /** @type {string} */ text) => [' · ', view.link(runPath(runName({ name: s.name, run })), text)];
  return s.runs > 1 && [` · run ${s.run} of ${s.runs}`, view.live && [s.run > 1 && link(s.run - 1, 'earlier'), s.run < s.runs && link(s.run + 1, 'later')]];
}

/** @param {Summary} s */
const rechecks = ({ rechecks: r }) => r && r.games > 0 &&
  h('p.quiet', {}, `${counted(r.games, 'game')} rechecked on another worker, ${r.different_games ? `of which ${count(r.different_games)} differed` : 'with no difference'}`);

/**
 * Says what has come, or will come, of the config's key then.
 * @param {View} view
 * @param {Summary} s
 */
function thenNotice(view, s) {
  if (s.next) return notice('good', 'It passed,', 'so ', view.live ? view.link(runPath(s.next), s.next) : h('bdi', {}, s.next), ' has been started.');
  if (s.next_refusal) return notice('error', 'It passed,', 'but ', h('bdi', {}, s.then), ` could not be started: ${s.next_refusal}.`);
  return s.then && notice('info', '', h('bdi', {}, s.then), ' is played only if this run passes.');
}

/**
 * Watches the run's summary, and draws a placeholder until the summary has loaded.
 * @param {View} view
 * @param {(summary: Summary) => Child} draw
 */
function withSummary(view, draw) {
  const run = view.params[0];
  const path = `${runPath(run)}/summary`;
  /** @type {Summary | undefined} */
  const s = view.watch(path);
  if (s) return draw(s);
  view.title(run);
  return [hiddenHeading(run), placeholder(view, path)];
}

/**
 * Draws a link back to the run above the body of an engine's or a game's page.
 * @param {View} view
 * @param {Child} crumb what follows the link to the run
 * @param {(summary: Summary) => Child} body
 */
export const withBreadcrumbs = (view, crumb, body) => withSummary(view, (s) =>
  [h('p.crumbs', {}, view.link(runPath(view.params[0]), s.name), ' / ', crumb), body(s)]);

/**
 * Draws the run's full header above the body of one of its tabs.
 * @param {View} view
 * @param {'results' | 'games'} tab
 * @param {(summary: Summary) => Child} body
 */
export const withRunHeader = (view, tab, body) => withSummary(view, (s) => {
  const run = view.params[0];
  const over = s.phase === 'finished';
  view.title(...(tab === 'games' ? ['Games', s.name] : [s.name]));
  return [
    h('div', {},
      h('h1.titled', {}, h('bdi', {}, s.name), statePill(s)),
      h('p.quiet', {}, `${formatName(s.format)} · ${s.rules}${fewestWin(s) ? ' (the fewest discs win)' : ''} · ${counted(s.engines, 'engine')}`, over && ` · ${gamesSoFar(s)}`, s.author && [' · by ', h('bdi', {}, s.author)], otherRuns(view, s)),
      rechecks(s),
      s.note && h('p.why', {}, h('bdi', {}, s.note))),
    !over && progress(s),
    h('div.toolbar', {}, tabs(view, [[runPath(run), 'Results', tab === 'results'], [gamesPath(run), 'Games', tab === 'games']], 'Tournament'),
      tab === 'results' && anchorMenu(view, s), downloads(view, s, tab === 'games' ? gameFilter(view) : {})),
    h('div.notices', {},
      view.live && s.run < s.runs && notice('info', 'This is an earlier run.', view.link(latestRunPath({ name: s.name, run: s.runs }), 'See the latest'), '.'),
      tab === 'results' && unratedAnchorNotice(view, s),
      thenNotice(view, s)),
    body(s),
  ];
});
