// Calls the signed-in member to their knockout game on every page, and keeps their stored name and token current.
import { h } from '../dom.js';
import { poll } from '../polling.js';
import { member, onMemberChange, setMember } from './identity.js';
import { playSound } from './sounds.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */

const headline = 'Your knockout room is ready';
const titlePrefix = '● Your room is ready · ';

/** Asks for leave to show notifications. Browsers allow that only after a click. */
export function askToNotify() {
  if ('Notification' in window && Notification.permission === 'default') Notification.requestPermission();
}

/**
 * @param {string} room
 * @param {() => void} go
 */
function notify(room, go) {
  if (!('Notification' in window) || Notification.permission !== 'granted') return undefined;
  try {
    // The tag makes one notification of those from several tabs.
    const shown = new Notification(headline, { body: 'Go there now, or you will be out.', tag: room, icon: '/assets/icon.svg', requireInteraction: true });
    shown.onclick = () => { window.focus(); go(); };
    return shown;
  } catch {
    return undefined; // Android shows only those of a service worker
  }
}

export class KnockoutCall {
  #room = '';
  #polling = new AbortController();
  /** @type {AudioContext | undefined} */
  #audio;
  /** @type {Notification | undefined} */
  #notification;
  #view;
  #client;

  /**
   * @param {View} view
   * @param {Client} client
   */
  constructor(view, client) {
    this.#view = view;
    this.#client = client;
  }

  start() {
    // A phone that wakes must not wait for a timer, or for a request that died in its sleep.
    for (const event of ['visibilitychange', 'online']) addEventListener(event, () => this.#restart());
    for (const event of ['pointerup', 'keydown']) addEventListener(event, () => this.#enableAudio());
    onMemberChange(() => {
      this.#restart();
      this.#view.redraw();
    });
    this.#restart();
  }

  /**
   * Draws the call and puts it in the title, which the page has set by now.
   * @param {string} path the page's
   */
  draw(path) {
    if (path === `/rooms/${this.#room}`) this.#setRoom('');
    const title = document.title.replace(titlePrefix, '');
    document.title = this.#room ? titlePrefix + title : title;
    return this.#room && h('div.call', { role: 'alert', 'data-key': this.#room },
      h('span', {}, h('b', {}, headline, '.'), ' Whoever does not show up is out.'), h('a.button.primary', { href: `/rooms/${this.#room}` }, 'Go there now'));
  }

  // This polls, because a hidden tab has no event stream.
  #restart() {
    this.#polling.abort();
    this.#polling = new AbortController();
    if (!member() || !this.#client.session.rooms) {
      this.#setRoom('');
      return;
    }
    const get = async (/** @type {string} */ path) => ({ path, status: 200, body: this.#client.session.read ? await this.#client.call('GET', path) : {} });
    poll('/members/me', get, ({ status, body }) => {
      if (status !== 200) return;
      const pass = member();
      this.#setRoom(location.pathname === `/rooms/${body.called_to}` ? '' : body.called_to ?? '');
      if (pass && body.name && body.name !== pass.name) setMember({ ...pass, name: body.name });
    }, this.#polling.signal);
  }

  /** @param {string} room */
  #setRoom(room) {
    if (room === this.#room) return;
    this.#room = room;
    this.#notification?.close();
    this.#view.redraw();
    if (!room) return;
    this.#notification = notify(room, () => this.#view.go(`/rooms/${room}`));
    if (navigator.userActivation?.hasBeenActive) this.#enableAudio();
    if (this.#audio) playSound(this.#audio, 'honk');
  }

  // Safari lets a page make sounds later only if it has started its audio during a click.
  #enableAudio() {
    if (!member()) return;
    this.#audio ??= new AudioContext();
    this.#audio.resume();
  }
}
