// The pages' client for the API: requests, the session, and the event stream that keeps pages up to date.
import { member, setMember } from './club/identity.js';
import { isPolled, poll } from './polling.js';
/** @import { Answer } from './app.js' */
/** @import { Session as SharedSession } from './types.js' */
/** @typedef {SharedSession & {author?: boolean, name?: string, tokens?: boolean}} Session */

export const prefix = '/api/v1';
const tokenKey = 'outflank-admin';
const retryDelay = 1500;
// The server sends a heartbeat every ten seconds.
const silenceTimeout = 25_000;

/** @param {Response} response */
const bodyOf = (response) => response.json().catch(() => ({ error: `the server answered ${response.status}` }));

/** @param {Response} response */
const errorOf = (response) => bodyOf(response).then((reply) => new Error(reply.error, { cause: reply.reason }));

export class Client {
  live = true;
  /** @type {Session} */
  session = { read: true, admin: false, admin_enabled: true, rooms: false };
  /** Says why the page may be out of date. It is empty while all is well. */
  warning = '';
  /** True from when the server stops accepting this tab's token, until another is tried. */
  tokenRefused = false;
  onchange = () => {};

  /** @type {string[]} */
  #paths = [];
  /** @type {(answer: Answer) => void} */
  #onAnswer = () => {};
  /** @type {EventSource | undefined} */
  #events;
  #timer = 0;
  #couldRead = false;
  #polling = new AbortController();
  /** @type {Set<string>} */
  #unanswered = new Set();

  constructor() {
    // A hidden tab would keep workers sending moves, and use up one of the browser's six connections.
    document.addEventListener('visibilitychange', () => this.#connect());
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string | Blob} [body]
   * @param {string | null} [token]
   */
  async #send(method, path, body, token = sessionStorage.getItem(tokenKey)) {
    const headers = { Authorization: `Bearer ${token ?? ''}`, 'X-Outflank-Member': member()?.token ?? '' };
    if (!token) Reflect.deleteProperty(headers, 'Authorization'); // an empty header would replace the credentials for a proxy
    const response = await fetch(prefix + path, { method, body, headers }).catch(() => {
      throw new Error('the dashboard cannot be reached');
    });
    if (response.status === 401 && path !== '/session') await this.refreshSession();
    return response;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string | Blob} [body]
   * @param {string | null} [token]
   * @returns {Promise<any>}
   */
  async call(method, path, body, token) {
    const sent = member()?.token;
    const response = await this.#send(method, path, body, token);
    if (response.ok) return bodyOf(response);
    const error = await errorOf(response);
    if (error.cause === 'member' && sent === member()?.token) setMember(null); // so that the page asks for the password again
    throw error;
  }

  /**
   * @param {string} path
   * @param {object} [body] sent as JSON, unless it is a file
   */
  post(path, body = {}) {
    return this.call('POST', path, body instanceof Blob ? body : JSON.stringify(body));
  }

  /**
   * Saves a file that needs the token, which a plain link could not send.
   * @param {string} path
   * @param {string} name
   */
  async download(path, name) {
    const response = await this.#send('GET', path);
    if (!response.ok) throw await errorOf(response);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement('a'), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** Asks the server what this tab's stored token allows. */
  async refreshSession() {
    const session = await this.call('GET', '/session');
    const lostRole = sessionStorage.getItem(tokenKey) && !session.admin && !session.author;
    if (lostRole || (this.#couldRead && !session.read)) this.tokenRefused = true;
    this.#setSession(session);
  }

  /**
   * Asks the server what a token allows, and stores the token for this tab if it is an admin's or an author's.
   * @param {string} token
   */
  async signIn(token) {
    // A header can hold only printable ASCII, and no valid token has anything else.
    const session = await this.call('GET', '/session', undefined, token.replace(/[^ -~]/g, '?'));
    if ((session.admin || session.author) && token) sessionStorage.setItem(tokenKey, token);
    this.tokenRefused = false;
    this.#setSession(session);
  }

  /** Forgets the token. A cookie for reading stays valid. */
  async signOut() {
    this.#setSession(await this.call('GET', '/session', undefined, null));
  }

  /** @param {Session} session */
  #setSession(session) {
    [this.session, this.#couldRead] = [session, session.read];
    if (!session.admin && !session.author) sessionStorage.removeItem(tokenKey);
    this.onchange();
    if (!this.#events) this.#connect();
  }

  /**
   * @param {string[]} paths
   * @param {(answer: Answer) => void} onAnswer
   */
  watch(paths, onAnswer) {
    [this.#paths, this.#onAnswer] = [paths, onAnswer];
    this.#connect();
  }

  /** Asks again at once for the watched paths that the event stream does not carry. */
  pollNow() {
    this.#polling.abort();
    this.#polling = new AbortController();
    const get = async (/** @type {string} */ path) => {
      const response = await this.#send('GET', path);
      return { path, status: response.status, body: await bodyOf(response) };
    };
    for (const path of this.#paths.filter(isPolled)) poll(path, get, (answer) => this.#onEvent(answer), this.#polling.signal);
  }

  /** @param {string} warning */
  #setWarning(warning) {
    if (warning === this.warning) return;
    this.warning = warning;
    this.onchange();
  }

  #disconnect() {
    clearTimeout(this.#timer);
    this.#events?.close();
    this.#events = undefined;
    this.#polling.abort();
    this.#unanswered.clear();
  }

  #connect() {
    this.#disconnect();
    if (document.hidden) return;
    this.pollNow();
    const streamed = this.#paths.filter((path) => !isPolled(path));
    if (!streamed.length || !this.session.read) {
      this.#setWarning('');
      return;
    }
    const events = new EventSource(`${prefix}/events?${new URLSearchParams(streamed.map((path) => ['watch', path]))}`);
    const resetSilenceTimer = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#reconnectLater(), silenceTimeout);
    };
    this.#events = events;
    resetSilenceTimer();
    events.addEventListener('beat', resetSilenceTimer);
    events.onerror = () => this.#reconnectLater();
    events.onmessage = (event) => {
      resetSilenceTimer();
      this.#onEvent(JSON.parse(event.data));
    };
  }

  /** @param {Answer} answer */
  #onEvent(answer) {
    if (answer.status === 503) {
      // The coordinator is unavailable for now, so the page keeps its last data.
      this.#unanswered.add(answer.path);
      this.#setWarning(`Waiting: ${answer.body.error}.`);
      return;
    }
    this.#unanswered.delete(answer.path);
    if (!this.#unanswered.size) this.#setWarning('');
    this.#onAnswer(answer);
  }

  // EventSource stops retrying after some kinds of failure, so this client reconnects by itself.
  #reconnectLater() {
    this.#disconnect();
    this.#setWarning('The connection is lost, so this may be out of date. It will come back by itself.');
    this.#timer = setTimeout(() => this.refreshSession().catch(() => this.#reconnectLater()), retryDelay);
  }
}
