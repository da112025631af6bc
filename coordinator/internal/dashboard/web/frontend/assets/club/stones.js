// The colours of the stones in rooms, which are each viewer's choice, and the other pages that follow that choice.
import { h } from '../dom.js';
import { setPalette } from '../rules.js';
/** @import { Page } from '../app.js' */

/**
 * Returns a yes-or-no setting that this browser stores.
 * @param {string} name
 */
export const preference = (name) => ({
  get: () => localStorage.getItem(`outflank-${name}`) === 'yes',
  set: (/** @type {boolean} */ on) => localStorage.setItem(`outflank-${name}`, on ? 'yes' : ''),
});

export const classicStones = preference('classic');

export const roomPalette = () => (classicStones.get() ? 'classic' : 'colour');

/**
 * Makes a page draw and name the stones as this viewer's rooms do.
 * @param {Page} page
 * @returns {Page}
 */
export const inRoomColours = (page) => ({
  ...page,
  render() {
    setPalette(roomPalette());
    try {
      return h('div.room-colours', { class: roomPalette() }, page.render());
    } finally {
      setPalette('classic');
    }
  },
});
