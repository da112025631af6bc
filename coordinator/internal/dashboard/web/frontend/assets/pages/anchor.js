// The anchor is the engine that is rated 0. With no anchor, the mean of all engines is 0.
import { h } from '../dom.js';
/** @import { View } from '../app.js' */
/** @import { Summary } from '../types.js' */

/**
 * Remembers each run's anchor, so that the choice lasts through pages whose addresses do not name it.
 * @type {Map<string, string>}
 */
const anchorByRun = new Map();

/** @param {View} view */
export function anchorOf(view) {
  if (view.query('anchor')) anchorByRun.set(view.params[0], view.query('anchor'));
  return anchorByRun.get(view.params[0]) ?? '';
}

/**
 * Draws the menu for choosing the anchor. A report file has no menu, because its ratings are fixed.
 * @param {View} view
 * @param {Summary} s
 */
export function anchorMenu(view, s) {
  const anchor = anchorOf(view);
  /** @param {{target: HTMLSelectElement}} event */
  function onchange({ target }) {
    anchorByRun.delete(view.params[0]);
    view.setQuery({ anchor: target.value });
  }
  return view.live && (anchor || s.engines > 2) && h('label.anchor', {}, 'Elo 0 is',
    h('select', { name: 'anchor', value: anchor, onchange }, h('option', { value: '' }, 'the mean'), s.names.map((name) => h('option', { value: name }, name))));
}
