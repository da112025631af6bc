// The anchor is the engine that is rated 0. With no anchor, the mean of all engines is 0.
import { h } from '../dom.js';
import { notice } from '../components.js';
import { runPath, withQuery } from '../paths.js';
/** @import { Page, View } from '../app.js' */
/** @import { Summary } from '../types.js' */

/**
 * Remembers each tournament's anchor, so that the choice lasts through a visit to other pages, such as the start page.
 * @type {Map<string, string>}
 */
const remembered = new Map();

/** @param {string} run NAME or NAME@N, or its path */
const tournamentOf = (run) => run.replace(/@\d+$/, '');

/**
 * Returns the engines that have not been withdrawn.
 * @param {Summary} s
 */
export const ratedNames = (s) => s.names.filter((name) => !s.withdrawn?.includes(name));

/**
 * Returns the address's anchor, unless this run does not rate that engine.
 * @param {View} view
 * @param {Summary} s
 */
export const anchorOf = (view, s) => (ratedNames(s).includes(view.query('anchor')) ? view.query('anchor') : '');

/**
 * Makes a run's page keep the anchor in its address, and in its links to the same tournament.
 * @param {(view: View) => Page} page
 * @returns {(view: View) => Page}
 */
export const keepingAnchor = (page) => (view) => {
  const tournament = tournamentOf(view.params[0]);
  const isOwn = (/** @type {string} */ path) => tournamentOf(path.split(/[/?]/, 3).join('/')) === runPath(tournament);
  const anchored = (/** @type {string} */ path) => (isOwn(path) ? withQuery(path, { anchor: view.query('anchor') }) : path);
  const inner = page({ ...view, href: (path) => view.href(anchored(path)), link: (path, ...text) => view.link(anchored(path), ...text) });
  const last = remembered.get(tournament);
  if (last && !view.query('anchor')) queueMicrotask(() => view.setQuery({ anchor: last })); // the router has yet to take the page
  return {
    ...inner,
    render() {
      remembered.set(tournament, view.query('anchor'));
      return inner.render();
    },
  };
};

/**
 * Draws the menu for choosing the anchor. A report file has no menu, because its ratings are fixed.
 * @param {View} view
 * @param {Summary} s
 */
export function anchorMenu(view, s) {
  const anchor = anchorOf(view, s);
  return view.live && (anchor || s.engines > 2) && s.format !== 'tune' && h('label.anchor', {}, 'Elo 0 is',
    h('select', { name: 'anchor', value: anchor, title: anchor, onchange: (event) => view.setQuery({ anchor: event.target.value }) },
      h('option', { value: '' }, 'the mean'), ratedNames(s).map((name) => h('option', { value: name }, name))));
}

/**
 * @param {View} view
 * @param {Summary} s
 */
export const unratedAnchorNotice = (view, s) => view.live && view.query('anchor') !== anchorOf(view, s)
  && notice('info', 'The mean is rated 0,', 'as this run does not rate ', h('bdi', {}, view.query('anchor')), '.');
