import { h } from '../dom.js';
import { capital } from '../format.js';
import { card, empty, notice, unseenHeading } from '../parts.js';
import { replay } from '../rules.js';
import { chat } from './chat.js';
import { gameControls, peopleList, standing } from './controls.js';
import { hasEntered, summons } from './daily.js';
import { Link } from './link.js';
import { guestName, member, setGuestName, setMember, silenced, usualName } from './me.js';
import { terms } from './rooms.js';
import { nameplate, playingBoard } from './table.js';
import { Voice } from './voice.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Listing, Table } from './types.js' */

/**
 * A choice that this browser keeps.
 * @param {string} name
 */
const preference = (name) => ({
  get: () => localStorage.getItem(`outflank-${name}`) === 'yes',
  set: (/** @type {boolean} */ on) => localStorage.setItem(`outflank-${name}`, on ? 'yes' : ''),
});
const [classic, quiet] = [preference('classic'), preference('quiet')];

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
 * @param {Link} link
 * @param {View} view
 */
function door(link, view) {
  const refusal = link.refusal;
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (refusal?.reason === 'member') setMember(null);
    setGuestName(String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('name')).trim());
    link.open();
    view.redraw();
  }
  if (refusal && !['name', 'member'].includes(refusal.reason)) {
    const again = ['full', 'elsewhere'].includes(refusal.reason) && h('p', {}, h('button', { type: 'button', onclick: () => link.open() }, 'Try again'));
    return h('section.card', { role: 'alert' }, empty(`${capital(refusal.text)}.`, again, h('p', {}, view.link('/rooms', 'See the other rooms'))));
  }
  return card('Come in', { about: ['A name is all that a guest needs. Members ', view.link('/ladder', 'sign in'), ' to play for the ladder.'], class: 'narrow' },
    h('form.fields', { onsubmit },
      h('label.grow', {}, 'Your name', h('input', { name: 'name', required: true, maxlength: 24, defaultValue: usualName(), autocomplete: 'nickname' })),
      h('button.primary', { type: 'submit' }, 'Come in')),
    h('div', { role: 'alert' }, refusal && notice('error', refusal.reason === 'member' ? 'Your sign-in has run out.' : `${capital(refusal.text)}.`)));
}

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function roomPage(view, client) {
  const voice = new Voice({ frame: (frame) => link.congested || link.send(frame), change: view.redraw });
  const link = new Link(view.params[0], {
    change: view.redraw,
    line: (line) => line.kind === 'sound' && !quiet.get() && !silenced.has(line.from) && voice.sound(line.text),
    voice: (from, frame) => silenced.has(from) || voice.hear(from, frame),
  });
  const controls = gameControls(view, link);
  const people = peopleList(view, link, (id) => (id === link.you?.id ? voice.talking : voice.speaking(id)));
  const wake = () => { voice.wake(); };
  // Clocks run, and speakers fall silent, without a word from the room.
  const timer = setInterval(view.redraw, 250);
  let [flipped, copied, entrant] = [false, false, false];
  const ended = new AbortController();
  const options = { signal: ended.signal };
  for (const event of ['pointerup', 'keydown']) addEventListener(event, wake, options);
  // A browser may keep a page that has been left, connection and all, for its Back button.
  addEventListener('pagehide', () => link.close(), options);
  addEventListener('pageshow', (event) => event.persisted && link.you && link.open(), options);
  if (navigator.userActivation?.hasBeenActive) wake();
  if (member() || guestName()) link.open();
  // Only entrants watch the knockout, as there are fewer event streams than places in rooms.
  if (member()) client.call('GET', '/daily').then(hasEntered, () => true).then((entered) => { entrant = entered; });

  function copy() {
    /** @type {HTMLInputElement} */ (document.getElementById('invitation')).select();
    // Only pages on HTTPS or localhost have the clipboard; on others the link is at least selected.
    navigator.clipboard?.writeText(location.href).then(() => { copied = true; }, () => {});
  }

  /** @param {Table} table */
  function game(table) {
    const steps = replay(table.start, table.moves);
    const { position, ply } = steps[steps.length - 1];
    const [look, playing, turn] = [classic.get() ? 'classic' : 'colour', Boolean(table.id) && !table.ended, position.turn === 'X' ? 0 : 1];
    const mine = playing && link.connected && table.seats?.[turn].id === link.you?.id;
    const passed = playing && steps[steps.length - 1].pass && link.lines.findLast((line) => line.kind === 'pass');
    view.title(...(mine ? ['Your move'] : []), link.room?.title ?? '');
    return h(`section.card.game.${look}`, { 'aria-label': 'Game' },
      h('div.plates', {}, ['X', 'O'].map((side, i) => nameplate(position, side, table.seats?.[i], {
        look, toMove: playing && i === turn, elapsed: link.connected ? performance.now() - link.tableAt : 0, you: table.seats?.[i].id === link.you?.id,
      }))),
      playingBoard(steps, { look, flipped, playing, play: mine ? (square) => link.send({ type: 'move', square, ply }) : undefined }),
      h('p.standing', { 'aria-live': table.seats ? 'polite' : 'off' }, passed && [passed.text, ' '], h('b', {}, standing(link, table, turn))),
      controls(table));
  }

  /**
   * @param {Listing} room
   * @param {Table} table
   */
  function inside(room, table) {
    const playing = game(table); // before the summons, whose title matters more
    const choice = (/** @type {string} */ text, /** @type {typeof classic} */ p) =>
      h('label.check', {}, h('input', { type: 'checkbox', checked: p.get(), onchange: (event) => p.set(event.target.checked) }), text);
    return [
      h('div.room-top', {},
        talkButton(voice),
        h('div', {}, h('h1', {}, h('bdi', {}, room.title)), h('p.quiet', {}, terms(room), room.ladder && table.id && !table.rated && ' · this game is unrated'))),
      h('div.notices', { role: 'status' },
        !link.connected && notice('warning', 'The connection is lost.', 'You will be back in by yourself, and the game is kept.'),
        voice.trouble && notice('warning', '', voice.trouble)),
      entrant && summons(view, room.id),
      h('div.room', {},
        playing,
        h('div.stack', {},
          chat(link, () => { flipped = !flipped; view.redraw(); }),
          people(),
          h('section.card.settings', { 'aria-label': 'Link and settings' },
            h('div.fields', {},
              h('label.grow', {}, 'The link to this room', h('input', { id: 'invitation', readonly: true, value: location.href })),
              h('button', { type: 'button', onclick: copy }, copied ? 'Copied' : 'Copy')),
            h('div.fields', {}, choice('Black and white stones', classic), choice('Mute sounds', quiet), h('a', { href: '/help', target: '_blank' }, 'Rules and advice'))))),
    ];
  }

  return {
    leave() {
      clearInterval(timer);
      ended.abort();
      link.close();
      voice.close();
    },
    key(event) {
      // The letter then lands in the chat by itself.
      const typing = event.target instanceof Element && event.target.closest('input:not([type=checkbox], [readonly]), select');
      if (event.key.length === 1 && event.key !== ' ' && !typing) document.getElementById('say')?.focus({ preventScroll: true });
    },
    render() {
      if (!link.refusal && link.room && link.table) return inside(link.room, link.table);
      view.title('Room');
      return [unseenHeading('Room'), link.refusal || !(member() || guestName()) ? door(link, view) : h('p.loading', {}, 'Coming in…')];
    },
  };
}
