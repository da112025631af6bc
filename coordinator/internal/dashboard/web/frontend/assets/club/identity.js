// Who this browser's user is. All tabs share a member's sign-in, but each tab is a different guest.

const memberKey = 'outflank-member';

/** @returns {{name: string, token: string} | null} */
export const member = () => JSON.parse(localStorage.getItem(memberKey) ?? 'null');

/** @param {{name: string, token: string} | null} pass */
export function setMember(pass) {
  localStorage.setItem(memberKey, JSON.stringify(pass));
  dispatchEvent(new StorageEvent('storage', { key: memberKey })); // a browser tells only the other tabs
}

/**
 * Calls a listener whenever any tab signs in or out, or the member is renamed.
 * @param {() => void} listener
 * @param {AddEventListenerOptions} [options]
 */
export const onMemberChange = (listener, options) => addEventListener('storage', ({ key }) => { if (key === memberKey) listener(); }, options);

export const guestName = () => sessionStorage.getItem('outflank-name') ?? '';

/** The name to offer a guest who has not chosen one in this tab. */
export const suggestedName = () => guestName() || (localStorage.getItem('outflank-name') ?? '');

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

/** Marks the rooms in which this tab plays as a guest. A guest who signs in stays a guest there until the game ends, to keep the seat. */
export const guestSeat = {
  isIn: (/** @type {string} */ room) => sessionStorage.getItem(`outflank-seat-${room}`) !== null,
  set: (/** @type {string} */ room, /** @type {boolean} */ seated) => (seated ? sessionStorage.setItem(`outflank-seat-${room}`, '') : sessionStorage.removeItem(`outflank-seat-${room}`)),
};

/** The people whom this browser's user has muted, in all rooms. */
export const mutedPeople = {
  /** @type {string[]} */
  ids: JSON.parse(localStorage.getItem('outflank-silenced') ?? '[]'),
  has: (/** @type {string | undefined} */ id) => mutedPeople.ids.includes(id ?? ''),
  /** @param {string} id */
  toggle(id) {
    mutedPeople.ids = mutedPeople.has(id) ? mutedPeople.ids.filter((other) => other !== id) : [...mutedPeople.ids.slice(-255), id];
    localStorage.setItem('outflank-silenced', JSON.stringify(mutedPeople.ids));
  },
};
