// A room's page: the board, the chat, the people and the TALK button.
import { pageThatOpened } from '../contests/play.js';
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { card, copyFields, emptyState, notice, hiddenHeading } from '../components.js';
import { replay } from '../rules.js';
import { chat } from './chat.js';
import { gameControls, peopleList } from './controls.js';
import { RoomConnection } from './connection.js';
import { guestName, member, onMemberChange, setGuestName, setMember, mutedPeople, suggestedName } from './identity.js';
import { roomSettingsText } from './rooms.js';
import { focusBoard, nameplate, playingBoard } from './playing-board.js';
import { clockOf, gameStatus, seatOf } from './status.js';
import { classicStones, preference, roomPalette } from './stones.js';
import { Voice } from './voice.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Listing, Table } from './types.js' */

const soundsMuted = preference('quiet');

/**
 * @param {Voice} voice
 * @param {() => void} press
 */
function talkButton(voice, press) {
  const key = (/** @type {() => void} */ act) => (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== ' ' && event.key !== 'Enter') return;
    event.preventDefault();
    if (!event.repeat) act();
  };
  const release = () => voice.release();
  return h('button.talk', {
    type: 'button', title: 'Hold to speak to the room', 'aria-pressed': String(voice.talking),
    onpointerdown: (event) => { event.currentTarget.setPointerCapture(event.pointerId); press(); },
    onpointerup: release, onpointercancel: release, onblur: release, onkeydown: key(press), onkeyup: key(release), oncontextmenu: (event) => event.preventDefault(),
  }, 'TALK');
}

/**
 * @param {RoomConnection} connection
 * @param {View} view
 * @param {{reason: string, text: string}} refusal
 */
function entryForm(connection, view, refusal) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (refusal.reason === 'member') setMember(null);
    setGuestName(String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('name')).trim());
    connection.open();
    view.redraw();
  }
  if (!['name', 'member'].includes(refusal.reason)) {
    const again = ['full', 'elsewhere'].includes(refusal.reason) && h('p', {}, h('button', { type: 'button', onclick: () => connection.open() }, 'Try again'));
    return h('section.card', { role: 'alert' }, emptyState(`${capitalise(refusal.text)}.`, again, h('p', {}, view.link('/rooms', 'See the other rooms'))));
  }
  return card('Come in', { about: ['A name is all that a guest needs. Members ', view.link('/ladder', 'sign in'), ' to play for the ladder.'], class: 'narrow' },
    h('form.fields', { onsubmit },
      h('label.grow', {}, 'Your name', h('input', { name: 'name', required: true, maxlength: 24, defaultValue: suggestedName(), autocomplete: 'nickname' })),
      h('button.primary', { type: 'submit' }, 'Come in')),
    h('div', { role: 'alert' }, (refusal.reason === 'member' || guestName()) && notice('error', refusal.reason === 'member' ? 'You are no longer signed in.' : `${capitalise(refusal.text)}.`)));
}

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function roomPage(view, client) {
  const { actions } = view;
  const voice = new Voice({ frame: (frame) => connection.sendVoice(frame), change: view.redraw, fail: (why) => actions.refuse('talk', why) });
  const connection = new RoomConnection(view.params[0], {
    change: view.redraw,
    line: (line) => { if (line.kind === 'sound' && !soundsMuted.get() && !mutedPeople.has(line.from)) voice.sound(line.text); },
    voice: (from, frame) => voice.playFrame(from, frame, mutedPeople.has(from)),
    error: (text) => actions.refuse('board', text),
    // If the read token is no longer accepted, the router then asks for it in place of this page.
    failed: () => { client.refreshSession().catch(() => {}); },
  });
  const speaking = (/** @type {string} */ id) => (id === connection.you?.id ? voice.talking && !voice.crowdedOut : voice.speaking(id));
  const copyField = copyFields(view);
  const enableAudio = () => { voice.enableAudio(); };
  // The clocks and the "speaking" labels change without any message from the room.
  const timer = setInterval(view.redraw, 250);
  let flipped = false;
  let shownStage = '';
  const listening = new AbortController();
  const options = { signal: listening.signal };
  for (const event of ['pointerup', 'keydown']) addEventListener(event, enableAudio, options);
  // A browser may keep a page that has been left, with its connection open, for the Back button.
  addEventListener('pagehide', () => connection.close(), options);
  addEventListener('pageshow', (event) => { if (event.persisted && connection.you) connection.open(); }, options);
  // Somebody who signs in from another tab comes back in, and takes their own seat in a knockout's room.
  onMemberChange(() => {
    if (member() && (connection.refusal?.reason === 'member' || (connection.table?.tie && !connection.you?.member))) connection.open();
  }, options);
  if (navigator.userActivation?.hasBeenActive) enableAudio();
  // Even without a name, so that a room which does not exist says so before one is asked for.
  connection.open();

  function talk() {
    actions.clear();
    if (connection.me?.muted) actions.refuse('talk', 'The moderator has muted you.');
    else voice.press();
  }

  /**
   * Moves the focus to the board when this person's game begins, from the button that began it, which is about to go.
   * @param {Table} table
   */
  function followWithFocus({ id, seats, ended }) {
    const mine = seats?.find((seat) => seat.id === connection.you?.id);
    const stage = mine && !ended ? `${id} ${mine.undecided}` : '';
    if (stage && stage !== shownStage && document.activeElement?.closest('.actions')) queueMicrotask(focusBoard);
    shownStage = stage;
  }

  /** @param {Table} table */
  function game(table) {
    const steps = replay(table.start, table.moves);
    const { position, ply } = steps[steps.length - 1];
    const [palette, playing, turn] = [roomPalette(), Boolean(table.id) && !table.ended, seatOf(position.turn)];
    const myTurn = playing && connection.connected && table.seats?.[turn].id === connection.you?.id;
    // A move is not one of the page's actions, so that the next may follow as fast as one likes.
    const play = (/** @type {string} */ square) => {
      actions.clear();
      connection.request({ type: 'move', game: table.id, square, ply }).catch(({ message }) => actions.refuse(`game ${table.id}`, message));
    };
    view.title(...(myTurn ? ['Your move'] : []), connection.room?.title ?? '');
    followWithFocus(table);
    return h(`section.card.game.${palette}`, { 'aria-label': 'Game' },
      h('div.plates', {}, ['X', 'O'].map((side, i) => nameplate(position, side, table.seats?.[i], {
        palette, toMove: playing && i === turn, clock: clockOf(connection, table, i, turn), you: table.seats?.[i].id === connection.you?.id,
      }))),
      playingBoard(steps, { palette, flipped, playing, play: myTurn ? play : undefined }),
      gameStatus(connection, table, steps, palette),
      actions.outcome('board', { facts: table.moves }),
      gameControls(view, connection, table));
  }

  /**
   * @param {Listing} room
   * @param {Table} table
   */
  function roomView(room, table) {
    const playing = game(table);
    const choice = (/** @type {string} */ text, /** @type {typeof classicStones} */ p) =>
      h('label.check', {}, h('input', { type: 'checkbox', checked: p.get(), onchange: (event) => p.set(event.target.checked) }), text);
    return [
      h('div.room-top', {},
        talkButton(voice, talk),
        h('div', {}, h('h1', {}, h('bdi', {}, room.title)), h('p.quiet', {}, roomSettingsText(room), room.ladder && table.id && !table.rated && ' · this game is unrated',
          room.contest && [' · unrated, and not kept · ', view.link(pageThatOpened(room), 'Back to the contest')]))),
      h('div.notices', { role: 'status' },
        !connection.connected && notice('warning', 'The connection is lost.', 'This page will reconnect by itself.'),
        actions.outcome('talk', { facts: connection.me?.muted })),
      h('div.room', {},
        playing,
        h('div.stack', {},
          chat(view, connection, () => { flipped = !flipped; view.redraw(); }),
          peopleList(view, connection, speaking),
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
      // Typing anywhere moves the focus to the chat, and the browser then puts the letter there. So a menu of bots never jumps to a letter.
      const typing = event.target instanceof Element && event.target.closest('input:not([type=checkbox], [readonly])');
      if (event.key.length === 1 && event.key !== ' ' && !typing) document.getElementById('say')?.focus({ preventScroll: true });
    },
    render() {
      if (!connection.refusal && connection.room && connection.table) return roomView(connection.room, connection.table);
      view.title('Room');
      return [hiddenHeading('Room'), connection.refusal ? entryForm(connection, view, connection.refusal) : h('p.loading', {}, 'Coming in…')];
    },
  };
}
