// A run's Games tab: a list of its games, with filters.
import { h } from '../dom.js';
import { capitalise, count, counted, terminationNames, openingName, outcome } from '../format.js';
import { card, emptyState, notice, pager, placeholder, table } from '../components.js';
import { wrappingName } from '../names.js';
import { gamePath, gamesPath, runName, withQuery } from '../paths.js';
import { ratedNames } from './anchor.js';
import { filterKeys, gameFilter } from './game-filter.js';
import { withRunHeader } from './run-header.js';
/** @import { Page, View } from '../app.js' */
/** @import { GameLine, Paged, Summary } from '../types.js' */

/**
 * @typedef {object} GameSource what differs between a run's games and an entrant's
 * @property {string} path the list's path in the API
 * @property {(id: string) => string} replayPath
 * @property {string} [engine] set if all the games are this engine's
 */

/**
 * @param {View} view
 * @param {Summary} s
 * @param {GameSource} source
 */
function filters(view, s, source) {
  const engine = source.engine ?? view.query('engine');
  /** @type {Record<string, string>} */
  const shown = { ...gameFilter(view), order: view.query('order') };
  /** @param {Record<string, string>} changes */
  function set(changes) {
    const dependent = changes.engine === '' && { opponent: '', colour: '', result: ['win', 'loss'].includes(view.query('result')) ? '' : view.query('result') };
    const itself = changes.engine === view.query('opponent') && { opponent: '' };
    view.setQuery({ ...changes, ...dependent, ...itself, from: '' });
  }
  const choose = (/** @type {string} */ label, /** @type {string} */ key, /** @type {string[][]} */ options, disabled = false) =>
    h('label', {}, label, h('select', { name: key, value: shown[key], disabled, onchange: (event) => set({ [key]: event.target.value }) },
      options.map(([value, text]) => h('option', { value }, text))));
  const names = (/** @type {string} */ except) => [['', 'Any'], ...ratedNames(s).filter((name) => name !== except).map((name) => [name, name])];
  return h('form.fields.filters', { role: 'search', onsubmit: (event) => event.preventDefault() },
    !source.engine && choose('Engine', 'engine', names('')),
    choose('Opponent', 'opponent', names(engine), !engine),
    choose('Playing as', 'colour', [['', 'Either colour'], ['black', 'Black'], ['white', 'White']], !engine),
    choose('Result', 'result', [['', 'Any'], ...(engine ? [['win', 'It won'], ['loss', 'It lost']] : []), ['black', 'Black won'], ['white', 'White won'], ['draw', 'Draw']]),
    choose('Termination', 'termination', [['', 'Any'], ...Object.entries(terminationNames), ['forfeit', 'Any forfeit']]),
    h('label', {}, 'Opening', h('input', {
      name: 'opening', value: view.query('opening'), placeholder: 'f5 d6', maxlength: 400, autocapitalize: 'off', autocomplete: 'off', spellcheck: 'false',
      oninput: (event) => set({ opening: event.target.value }),
    })),
    view.live && choose('Order', 'order', [['', 'Oldest first'], ['newest', 'Newest first']]));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Paged<GameLine>} page
 * @param {GameSource} source
 */
function gameList(view, s, page, source) {
  if (!page.total) {
    const clear = h('button', { type: 'button', onclick: () => view.setQuery(Object.fromEntries(filterKeys.map((key) => [key, '']))) }, 'Clear the filters');
    return s.games && filterKeys.some(view.query) ? emptyState(view.live ? 'No game passes these filters' : 'No such game is in this report’s sample', h('p', {}, clear)) : emptyState('No games yet', 'They appear here as they end.');
  }
  const side = (/** @type {string} */ name, /** @type {boolean} */ won) => h(won ? 'b' : 'span', {}, wrappingName(name));
  return [table(page.items, [
    ['Game', (g) => view.link(source.replayPath(g.id), count(g.number)), 'number rank'],
    ['Black', (g) => side(g.black, g.margin > 0), 'name'],
    ['White', (g) => side(g.white, g.margin < 0), 'name'],
    ['Result', (g) => view.link(source.replayPath(g.id), outcome(g)), 'whole'],
    ['Termination', (g) => terminationNames[g.termination], 'wide whole'],
    ['Opening', (g) => h('span.moves.quiet', {}, openingName(g.opening)), 'wide'],
  ]), pager(view, 'from', page)];
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {GameSource} source
 */
export function gamesCard(view, s, source) {
  const path = withQuery(source.path, { ...gameFilter(view), order: view.query('order'), offset: view.offset('from'), limit: 25 });
  /** @type {Paged<GameLine> | undefined} */
  const page = view.watch(path);
  const failure = view.failure(path);
  return card('Games', { about: page ? `${counted(page.total, 'game')}${view.live ? '' : ' of the sample in this report'}.` : '…' },
    filters(view, s, source),
    failure ? notice('error', 'No list.', capitalise(failure.message), '.') : page ? gameList(view, s, page, source) : placeholder(view, path));
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const gamesPage = (view) => ({
  render: () => withRunHeader(view, 'games', (s) => gamesCard(view, s, { path: gamesPath(view.params[0]), replayPath: (id) => gamePath(runName(s), id) })),
});
