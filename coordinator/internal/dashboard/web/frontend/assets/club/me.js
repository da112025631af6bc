// Who this browser is. A member is the same in every tab, and a guest is one tab's.

/** @returns {{name: string, token: string} | null} */
export const member = () => JSON.parse(localStorage.getItem('outflank-member') ?? 'null');

/** @param {{name: string, token: string} | null} pass */
export const setMember = (pass) => localStorage.setItem('outflank-member', JSON.stringify(pass));

export const guestName = () => sessionStorage.getItem('outflank-name') ?? '';

/** The name to offer a guest who has not chosen one in this tab. */
export const usualName = () => guestName() || (localStorage.getItem('outflank-name') ?? '');

/** @param {string} name */
export function setGuestName(name) {
  sessionStorage.setItem('outflank-name', name);
  localStorage.setItem('outflank-name', name);
}

export function guest() {
  const secret = sessionStorage.getItem('outflank-secret') ?? [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  sessionStorage.setItem('outflank-secret', secret);
  return { name: guestName(), secret };
}

/** A guest who signs in during a game is still the guest in that room until it ends, and so keeps the seat. */
export const guestSeat = {
  isIn: (/** @type {string} */ room) => sessionStorage.getItem(`outflank-seat-${room}`) !== null,
  set: (/** @type {string} */ room, /** @type {boolean} */ seated) => (seated ? sessionStorage.setItem(`outflank-seat-${room}`, '') : sessionStorage.removeItem(`outflank-seat-${room}`)),
};

/** Those whom this browser does not want to hear, in any room. */
export const silenced = {
  /** @type {string[]} */
  ids: JSON.parse(localStorage.getItem('outflank-silenced') ?? '[]'),
  has: (/** @type {string | undefined} */ id) => silenced.ids.includes(id ?? ''),
  /** @param {string} id */
  toggle(id) {
    silenced.ids = silenced.has(id) ? silenced.ids.filter((other) => other !== id) : [...silenced.ids.slice(-255), id];
    localStorage.setItem('outflank-silenced', JSON.stringify(silenced.ids));
  },
};
