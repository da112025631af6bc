// Components that many pages share: cards, tables, notices, pagers and buttons.
import { h } from './dom.js';
import { capitalise, count, counted, gamesSoFar, rate, timeSpan, dateTime } from './format.js';
/** @import { Child, Children } from './dom.js' */
/** @import { View } from './app.js' */
/** @import { Commit, Paged, Results, Tournament } from './types.js' */

/**
 * @param {string} title
 * @param {{about?: Child, class?: string}} options
 * @param {Children} body
 */
export const card = (title, options, ...body) => h('section.card', { 'data-key': title, class: options.class },
  h('header', {}, h('h2', {}, title), options.about && h('p.quiet', {}, options.about)), body);

/**
 * @param {([label: string, value: Child, detail?: Child] | false | undefined)[]} figures
 * @param {string} [key] tells two sets of tiles on one page apart
 */
export const statTiles = (figures, key = 'tiles') => h('dl.tiles', { 'data-key': key }, figures.map((figure) =>
  figure && h('div', {}, h('dt', {}, figure[0]), h('dd', {}, figure[1]), h('dd.quiet', {}, figure[2]))));

/**
 * @param {string} title
 * @param {Children} advice
 */
export const emptyState = (title, ...advice) => h('div.empty', {}, h('b', {}, title), h('div.quiet', {}, advice));

/**
 * Gives screen readers a heading on a page that shows none.
 * @param {string} title
 */
export const hiddenHeading = (title) => h('h1.unseen', {}, title);

/**
 * @param {'warning' | 'error' | 'good' | 'info'} tone
 * @param {string} label
 * @param {Children} text
 */
export const notice = (tone, label, ...text) => h(`p.notice.${tone}`, {}, h('b', {}, label), ' ', text);

/**
 * Makes a sentence of a message. One that starts with a name, such as bot.py, keeps its case.
 * @param {string} text
 */
export const sentence = (text) => text.trim().replace(/^[a-z]+[ ,:]/, capitalise).replace(/(?<![.?!])$/, '.');

/**
 * Returns the first line of a message, as a sentence.
 * @param {string} message
 */
export const firstLine = (message) => capitalise(message.trim().split('\n')[0]).replace(/[.:]?\s*$/, '.');

/**
 * Draws the lines of a message after its first, which are a program's output, such as a compiler's.
 * @param {string} message
 */
export function laterLines(message) {
  const lines = message.trim().split('\n').slice(1);
  return lines.length > 0 && h('pre.output', { tabindex: 0 }, lines.map((line) => line.replace(/^ {4}/, '')).join('\n'));
}

/** @param {Commit} c */
export const commitLine = (c) => [h('code', { title: c.hash }, c.hash.slice(0, 7)), ' ', h('bdi', {}, c.subject), c.modified && ', with changes'];

/** @param {string} state */
export const pill = (state) => h('span.pill', { 'data-state': state }, capitalise(state));

/** @param {Tournament} t */
export const statePill = (t) => pill(t.state === 'running' && t.phase === 'queued' ? 'queued' : t.state);

/** @param {Tournament} t */
export function progress(t) {
  const left = t.seconds_left && `${t.may_stop_early ? 'up to ' : ''}${timeSpan(t.seconds_left)} left`;
  const waiting = t.waiting_games && `${counted(t.waiting_games, 'more game')} wait for an earlier pair`;
  const unfinished = t.phase !== 'finished';
  return h('div.progress', {},
    unfinished && t.planned_games > 0 && h('progress', { max: t.planned_games, value: t.games, 'aria-label': 'Games played' }),
    h('p.quiet', {}, [gamesSoFar(t), waiting, t.games_per_second && `${rate(t.games_per_second)} games/s`, left, t.next_run && `next run ${dateTime(t.next_run)}`].filter(Boolean).join(' · ')));
}

/**
 * @template T
 * @typedef {[head: Child, cell: (item: T) => Child, classes?: string] | false} Column
 */

/**
 * Draws a table. A column with the class "wide" is left out on a phone.
 * @template T
 * @param {T[]} items
 * @param {Column<T>[]} columns
 * @param {(item: T) => Child} [note] returns what to show under an item's row
 */
export function table(items, columns, note) {
  const shown = columns.filter((column) => column !== false);
  return h('div.scroll', {}, h('table', {},
    h('thead', {}, h('tr', {}, shown.map(([head, , classes]) => h('th', { scope: 'col', class: classes }, head)))),
    h('tbody', {}, items.map((item) => [
      h('tr', {}, shown.map(([, cell, classes]) => h('td', { class: classes }, cell(item)))),
      note?.(item) && h('tr.note', {}, h('td'), h('td.quiet', { colspan: shown.length - 1 }, note(item))),
    ]))));
}

/** @param {Results} r */
export function resultBar(r) {
  const label = `${count(r.wins)} won, ${count(r.draws)} drawn, ${count(r.losses)} lost`;
  return h('span.results', { role: 'img', 'aria-label': label, title: label },
    Object.entries({ win: r.wins, draw: r.draws, loss: r.losses }).map(([tone, games]) => h(`i.${tone}`, { style: `flex-grow: ${games}` })));
}

/**
 * @param {View} view
 * @param {string} key the parameter of the address that holds the offset
 * @param {Omit<Paged<unknown>, 'items'>} page
 */
export function pager(view, key, { total, offset, limit }) {
  const pageButton = (/** @type {string} */ text, /** @type {number} */ to, /** @type {boolean} */ enabled) => h('button', {
    type: 'button', 'aria-disabled': String(!enabled),
    onclick({ target }) {
      if (!enabled) return;
      const list = target.closest('.card');
      if (list?.getBoundingClientRect().top < 0) list.scrollIntoView();
      view.setQuery({ [key]: to || '' });
    },
  }, text);
  return (offset > 0 || total > limit) && h('div.pager', {},
    h('span.quiet', {}, offset < total ? `${count(offset + 1)} to ${count(Math.min(total, offset + limit))} of ${count(total)}` : `There are only ${count(total)}`),
    pageButton('Previous', Math.max(0, Math.min(offset, total) - limit), offset > 0),
    pageButton('Next', offset + limit, offset + limit < total));
}

/**
 * Returns one page of a list that the browser holds in full.
 * @template T
 * @param {T[]} items
 * @param {number} offset
 * @param {number} limit
 * @returns {Paged<T>}
 */
export const pageOf = (items, offset, limit) => ({ total: items.length, offset, limit, items: items.slice(offset, offset + limit) });

/**
 * Returns a function that draws a text to copy, with a button that copies it.
 * @param {View} view
 */
export function copyFields(view) {
  let copied = '';
  return (/** @type {Child} */ label, /** @type {string} */ text, id = '') => h('div.fields', {},
    h('label.grow', {}, label, h('input', { id: id || null, readonly: true, value: text })),
    h('button', {
      type: 'button',
      async onclick({ currentTarget }) {
        currentTarget.parentElement.querySelector('input').select();
        // Only pages on HTTPS or localhost have the clipboard. If the older way fails too, the text is at least selected.
        const done = await navigator.clipboard?.writeText(text).then(() => true, () => false) || document.execCommand('copy');
        copied = done ? text : '';
        view.redraw();
      },
    }, copied === text ? 'Copied' : 'Copy'));
}

/**
 * Shows "Loading…" while a watched path has no answer, or the error if the path has failed.
 * @param {View} view
 * @param {string} path
 */
export function placeholder(view, path) {
  const failure = view.failure(path);
  if (!failure) return h('p.loading', {}, 'Loading…');
  return h('div', { role: 'alert' }, emptyState(failure.status === 404 ? 'Not found' : 'This cannot be shown',
    h('p', {}, capitalise(failure.message), '.'), h('p', {}, view.link('/', 'Go to the start page'))));
}
