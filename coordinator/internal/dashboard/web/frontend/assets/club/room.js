// A room's page: the board, the chat, the people and the TALK button.
import { pageThatOpened } from '../contests/play.js';
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { card, copyFields, emptyState, notice, hiddenHeading } from '../components.js';
import { replay } from '../rules.js';
import { chat } from './chat.js';
import { gameControls, peopleList, statusText } from './controls.js';
import { hasEntered, roomReadyNotice } from './daily.js';
import { RoomConnection } from './connection.js';
import { guestName, member, setGuestName, setMember, mutedPeople, suggestedName } from './identity.js';
import { roomSettingsText } from './rooms.js';
import { nameplate, playingBoard } from './playing-board.js';
import { Voice } from './voice.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Listing, Table } from './types.js' */

/**
 * Returns a yes-or-no setting that this browser stores.
 * @param {string} name
 */
const preference = (name) => ({
  get: () => localStorage.getItem(`outflank-${name}`) === 'yes',
  set: (/** @type {boolean} */ on) => localStorage.setItem(`outflank-${name}`, on ? 'yes' : ''),
});
const [classicStones, soundsMuted] = [preference('classic'), preference('quiet')];

/** @param {Voice} voice */
function talkButton(voice) {
  const key = (/** @type {() => void} */ act) => (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== ' ' && event.key !== 'Enter') return;
    event.preventDefault();
    if (!event.repeat) act();
  };
  const release = () => voice.release();
  return h('button.talk', {
    type: 'button', title: 'Hold to speak to the room', 'aria-pressed': String(voice.talking),
    onpointerdown: (event) => { event.currentTarget.setPointerCapture(event.pointerId); voice.press(); },
    onpointerup: release, onpointercancel: release, onblur: release, onkeydown: key(() => voice.press()), onkeyup: key(release), oncontextmenu: (event) => event.preventDefault(),
  }, 'TALK');
}

/**
 * @param {RoomConnection} connection
 * @param {View} view
 */
function entryForm(connection, view) {
  const refusal = connection.refusal;
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (refusal?.reason === 'member') setMember(null);
    setGuestName(String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('name')).trim());
    connection.open();
    view.redraw();
  }
  if (refusal && !['name', 'member'].includes(refusal.reason)) {
    const again = ['full', 'elsewhere'].includes(refusal.reason) && h('p', {}, h('button', { type: 'button', onclick: () => connection.open() }, 'Try again'));
    return h('section.card', { role: 'alert' }, emptyState(`${capitalise(refusal.text)}.`, again, h('p', {}, view.link('/rooms', 'See the other rooms'))));
  }
  return card('Come in', { about: ['A name is all that a guest needs. Members ', view.link('/ladder', 'sign in'), ' to play for the ladder.'], class: 'narrow' },
    h('form.fields', { onsubmit },
      h('label.grow', {}, 'Your name', h('input', { name: 'name', required: true, maxlength: 24, defaultValue: suggestedName(), autocomplete: 'nickname' })),
      h('button.primary', { type: 'submit' }, 'Come in')),
    h('div', { role: 'alert' }, refusal && notice('error', refusal.reason === 'member' ? 'Your sign-in has run out.' : `${capitalise(refusal.text)}.`)));
}

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function roomPage(view, client) {
  const voice = new Voice({ frame: (frame) => { if (!connection.congested) connection.send(frame); }, change: view.redraw });
  const connection = new RoomConnection(view.params[0], {
    change: view.redraw,
    line: (line) => { if (line.kind === 'sound' && !soundsMuted.get() && !mutedPeople.has(line.from)) voice.sound(line.text); },
    voice: (from, frame) => { if (!mutedPeople.has(from)) voice.playFrame(from, frame); },
  });
  const controls = gameControls(view, connection);
  const people = peopleList(view, connection, (id) => (id === connection.you?.id ? voice.talking : voice.speaking(id)));
  const copyField = copyFields(view);
  const enableAudio = () => { voice.enableAudio(); };
  // The clocks and the "speaking" labels change without any message from the room.
  const timer = setInterval(view.redraw, 250);
  let [flipped, entrant] = [false, false];
  const listening = new AbortController();
  const options = { signal: listening.signal };
  for (const event of ['pointerup', 'keydown']) addEventListener(event, enableAudio, options);
  // A browser may keep a page that has been left, with its connection open, for the Back button.
  addEventListener('pagehide', () => connection.close(), options);
  addEventListener('pageshow', (event) => { if (event.persisted && connection.you) connection.open(); }, options);
  if (navigator.userActivation?.hasBeenActive) enableAudio();
  if (member() || guestName()) connection.open();
  // Only entrants watch the knockout, because the server allows fewer event streams than people in rooms.
  if (member()) client.call('GET', '/daily').then(hasEntered, () => true).then((entered) => { entrant = entered; });

  /** @param {Table} table */
  function game(table) {
    const steps = replay(table.start, table.moves);
    const { position, ply } = steps[steps.length - 1];
    const [palette, playing, turn] = [classicStones.get() ? 'classic' : 'colour', Boolean(table.id) && !table.ended, position.turn === 'X' ? 0 : 1];
    const myTurn = playing && connection.connected && table.seats?.[turn].id === connection.you?.id;
    const passed = playing && steps[steps.length - 1].pass && connection.lines.findLast((line) => line.kind === 'pass');
    view.title(...(myTurn ? ['Your move'] : []), connection.room?.title ?? '');
    return h(`section.card.game.${palette}`, { 'aria-label': 'Game' },
      h('div.plates', {}, ['X', 'O'].map((side, i) => nameplate(position, side, table.seats?.[i], {
        palette, toMove: playing && i === turn, elapsed: connection.connected ? performance.now() - connection.tableAt : 0, you: table.seats?.[i].id === connection.you?.id,
      }))),
      playingBoard(steps, { palette, flipped, playing, play: myTurn ? (square) => connection.send({ type: 'move', square, ply }) : undefined }),
      h('p.standing', { 'aria-live': table.seats ? 'polite' : 'off' }, passed && [passed.text, ' '], h('b', {}, statusText(connection, table, turn))),
      controls(table));
  }

  /**
   * @param {Listing} room
   * @param {Table} table
   */
  function roomView(room, table) {
    const playing = game(table); // drawn first, so that roomReadyNotice can replace the page's title
    const choice = (/** @type {string} */ text, /** @type {typeof classicStones} */ p) =>
      h('label.check', {}, h('input', { type: 'checkbox', checked: p.get(), onchange: (event) => p.set(event.target.checked) }), text);
    return [
      h('div.room-top', {},
        talkButton(voice),
        h('div', {}, h('h1', {}, h('bdi', {}, room.title)), h('p.quiet', {}, roomSettingsText(room), room.ladder && table.id && !table.rated && ' · this game is unrated',
          room.contest && [' · unrated, and not kept · ', view.link(pageThatOpened(room), 'Back to the contest')]))),
      h('div.notices', { role: 'status' },
        !connection.connected && notice('warning', 'The connection is lost.', 'You will be back in by yourself, and the game is kept.'),
        voice.warning && notice('warning', '', voice.warning)),
      entrant && roomReadyNotice(view, room.id),
      h('div.room', {},
        playing,
        h('div.stack', {},
          chat(connection, () => { flipped = !flipped; view.redraw(); }),
          people(),
          h('section.card.settings', { 'aria-label': 'Link and settings' },
            copyField('The link to this room', location.href, 'invitation'),
            h('div.fields', {}, choice('Black and white stones', classicStones), choice('Mute sounds', soundsMuted), h('a', { href: '/help', target: '_blank' }, 'Rules and advice'))))),
    ];
  }

  return {
    onLeave() {
      clearInterval(timer);
      listening.abort();
      connection.close();
      voice.close();
    },
    onKeyDown(event) {
      // Typing anywhere moves the focus to the chat, and the browser then puts the letter there.
      const typing = event.target instanceof Element && event.target.closest('input:not([type=checkbox], [readonly]), select');
      if (event.key.length === 1 && event.key !== ' ' && !typing) document.getElementById('say')?.focus({ preventScroll: true });
    },
    render() {
      if (!connection.refusal && connection.room && connection.table) return roomView(connection.room, connection.table);
      view.title('Room');
      return [hiddenHeading('Room'), connection.refusal || !(member() || guestName()) ? entryForm(connection, view) : h('p.loading', {}, 'Coming in…')];
    },
  };
}
