// The API, as the pages reach it.
import { member } from './club/me.js';
/** @import { Answer } from './app.js' */
/** @import { Session } from './types.js' */

const prefix = '/api/v1';
const tokenKey = 'outflank-admin';
const retryAfter = 1500;
// The server speaks at least every ten seconds.
const silence = 25_000;

export class Client {
  live = true;
  /** @type {Session} */
  session = { read: true, admin: false, admin_enabled: true, rooms: false };
  /** Why the page may be out of date, if it may. */
  trouble = '';
  onchange = () => {};

  /** @type {string[]} */
  #paths = [];
  /** @type {(answer: Answer) => void} */
  #take = () => {};
  /** @type {EventSource | undefined} */
  #events;
  #timer = 0;
  /** @type {Set<string>} */
  #unanswered = new Set();

  constructor() {
    // A hidden tab would keep workers sending moves, and use up one of the browser's six connections.
    document.addEventListener('visibilitychange', () => this.#connect());
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string} [body]
   * @param {string | null} [token]
   * @returns {Promise<any>}
   */
  async call(method, path, body, token = sessionStorage.getItem(tokenKey)) {
    const headers = { Authorization: `Bearer ${token ?? ''}`, 'X-Outflank-Member': member()?.token ?? '' };
    if (!token) Reflect.deleteProperty(headers, 'Authorization'); // it would replace a proxy's own
    const response = await fetch(prefix + path, { method, body, headers }).catch(() => {
      throw new Error('the dashboard cannot be reached');
    });
    const reply = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
    if (response.status === 401) await this.signIn();
    if (!response.ok) throw new Error(reply.error, { cause: reply.reason });
    return reply;
  }

  /**
   * Finds out what a token allows, or else the one that this tab has.
   * @param {string} [token]
   */
  async signIn(token) {
    // A header can hold nothing else, and no token of ours does.
    this.session = await this.call('GET', '/session', undefined, token?.replace(/[^ -~]/g, '?'));
    if (!this.session.admin) sessionStorage.removeItem(tokenKey);
    else if (token) sessionStorage.setItem(tokenKey, token);
    this.onchange();
    if (!this.#events) this.#connect();
  }

  /**
   * @param {string[]} paths
   * @param {(answer: Answer) => void} take
   */
  watch(paths, take) {
    [this.#paths, this.#take] = [paths, take];
    this.#connect();
  }

  /** @param {string} trouble */
  #say(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.onchange();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#events?.close();
    this.#events = undefined;
    this.#unanswered.clear();
  }

  #connect() {
    this.#hangUp();
    if (document.hidden || !this.session.read) return;
    if (!this.#paths.length) {
      this.#say('');
      return;
    }
    const events = new EventSource(`${prefix}/events?${new URLSearchParams(this.#paths.map((path) => ['watch', path]))}`);
    const heard = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#lost(), silence);
    };
    this.#events = events;
    heard();
    events.addEventListener('beat', heard);
    events.onerror = () => this.#lost();
    events.onmessage = (event) => {
      heard();
      this.#hear(JSON.parse(event.data));
    };
  }

  /** @param {Answer} answer */
  #hear(answer) {
    if (answer.status === 503) {
      // The page keeps what it had.
      this.#unanswered.add(answer.path);
      this.#say(`Waiting: ${answer.body.error}.`);
      return;
    }
    this.#unanswered.delete(answer.path);
    if (!this.#unanswered.size) this.#say('');
    this.#take(answer);
  }

  // A browser gives up for good after some failures, so the retrying is ours.
  #lost() {
    this.#hangUp();
    this.#say('The connection is lost, so this may be out of date. It will come back by itself.');
    this.#timer = setTimeout(() => this.signIn().catch(() => this.#lost()), retryAfter);
  }
}
