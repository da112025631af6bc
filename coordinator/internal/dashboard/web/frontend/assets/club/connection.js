// The WebSocket to a room, and the room's state as last received. The socket reconnects by itself.
import { guest, guestSeat, member } from './identity.js';
/** @import { Identity, ChatLine, Listing, Message, Person, Table } from './types.js' */

const maxLines = 200;
// The room sends a heartbeat every four seconds.
const silenceTimeout = 14_000;
// A voice frame starts with the speaker's id.
const idLength = 24;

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
  /** @type {(ChatLine & {n: number})[]} */
  lines = [];
  /** When the latest table arrived, by performance.now. The clocks count down from then. */
  tableAt = 0;
  connected = false;
  /** @type {{reason: string, text: string} | undefined} */
  refusal;

  #id;
  #listeners;
  #lineCount = 0;
  #timer = 0;
  /** @type {WebSocket | undefined} */
  #socket;

  /**
   * @param {string} id
   * @param {{change: () => void, line: (line: ChatLine) => void, voice: (from: string, sound: Uint8Array) => void}} listeners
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
    socket.onopen = () => socket.send(JSON.stringify(member() && !guestSeat.isIn(this.#id) ? { member: member()?.token } : guest()));
    socket.onclose = () => this.#reconnectLater();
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
    [this.#socket, this.connected] = [undefined, false];
  }

  /**
   * Sends a message to the room. Returns false if there is no connection.
   * @param {object} message an action, or a Uint8Array of voice
   */
  send(message) {
    if (this.connected) this.#socket?.send(message instanceof Uint8Array ? message : JSON.stringify(message));
    return this.connected;
  }

  /** True when so much is waiting to be sent that more voice would arrive late. */
  get congested() {
    return (this.#socket?.bufferedAmount ?? 0) > 16_000;
  }

  /** @param {ChatLine} line */
  addLine(line) {
    this.lines = [...this.lines.slice(1 - maxLines), { ...line, n: this.#lineCount++ }];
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
    } else if (m.error && this.connected) {
      this.addLine({ kind: 'error', text: m.error });
    }
    // After a reconnection the room sends its recent lines again.
    const unseen = (m.lines ?? []).filter((line) => !this.lines.some((seen) => seen.id === line.id));
    if (m.you) [this.you, this.room, this.bots, this.connected] = [m.you, m.room, m.bots ?? [], true];
    if (m.table) {
      [this.table, this.tableAt] = [m.table, performance.now()];
      guestSeat.set(this.#id, !m.table.ended && Boolean(m.table.seats?.some((seat) => seat.id === this.you?.id && !seat.member)));
    }
    this.people = m.people ?? this.people;
    for (const line of unseen) {
      this.addLine(line);
      if (!m.you) this.#listeners.line(line);
    }
    this.#listeners.change();
  }
}
