// The engine that is rated 0, in place of the mean.
import { h } from '../dom.js';
/** @import { View } from '../app.js' */
/** @import { Summary } from '../types.js' */

/**
 * By run, so that the choice lasts through pages whose addresses lack it.
 * @type {Map<string, string>}
 */
const chosen = new Map();

/** @param {View} view */
export function anchorOf(view) {
  if (view.get('anchor')) chosen.set(view.params[0], view.get('anchor'));
  return chosen.get(view.params[0]) ?? '';
}

/**
 * A report file has only the anchor that it was written with.
 * @param {View} view
 * @param {Summary} s
 */
export function anchorMenu(view, s) {
  const anchor = anchorOf(view);
  /** @param {{target: HTMLSelectElement}} event */
  function onchange({ target }) {
    chosen.delete(view.params[0]);
    view.set({ anchor: target.value });
  }
  return view.live && (anchor || s.engines > 2) && h('label.anchor', {}, 'Elo 0 is',
    h('select', { name: 'anchor', value: anchor, onchange }, h('option', { value: '' }, 'the mean'), s.names.map((name) => h('option', { value: name }, name))));
}
