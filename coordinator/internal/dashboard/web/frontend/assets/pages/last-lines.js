import { h } from '../dom.js';

/**
 * Shows lines scrolled to their end, which the style sheet achieves with a reversed column.
 * @param {string[]} lines
 */
const tail = (lines) => h('pre', { tabindex: 0 }, h('span', {}, lines.join('\n')));

/**
 * Shows what an entrant's bot printed beside its moves.
 * @param {string[] | undefined} lines
 * @param {boolean} open whether the section starts unfolded
 */
export const botLog = (lines, open) => Boolean(lines?.length) && h('details.evidence', { open }, h('summary', {}, 'What your bot printed'), tail(lines ?? []));

/**
 * Shows the last input and output of the engine that forfeited a game.
 * @param {import('../types.js').Game} game
 * @param {boolean} open whether the section starts unfolded
 */
export const lastLines = ({ dialogue, stderr }, open) => (dialogue || stderr) && h('details.evidence', { open },
  h('summary', {}, 'The engine’s last lines'),
  dialogue && [h('p.quiet', {}, 'Sent to it (>) and received from it (<)'), tail(dialogue.filter((line) => line.trim() !== '<'))],
  stderr && [h('p.quiet', {}, 'Its standard error'), tail(stderr)]);
