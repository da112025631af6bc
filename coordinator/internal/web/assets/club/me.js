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
