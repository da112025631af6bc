// A room's chat, and the commands that can be typed into the chat.
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { mutedPeople } from './identity.js';
import { sounds } from './sounds.js';
/** @import { RoomConnection } from './connection.js' */
/** @import { ChatLine } from './types.js' */

const credits = 'Outflank is free software under the MIT licence. Reversi was first sold in England in the 1880s; '
  + 'Goro Hasegawa gave it the fixed start and the name Othello in 1971. The sounds are made in your browser.';

/** @param {RoomConnection} connection */
function whoIsHere({ people, table }) {
  const seated = table?.ended ? [] : table?.seats ?? [];
  const watching = people.filter((p) => !seated.some((seat) => seat.id === p.id));
  const names = (/** @type {{name: string}[]} */ list) => list.map((p) => p.name).join(', ') || 'none';
  return `Players: ${names(seated)}. Spectators: ${names(watching)}.`;
}

/**
 * Sends a chat message or runs a command. Returns false if a message could not be sent.
 * @param {RoomConnection} connection
 * @param {string} text
 * @param {() => void} flip
 */
function handleInput(connection, text, flip) {
  if (!text) return true;
  if (!text.startsWith('/')) return connection.send({ type: 'say', text });
  const word = text.slice(1).split(' ')[0].toLowerCase();
  const showLocally = (/** @type {string} */ answer) => connection.addLine({ kind: 'own', text: answer });
  /** @type {Record<string, () => void>} */
  const commands = { flip, who: () => showLocally(whoIsHere(connection)), credits: () => showLocally(credits) };
  if (Object.hasOwn(sounds, word)) return connection.send({ type: 'sound', text: word });
  if (Object.hasOwn(commands, word)) commands[word]();
  else showLocally(`${word && `There is no /${word}. `}The commands are ${[...Object.keys(commands), ...Object.keys(sounds)].map((name) => `/${name}`).join(', ')}.`);
  return true;
}

/** @param {ChatLine} line */
function lineContent({ kind, name, text }) {
  if (kind === 'say') return [h('b', {}, h('bdi', {}, name)), ' ', h('bdi', {}, text)];
  if (kind === 'sound') return ['♪ ', h('bdi', {}, name), ` ${sounds[text]?.caption}`];
  return kind === 'error' ? `${capitalise(text)}.` : text;
}

/**
 * @param {RoomConnection} connection
 * @param {() => void} flip
 */
export function chat(connection, flip) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (document.getElementById('say'));
    const handled = handleInput(connection, input.value.trim(), flip);
    if (handled) input.value = '';
  }
  return h('section.card.chat', {},
    h('h2', {}, 'Chat'),
    // The style sheet makes the log a reversed column, which stays scrolled to its end.
    h('div.log', { tabindex: 0, role: 'log', 'aria-label': 'What has been said' },
      h('ol', {}, connection.lines.filter((line) => !mutedPeople.has(line.from)).map((line) => h('li', { 'data-key': line.n, 'data-kind': line.kind }, lineContent(line))))),
    h('form.fields', { onsubmit },
      h('input.grow', { id: 'say', maxlength: 500, autocomplete: 'off', enterkeyhint: 'send', placeholder: 'Just start typing, or try /', 'aria-label': 'Say something' }),
      h('button', { type: 'submit' }, 'Send')));
}
