// Draws names where there may be no room for all of one.
import { h } from './dom.js';

// Names of versions and checkpoints mostly differ at their end, so that many characters of it stay in sight.
const endKept = 9;

/**
 * Draws a name on one line. One that is too long loses its middle.
 * @param {string} name
 */
export function oneLineName(name) {
  const characters = name.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
  if (characters.length <= endKept + 2) return h('bdi', {}, name);
  return h('bdi.cut', { title: name }, h('span', {}, characters.slice(0, -endKept).join('')), h('span', {}, characters.slice(-endKept).join('')));
}

/**
 * Draws a whole name for a table's cell. On a phone a long one is smaller, and so takes fewer lines.
 * @param {string} name
 */
export const wrappingName = (name) => h('bdi', { class: name.length > 20 && 'long' }, name);
