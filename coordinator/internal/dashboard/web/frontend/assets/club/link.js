// A connection to a room, and what the room has said. It comes back by itself.
import { guest, guestSeat, member } from './me.js';
/** @import { Identity, Line, Listing, Message, Person, Table } from './types.js' */

const keptLines = 200;
// The room speaks every four seconds.
const silence = 14_000;
const idLength = 24;

export class Link {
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
  /** @type {(Line & {n: number})[]} */
  lines = [];
  /** When the table came, by performance.now. */
  tableAt = 0;
  connected = false;
  /** @type {{reason: string, text: string} | undefined} */
  refusal;

  #id;
  #on;
  #count = 0;
  #timer = 0;
  /** @type {WebSocket | undefined} */
  #socket;

  /**
   * @param {string} id
   * @param {{change: () => void, line: (line: Line) => void, voice: (from: string, sound: Uint8Array) => void}} on
   */
  constructor(id, on) {
    this.#id = id;
    this.#on = on;
  }

  open() {
    this.close();
    this.refusal = undefined;
    const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/api/v1/rooms/${encodeURIComponent(this.#id)}/socket`);
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => socket.send(JSON.stringify(member() && !guestSeat.isIn(this.#id) ? { member: member()?.token } : guest()));
    socket.onclose = () => this.#lost();
    socket.onmessage = ({ data }) => {
      this.#expect();
      if (typeof data === 'string') this.#hear(JSON.parse(data));
      else this.#on.voice(new TextDecoder().decode(data.slice(0, idLength)), new Uint8Array(data, idLength));
    };
    this.#expect();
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
   * Reports whether it could be sent.
   * @param {object} message an action, or a Uint8Array of voice
   */
  send(message) {
    if (this.connected) this.#socket?.send(message instanceof Uint8Array ? message : JSON.stringify(message));
    return this.connected;
  }

  /** Is true when so much is waiting to be sent that more voice would only come late. */
  get congested() {
    return (this.#socket?.bufferedAmount ?? 0) > 16_000;
  }

  /** @param {Line} line */
  add(line) {
    this.lines = [...this.lines.slice(1 - keptLines), { ...line, n: this.#count++ }];
    this.#on.change();
  }

  #expect() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lost(), silence);
  }

  #lost() {
    this.close();
    // The chance keeps a whole club from knocking at once.
    this.#timer = setTimeout(() => this.open(), 500 + 1000 * Math.random());
    this.#on.change();
  }

  /** @param {Message} m */
  #hear(m) {
    if (m.refused === 'name' && member() && guestSeat.isIn(this.#id)) { // the seat has gone meanwhile
      guestSeat.set(this.#id, false);
      this.open();
    } else if (m.refused) {
      this.close();
      this.refusal = { reason: m.refused, text: m.error ?? '' };
    } else if (m.error && this.connected) {
      this.add({ kind: 'error', text: m.error });
    }
    // One who comes back has most of the earlier lines already.
    const unseen = (m.lines ?? []).filter((line) => !this.lines.some((seen) => seen.id === line.id));
    if (m.you) [this.you, this.room, this.bots, this.connected] = [m.you, m.room, m.bots ?? [], true];
    if (m.table) {
      [this.table, this.tableAt] = [m.table, performance.now()];
      guestSeat.set(this.#id, !m.table.ended && Boolean(m.table.seats?.some((seat) => seat.id === this.you?.id && !seat.member)));
    }
    this.people = m.people ?? this.people;
    for (const line of unseen) {
      this.add(line);
      if (!m.you) this.#on.line(line);
    }
    this.#on.change();
  }
}
