// What stands above each page of a run.
import { h } from '../dom.js';
import { counted, formatName, gamesSoFar } from '../format.js';
import { notice, pending, progress, statePill, unseenHeading } from '../parts.js';
import { gamesPath, latestPath, pinned, runPath, withQuery } from '../paths.js';
import { tabs } from '../shell.js';
import { anchorMenu, anchorOf } from './anchor.js';
/** @import { View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Summary } from '../types.js' */

/** @param {View} view */
function downloads(view) {
  const rated = { anchor: anchorOf(view) };
  const files = [
    [withQuery('report.html', rated), 'Report to send round (HTML)'], [withQuery('standings.csv', rated), 'Standings (CSV)'], ['config.yaml', 'Config (YAML)'],
    ['export', 'Games (JSON Lines)'], ['export?format=csv', 'Games (CSV)'], ['export?format=pgn', 'Games (PGN)'], ['export?format=ggf', 'Games (GGF)'],
  ];
  return view.live && h('details.menu', {}, h('summary.button', {}, 'Download'),
    h('ul', {}, files.map(([file, text]) => h('li', {}, h('a', { href: `/api/v1${runPath(view.params[0])}/${file}`, download: true }, text)))));
}

/**
 * @param {View} view
 * @param {Summary} s
 */
function otherRuns(view, s) {
  const link = (/** @type {number} */ run, /** @type {string} */ text) => [' · ', view.link(runPath(pinned({ name: s.name, run })), text)];
  return s.runs > 1 && [` · run ${s.run} of ${s.runs}`, view.live && [s.run > 1 && link(s.run - 1, 'earlier'), s.run < s.runs && link(s.run + 1, 'later')]];
}

/**
 * Draws a run's heading above the body that it gets from its summary.
 * @param {View} view
 * @param {'results' | 'games' | 'game' | 'engine'} tab the last two have only a trail back
 * @param {(summary: Summary) => Child} body
 */
export function withRun(view, tab, body) {
  const run = view.params[0];
  const path = `${runPath(run)}/summary`;
  /** @type {Summary | undefined} */
  const s = view.use(path);
  if (!s) {
    view.title(run);
    return [unseenHeading(run), pending(view, path)];
  }
  if (tab === 'game' || tab === 'engine') {
    return [h('p.crumbs', {}, view.link(runPath(run), s.name), ' / ', tab === 'game' ? view.link(gamesPath(run), 'Games') : 'Engine'), body(s)];
  }
  const over = s.phase === 'finished';
  view.title(...(tab === 'games' ? ['Games', s.name] : [s.name]));
  return [
    h('div', {},
      h('h1.titled', {}, h('bdi', {}, s.name), statePill(s)),
      h('p.quiet', {}, `${formatName(s.format)} · ${s.rules} · ${counted(s.engines, 'engine')}`, over && ` · ${gamesSoFar(s)}`, otherRuns(view, s))),
    !over && progress(s),
    h('div.toolbar', {}, tabs(view, [[runPath(run), 'Results', tab === 'results'], [gamesPath(run), 'Games', tab === 'games']], 'Tournament'),
      tab === 'results' && anchorMenu(view, s), downloads(view)),
    h('div.notices', {}, view.live && s.run < s.runs && notice('info', 'This is an earlier run.', view.link(latestPath({ name: s.name, run: s.runs }), 'See the latest'), '.')),
    body(s),
  ];
}
