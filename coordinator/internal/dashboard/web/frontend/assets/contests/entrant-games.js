// An entrant's games, replays and advice. They are a run's pages, with their data from the entrant's link.
import { h } from '../dom.js';
import { emptyState, placeholder, sentence } from '../components.js';
import { oneLineName } from '../names.js';
import { explanation } from '../pages/explain.js';
import { replayPage } from '../pages/game.js';
import { gamesCard } from '../pages/games.js';
import { withQuery } from '../paths.js';
import { entrantPath, withEntrant, withEntrantHeader } from './entrant-header.js';
/** @import { Page, View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Summary } from '../types.js' */
/** @import { Entrant } from './types.js' */

/**
 * Returns a path under the link, for the stage and the version that the address names.
 * @param {View} view
 * @param {string} rest
 * @param {string | number} [version]
 */
const chosenPath = (view, rest, version = view.query('version')) => withQuery(`${entrantPath(view)}/${rest}`, { stage: view.query('stage'), version });

/**
 * A replay's address names the version, so that it outlasts the next entry.
 * @param {View} view
 * @param {Entrant} e
 */
const replayPaths = (view, e) => (/** @type {string} */ id) =>
  chosenPath(view, `games/${encodeURIComponent(id)}`, view.query('version') || (view.query('stage') ? '' : e.entries?.find((entry) => entry.in_play)?.version));

/**
 * Draws the menu of versions and stages, or nothing if there is only one.
 * @param {View} view
 * @param {Entrant} e
 * @param {string[]} stages
 */
function stageMenu(view, e, stages) {
  const options = [
    ...(e.entries ?? []).filter((entry) => entry.in_play || entry.standing).map((entry) => (entry.in_play
      ? ['/', `Version ${entry.version}, in play`] : [`${entry.version}/`, `Version ${entry.version}`])),
    ...stages.filter((stage) => stage !== 'standings').map((stage) => [`/${stage}`, stage === 'final' ? 'The final' : `For marks, against ${stage.slice(e.contest.name.length + 1).replace(/\.marks$/, '')}`]),
  ];
  /** @param {{target: HTMLSelectElement}} event */
  function onchange({ target }) {
    const [version, stage] = target.value.split(/\/(.*)/);
    view.setQuery({ version, stage, opponent: '', from: '', turning: '' });
  }
  const chosen = `${view.query('version')}/${view.query('stage')}`;
  return options.length > 1 && h('div.fields', {}, h('label', {}, 'Games of',
    h('select', { name: 'stage', value: options.some(([value]) => value === chosen) ? chosen : '/', onchange }, options.map(([value, text]) => h('option', { value }, text)))));
}

/**
 * Draws what a watched path under the link lacks. Before the first game it has status 404.
 * @param {View} view
 * @param {string} path
 */
function missing(view, path) {
  const failure = view.failure(path);
  return failure?.status === 404 ? h('section.card', {}, emptyState('No games here yet', sentence(failure.message))) : placeholder(view, path);
}

/**
 * @param {View} view
 * @param {'Games' | 'Advice'} tab
 * @param {(entrant: Entrant, summary: Summary) => Child} body
 * @returns {Page}
 */
const gamesTab = (view, tab, body) => ({
  render: () => withEntrantHeader(view, tab, (e) => {
    if (!e.entries?.some((entry) => entry.in_play)) return h('section.card', {}, emptyState('No games yet', 'They begin once an entry has passed its check.'));
    const path = chosenPath(view, 'summary');
    /** @type {Summary & {stages: string[]} | undefined} */
    const s = view.watch(path);
    return [stageMenu(view, e, s?.stages ?? []), s ? body(e, s) : missing(view, path)];
  }),
});

/** @param {View} view */
export const entrantGamesPage = (view) => gamesTab(view, 'Games', (e, s) =>
  gamesCard(view, s, { path: chosenPath(view, 'games'), replayPath: replayPaths(view, e), engine: s.names[0] }));

/** @param {View} view */
export const entrantAdvicePage = (view) => gamesTab(view, 'Advice', (e) => {
  const path = chosenPath(view, 'explain');
  const advice = view.watch(path, path);
  return advice ? explanation(view, advice, { replayPath: replayPaths(view, e) }) : missing(view, path);
});

/** @param {View} view */
export const entrantGamePage = (view) => replayPage(view, {
  path: chosenPath(view, `games/${encodeURIComponent(view.params[2])}`),
  withHeader: (body) => withEntrant(view, (e) => [h('p.crumbs', {}, view.link(entrantPath(view), e.name), ' / ', view.link(chosenPath(view, 'games'), 'Games')), body(e.contest.name)]),
  playerName: oneLineName,
});
