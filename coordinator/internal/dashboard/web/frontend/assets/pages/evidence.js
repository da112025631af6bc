import { h } from '../dom.js';

/**
 * A reversed column starts scrolled to its end.
 * @param {string[]} lines
 */
const tail = (lines) => h('pre', { tabindex: 0 }, h('span', {}, lines.join('\n')));

/**
 * The last lines of an engine that gave a game up.
 * @param {import('../types.js').Game} game
 * @param {boolean} open
 */
export const evidence = ({ dialogue, stderr }, open) => (dialogue || stderr) && h('details.evidence', { open },
  h('summary', {}, 'The engine’s last lines'),
  dialogue && [h('p.quiet', {}, 'Sent to it (>) and received from it (<)'), tail(dialogue.filter((line) => line.trim() !== '<'))],
  stderr && [h('p.quiet', {}, 'Its standard error'), tail(stderr)]);
