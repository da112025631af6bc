// The buttons that open a room against a contest's bot.
import { guest, guestName, member, setGuestName, suggestedName } from '../club/identity.js';
import { contestPath } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Listing } from '../club/types.js' */
/** @typedef {ReturnType<typeof playButtons>} PlayButtons */

/**
 * Returns the page to go back to from a room. Only the tab that opened the room knows an entrant's link.
 * @param {Listing} room
 */
export const pageThatOpened = (room) => sessionStorage.getItem(`outflank-opened-${room.id}`) ?? contestPath(room.contest ?? '');

/**
 * Returns undefined if the server has no rooms. A key names a button, so that a refusal is drawn beside the one that was pressed.
 * @param {View} view
 * @param {Client} client
 * @param {string} path the contest's, or an entrant's
 */
export function playButtons(view, client, path) {
  if (!client.session.rooms) return undefined;
  const { actions } = view;
  /** @param {string} opponent */
  async function play(opponent) {
    if (!member() && !guestName()) setGuestName(suggestedName() || `Guest ${10 + Math.floor(90 * Math.random())}`);
    const room = await client.post(`${path}/rooms`, { ...guest(), opponent });
    sessionStorage.setItem(`outflank-opened-${room.id}`, path);
    view.go(`/rooms/${room.id}`);
  }
  return {
    button: (/** @type {string} */ key, /** @type {string} */ opponent, /** @type {string} */ text, label = text) =>
      actions.button(`play ${key}`, text, () => play(opponent), { 'aria-label': label }),
    refusal: (/** @type {string} */ key) => actions.isRefused(`play ${key}`) && actions.outcome(`play ${key}`),
  };
}
