// A room's chat, and the commands that can be typed into the chat.
import { h } from '../dom.js';
import { mutedPeople } from './identity.js';
import { sounds } from './sounds.js';
/** @import { View } from '../app.js' */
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
 * Sends a chat message or runs a command. The promise rejects if the room does not take the message.
 * @param {RoomConnection} connection
 * @param {string} text
 * @param {() => void} flip
 */
async function handleInput(connection, text, flip) {
  if (!text.startsWith('/')) return connection.request({ type: 'say', text });
  const word = text.slice(1).split(' ')[0].toLowerCase();
  const showLocally = (/** @type {string} */ answer) => connection.addLine({ kind: 'own', text: answer });
  /** @type {Record<string, () => void>} */
  const commands = { flip, who: () => showLocally(whoIsHere(connection)), credits: () => showLocally(credits) };
  if (Object.hasOwn(sounds, word)) return connection.request({ type: 'sound', text: word });
  if (Object.hasOwn(commands, word)) return commands[word]();
  return showLocally(`${word && `There is no /${word}. `}The commands are ${[...Object.keys(commands), ...Object.keys(sounds)].map((name) => `/${name}`).join(', ')}.`);
}

/**
 * @param {RoomConnection} connection
 * @param {ChatLine} line
 */
function lineContent({ people }, { kind, from, name: nameThen, text }) {
  const name = people.find((p) => p.id === from)?.name ?? nameThen;
  if (kind === 'say') return [h('b', {}, h('bdi', {}, name)), ' ', h('bdi', {}, text)];
  if (kind === 'sound') return ['♪ ', h('bdi', {}, name), ` ${sounds[text]?.caption}`];
  return text;
}

/**
 * @param {View} view
 * @param {RoomConnection} connection
 * @param {() => void} flip
 */
export function chat({ actions }, connection, flip) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (document.getElementById('say'));
    const text = input.value.trim();
    if (!text) return;
    // The field is emptied at once, so that typing can go on, and gets back a line that is refused.
    input.value = '';
    actions.run('chat', () => handleInput(connection, text, flip).catch((refusal) => {
      input.value = `${text} ${input.value}`.trim();
      throw refusal;
    }), String(event.timeStamp));
  }
  return h('section.card.chat', {},
    h('h2', {}, 'Chat'),
    // The style sheet makes the log a reversed column, which stays scrolled to its end.
    h('div.log', { tabindex: 0, role: 'log', 'aria-label': 'What has been said' },
      h('ol', {}, connection.lines.filter((line) => !mutedPeople.has(line.from)).map((line) => h('li', { 'data-key': line.n, 'data-kind': line.kind }, lineContent(connection, line))))),
    h('form.fields', { onsubmit },
      h('input.grow', { id: 'say', maxlength: 500, autocomplete: 'off', enterkeyhint: 'send', placeholder: 'Just start typing, or try /', 'aria-label': 'Say something' }),
      h('button', { type: 'submit' }, 'Send')),
    actions.outcome('chat', { lead: 'Not sent.', facts: [connection.connected, connection.me?.muted] }));
}
