// The header above each page of an entrant's link, and what shows once the link has stopped working.
import { h } from '../dom.js';
import { emptyState, hiddenHeading, pill, placeholder } from '../components.js';
import { tabs } from '../layout.js';
import { contestPath } from '../paths.js';
import { stageText } from './parts.js';
/** @import { View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { Entrant } from './types.js' */

/** @param {View} view */
export const entrantPath = ({ params: [contest, secret] }) => `${contestPath(contest)}/entrants/${encodeURIComponent(secret)}`;

/**
 * Watches what the link shows, and draws a placeholder until that has loaded.
 * @param {View} view
 * @param {(entrant: Entrant) => Child} draw
 */
export function withEntrant(view, draw) {
  const path = entrantPath(view);
  /** @type {Entrant | undefined} */
  const entrant = view.watch(path);
  if (entrant) return draw(entrant);
  view.title(view.params[0]);
  return [hiddenHeading(view.params[0]), view.failure(path)?.status !== 404 ? placeholder(view, path) : h('section.card', { role: 'alert' }, emptyState('This link does not work',
    h('p', {}, 'The host may have replaced it with a new one, or removed you from the contest. Or a part of it was lost in copying.'),
    h('p', {}, 'Ask the host for your link. A new link keeps all your entries.')))];
}

/**
 * @param {View} view
 * @param {'Entry' | 'Games' | 'Advice'} tab
 * @param {(entrant: Entrant) => Child} body
 */
export const withEntrantHeader = (view, tab, body) => withEntrant(view, (e) => {
  const [path, c] = [entrantPath(view), e.contest];
  view.title(tab, e.name, c.name);
  return [
    h('div', {},
      h('p.titled.quiet', {}, h('bdi', {}, c.name), pill(c.state)),
      h('h1', {}, h('bdi', {}, e.name)),
      h('div.stage', {},
        h('p', {}, stageText(c, e.deadline)),
        h('p.quiet', {}, c.table === 'aliases' && ['Others see you as ', h('b', {}, h('bdi', {}, e.alias)), '. '], 'Keep this link to yourself: whoever has it can hand in as you.'))),
    h('div.toolbar', {}, tabs(view, [[path, 'Entry', tab === 'Entry'], [`${path}/games`, 'Games', tab === 'Games'], [`${path}/explain`, 'Advice', tab === 'Advice']], 'Your pages')),
    body(e),
  ];
});
