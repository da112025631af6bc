// The list of contests, on its own page and on the start page.
import { h } from '../dom.js';
import { count, counted } from '../format.js';
import { card, emptyState, pager, pill, placeholder } from '../components.js';
import { contestPath, withQuery } from '../paths.js';
import { gamesProgress, stageText } from './parts.js';
/** @import { Page, View } from '../app.js' */
/** @import { Paged } from '../types.js' */
/** @import { Contest } from './types.js' */

/** Whether the server had a contest when it was last asked, and so whether the navigation leads to them. */
export const contestsSeen = { any: false };

/** @param {View} view */
const listPath = (view) => withQuery('/contests', { offset: view.offset('contests'), limit: 20 });

/**
 * Draws nothing while there is no contest.
 * @param {View} view
 * @param {string} [title]
 */
export function contestsCard(view, title = 'Contests') {
  /** @type {Paged<Contest> | undefined} */
  const page = view.watch(listPath(view));
  if (page) contestsSeen.any = page.total > 0;
  return page && page.total > 0 && card(title, {},
    h('ul.runs', {}, page.items.map((c) => h('li', { 'data-key': c.name },
      h('div', {}, h('h3', {}, view.link(contestPath(c.name), c.name), pill(c.state)), h('p.quiet', {}, `${counted(c.entrants, 'entrant')} · ${count(c.playing)} with a working entry`)),
      h('div.progress', {}, h('p', {}, stageText(c)), gamesProgress(c))))),
    pager(view, 'contests', page));
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const contestsPage = (view) => ({
  render() {
    view.title('Contests');
    return [
      h('h1', {}, 'Contests'),
      !view.watch(listPath(view)) ? placeholder(view, listPath(view)) : contestsCard(view, 'Open and past') || h('section.card', {}, emptyState('No contests yet',
        h('p', {}, 'In a contest, entrants hand in their own bots. ', h('code', {}, 'outflank init --contest'), ' writes one to start from.'))),
    ];
  },
});
