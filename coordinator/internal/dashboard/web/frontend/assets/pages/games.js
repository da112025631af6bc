import { h } from '../dom.js';
import { capital, count, counted, endings, openingName, outcome } from '../format.js';
import { card, empty, notice, pager, pending, table } from '../parts.js';
import { gamePath, pinned, runPath, withQuery } from '../paths.js';
import { withRun } from './run.js';
/** @import { Page, View } from '../app.js' */
/** @import { GameLine, Paged, Summary } from '../types.js' */

const keys = ['engine', 'opponent', 'result', 'termination', 'opening', 'order'];

// A filter is sent only once it is whole moves, so that typing causes no errors.
const wholeMoves = /^([-XO]{64} [XO] )?([a-h][1-8]|[ ,])*$/i;

/**
 * @param {View} view
 * @param {Summary} s
 */
function filters(view, s) {
  const engine = view.get('engine');
  /** @param {Record<string, string>} changes */
  function set(changes) {
    const relative = changes.engine === '' && { opponent: '', result: ['win', 'loss'].includes(view.get('result')) ? '' : view.get('result') };
    view.set({ ...changes, ...relative, from: '' });
  }
  const choose = (/** @type {string} */ label, /** @type {string} */ key, /** @type {string[][]} */ options, disabled = false) =>
    h('label', {}, label, h('select', { name: key, value: view.get(key), disabled, onchange: (event) => set({ [key]: event.target.value }) },
      options.map(([value, text]) => h('option', { value }, text))));
  const names = (/** @type {string} */ but) => [['', 'Any'], ...s.names.filter((name) => name !== but).map((name) => [name, name])];
  return h('form.fields.filters', { role: 'search', onsubmit: (event) => event.preventDefault() },
    choose('Engine', 'engine', names('')),
    choose('Opponent', 'opponent', names(engine), !engine),
    choose('Result', 'result', [['', 'Any'], ...(engine ? [['win', 'It won'], ['loss', 'It lost']] : []), ['black', 'Black won'], ['white', 'White won'], ['draw', 'Draw']]),
    choose('Termination', 'termination', [['', 'Any'], ...Object.entries(endings), ['forfeit', 'Any forfeit']]),
    h('label', {}, 'Opening', h('input', {
      name: 'opening', value: view.get('opening'), placeholder: 'f5 d6', maxlength: 400, autocapitalize: 'off', autocomplete: 'off', spellcheck: 'false',
      oninput: (event) => set({ opening: event.target.value }),
    })),
    view.live && choose('Order', 'order', [['', 'Oldest first'], ['newest', 'Newest first']]));
}

/**
 * @param {View} view
 * @param {Summary} s
 * @param {Paged<GameLine>} page
 */
function found(view, s, page) {
  if (!page.total) {
    const clear = h('button', { type: 'button', onclick: () => view.set(Object.fromEntries(keys.map((key) => [key, '']))) }, 'Clear the filters');
    return s.games ? empty(view.live ? 'No game passes these filters' : 'No such game is in this report’s sample', h('p', {}, clear)) : empty('No games yet', 'They appear here as they end.');
  }
  const side = (/** @type {string} */ name, /** @type {boolean} */ won) => h(won ? 'b' : 'span', {}, h('bdi', {}, name));
  return [table(page.items, [
    ['Game', (g) => view.link(gamePath(pinned(s), g.id), count(g.number)), 'number rank'],
    ['Black', (g) => side(g.black, g.margin > 0), 'name'],
    ['White', (g) => side(g.white, g.margin < 0), 'name'],
    ['Result', (g) => view.link(gamePath(pinned(s), g.id), outcome(g)), 'whole'],
    ['Termination', (g) => endings[g.termination], 'wide whole'],
    ['Opening', (g) => h('span.moves.quiet', {}, openingName(g.opening)), 'wide'],
  ]), pager(view, 'from', page)];
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const gamesPage = (view) => ({
  render: () => withRun(view, 'games', (s) => {
    const filter = Object.fromEntries(keys.map((key) => [key, view.get(key)]));
    if (!wholeMoves.test(filter.opening)) filter.opening = filter.opening.replace(/[a-h]$/i, '');
    const path = withQuery(`${runPath(view.params[0])}/games`, { ...filter, offset: view.offset('from'), limit: 25 });
    /** @type {Paged<GameLine> | undefined} */
    const page = view.use(path);
    const failure = view.failure(path);
    return card('Games', { about: page ? `${counted(page.total, 'game')}${view.live ? '' : ' of the sample in this report'}.` : '…' },
      filters(view, s),
      failure ? notice('error', 'No list.', capital(failure.message), '.') : page ? found(view, s, page) : pending(view, path));
  }),
});
