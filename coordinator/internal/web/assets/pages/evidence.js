import { h } from '../dom.js';

/**
 * The last lines of an engine that gave a game up.
 * @param {import('../types.js').Game} game
 * @param {boolean} open
 */
export const evidence = ({ dialogue, stderr }, open) => (dialogue || stderr) && h('details.evidence', { open },
  h('summary', {}, 'The engine’s last lines'),
  dialogue && [h('p.quiet', {}, 'Sent to it (>) and received from it (<)'), h('pre', { tabindex: 0 }, dialogue.join('\n'))],
  stderr && [h('p.quiet', {}, 'Its standard error'), h('pre', { tabindex: 0 }, stderr.join('\n'))]);
