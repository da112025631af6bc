// The WebSocket to a room, and the room's state as last received. The socket reconnects by itself.
import { guest, guestSeat, member } from './identity.js';
/** @import { Identity, ChatLine, Listing, Message, Person, Table } from './types.js' */

const maxLines = 200;
// The room sends a heartbeat every four seconds.
const silenceTimeout = 14_000;
// A voice frame starts with the speaker's id.
const idLength = 24;
const maxBufferedVoice = 16_000; // bytes

/** Returns the secret that all of this browser's tabs share, by which a moderator's removal or mute holds for them all. */
function browserSecret() {
  const secret = localStorage.getItem('outflank-browser') ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  localStorage.setItem('outflank-browser', secret);
  return secret;
}

/**
 * @typedef {object} Listeners
 * @property {() => void} change
 * @property {(line: ChatLine) => void} line
 * @property {(from: string, sound: Uint8Array) => void} voice
 * @property {(text: string) => void} error is told of an error that answers no request
 * @property {() => void} failed is told when the socket has closed or could not open, for a reason that a browser does not give
 */

export class RoomConnection {
  /** @type {Identity | undefined} */
  you;
  /** @type {Listing | undefined} */
  room;
  /** @type {Table | undefined} */
  table;
  /** @type {Person[]} */
  people = [];
  /** @type {string[]} */
  bots = [];
  /** @type {(ChatLine & {n: number, at: number})[]} each with its number, and when it arrived */
  lines = [];
  connected = false;
  /** True from when the coordinator says that it is stopping until it is back. No clock runs meanwhile. */
  paused = false;
  /** @type {{reason: string, text: string} | undefined} */
  refusal;

  #id;
  #listeners;
  #lineCount = 0;
  #timer = 0;
  // Times are by performance.now.
  #tableAt = 0;
  #lostAt = 0;
  #lastRef = 0;
  /** @type {Map<number, (refusal?: string) => void>} */
  #unanswered = new Map();
  /** @type {WebSocket | undefined} */
  #socket;

  /**
   * @param {string} id
   * @param {Listeners} listeners
   */
  constructor(id, listeners) {
    this.#id = id;
    this.#listeners = listeners;
  }

  open() {
    this.close();
    this.refusal = undefined;
    const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/api/v1/rooms/${encodeURIComponent(this.#id)}/socket`);
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => socket.send(JSON.stringify({ ...(member() && !guestSeat.isIn(this.#id) ? { member: member()?.token } : guest()), browser: browserSecret() }));
    socket.onclose = () => {
      this.#reconnectLater();
      this.#listeners.failed();
    };
    socket.onmessage = ({ data }) => {
      this.#resetSilenceTimer();
      if (typeof data === 'string') this.#onMessage(JSON.parse(data));
      else this.#listeners.voice(new TextDecoder().decode(data.slice(0, idLength)), new Uint8Array(data, idLength));
    };
    this.#resetSilenceTimer();
  }

  close() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    if (this.connected) this.#lostAt = performance.now();
    [this.#socket, this.connected] = [undefined, false];
    for (const answer of this.#unanswered.values()) answer('the connection was lost, so this may not have arrived');
    this.#unanswered.clear();
  }

  /**
   * Asks the room to do something. The promise rejects with the room's refusal.
   * @param {object} action
   * @returns {Promise<void>}
   */
  request(action) {
    if (!this.connected) return Promise.reject(new Error('the connection is lost; try again when it is back'));
    const ref = ++this.#lastRef;
    this.#socket?.send(JSON.stringify({ ...action, ref }));
    return new Promise((resolve, reject) => {
      this.#unanswered.set(ref, (refusal) => (refusal ? reject(new Error(refusal)) : resolve()));
    });
  }

  /**
   * Sends a frame of voice, unless so much is waiting to be sent that it would arrive late.
   * @param {Uint8Array<ArrayBuffer>} frame
   */
  sendVoice(frame) {
    if (this.connected && this.#socket && this.#socket.bufferedAmount <= maxBufferedVoice) this.#socket.send(frame);
  }

  /** The milliseconds since the latest table arrived. Its clocks and deadlines count down from then. */
  get tableAge() {
    return performance.now() - this.#tableAt;
  }

  /** The milliseconds since the connection was last lost. */
  get lostFor() {
    return performance.now() - this.#lostAt;
  }

  /** This person's own entry among the room's people. */
  get me() {
    return this.people.find((p) => p.id === this.you?.id);
  }

  get moderates() {
    return Boolean(this.me?.moderator);
  }

  /** @param {ChatLine} line */
  addLine(line) {
    this.lines = [...this.lines.slice(1 - maxLines), { ...line, n: this.#lineCount++, at: performance.now() }];
    this.#listeners.change();
  }

  #resetSilenceTimer() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#reconnectLater(), silenceTimeout);
  }

  #reconnectLater() {
    this.close();
    // The random delay keeps a whole club from reconnecting at once.
    this.#timer = setTimeout(() => this.open(), 500 + 1000 * Math.random());
    this.#listeners.change();
  }

  /** @param {Message} m */
  #onMessage(m) {
    if (m.refused === 'name' && member() && guestSeat.isIn(this.#id)) { // the guest's seat is gone, so enter as the member
      guestSeat.set(this.#id, false);
      this.open();
    } else if (m.refused) {
      this.close();
      this.refusal = { reason: m.refused, text: m.error ?? '' };
    } else if (m.ref) {
      this.#unanswered.get(m.ref)?.(m.error);
      this.#unanswered.delete(m.ref);
    } else if (m.error && this.connected) {
      this.#listeners.error(m.error);
    }
    // After a reconnection the room sends its recent lines again.
    const unseen = (m.lines ?? []).filter((line) => !this.lines.some((seen) => seen.id === line.id));
    if (m.you) [this.you, this.bots, this.connected] = [m.you, m.bots ?? [], true];
    if (m.you || m.paused) this.paused = Boolean(m.paused);
    if (m.table) {
      [this.table, this.#tableAt] = [m.table, performance.now()];
      guestSeat.set(this.#id, !m.table.ended && Boolean(m.table.seats?.some((seat) => seat.id === this.you?.id && !seat.member)));
    }
    [this.room, this.people] = [m.room ?? this.room, m.people ?? this.people];
    for (const line of unseen) {
      this.addLine(line);
      if (!m.you) this.#listeners.line(line);
    }
    this.#listeners.change();
  }
}
