// A room's chat, and the commands typed into it.
import { h } from '../dom.js';
import { capital } from '../format.js';
import { silenced } from './me.js';
import { sounds } from './sounds.js';
/** @import { Link } from './link.js' */
/** @import { Line } from './types.js' */

const credits = 'Outflank is free software under the MIT licence. Reversi was first sold in England in the 1880s; '
  + 'Goro Hasegawa gave it the fixed start and the name Othello in 1971. The sounds are made in your browser.';

/** @param {Link} link */
function who({ people, table }) {
  const seated = table?.ended ? [] : table?.seats ?? [];
  const watching = people.filter((p) => !seated.some((seat) => seat.id === p.id));
  const names = (/** @type {{name: string}[]} */ list) => list.map((p) => p.name).join(', ') || 'none';
  return `Players: ${names(seated)}. Spectators: ${names(watching)}.`;
}

/**
 * Reports whether the text has been dealt with.
 * @param {Link} link
 * @param {string} text
 * @param {() => void} flip
 */
function say(link, text, flip) {
  if (!text.startsWith('/')) return !text || link.send({ type: 'say', text });
  const word = text.slice(1).split(' ')[0].toLowerCase();
  const tell = (/** @type {string} */ answer) => link.add({ kind: 'own', text: answer });
  /** @type {Record<string, () => void>} */
  const commands = { flip, who: () => tell(who(link)), credits: () => tell(credits) };
  if (Object.hasOwn(sounds, word)) return link.send({ type: 'sound', text: word });
  if (Object.hasOwn(commands, word)) commands[word]();
  else tell(`${word && `There is no /${word}. `}The commands are ${[...Object.keys(commands), ...Object.keys(sounds)].map((name) => `/${name}`).join(', ')}.`);
  return true;
}

/** @param {Line} line */
function words({ kind, name, text }) {
  if (kind === 'say') return [h('b', {}, h('bdi', {}, name)), ' ', h('bdi', {}, text)];
  if (kind === 'sound') return ['♪ ', h('bdi', {}, name), ` ${sounds[text]?.does}`];
  return kind === 'error' ? `${capital(text)}.` : text;
}

/**
 * @param {Link} link
 * @param {() => void} flip
 */
export function chat(link, flip) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (document.getElementById('say'));
    if (say(link, input.value.trim(), flip)) input.value = '';
  }
  return h('section.card.chat', {},
    h('h2', {}, 'Chat'),
    // A reversed column stays scrolled to its end by itself.
    h('div.log', { tabindex: 0, role: 'log', 'aria-label': 'What has been said' },
      h('ol', {}, link.lines.filter((line) => !silenced.has(line.from)).map((line) => h('li', { 'data-key': line.n, 'data-kind': line.kind }, words(line))))),
    h('form.fields', { onsubmit },
      h('input.grow', { id: 'say', maxlength: 500, autocomplete: 'off', enterkeyhint: 'send', placeholder: 'Just start typing, or try /', 'aria-label': 'Say something' }),
      h('button', { type: 'submit' }, 'Send')));
}
