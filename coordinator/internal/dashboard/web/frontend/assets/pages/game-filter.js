// The filter in the address of a list of games. The list and its downloads both go by it.
/** @import { View } from '../app.js' */

export const filterKeys = ['engine', 'opponent', 'colour', 'result', 'termination', 'opening'];

// A half-typed move is left out of the opening filter, so that typing causes no errors.
const wholeMoves = /^([-XO]{64} [XO] )?([a-h][1-8]|[ ,])*$/i;

/**
 * Returns the filter as the API's parameters. An engine is never its own opponent.
 * @param {View} view
 * @returns {Record<string, string>}
 */
export function gameFilter(view) {
  const filter = Object.fromEntries(filterKeys.map((key) => [key, view.query(key)]));
  if (!wholeMoves.test(filter.opening)) filter.opening = filter.opening.replace(/[a-h]$/i, '');
  if (filter.opponent === filter.engine) filter.opponent = '';
  return filter;
}
