// Turns numbers, times and results into text.
import { colourName } from './rules.js';
/** @import { Estimate, Progress, Results } from './types.js' */

/**
 * @param {number} n
 * @param {number} [digits]
 */
export const count = (n, digits = 0) => n.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {number} n */
export const compact = (n) => n.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 4 }).replace('-', '−');

/**
 * @param {number} n
 * @param {number} [digits]
 */
export function signed(n, digits = 0) {
  const size = count(Math.abs(n), digits);
  return /[1-9]/.test(size) ? (n < 0 ? '−' : '+') + size : size;
}

/**
 * Writes an interval in discs.
 * @param {number} low
 * @param {number} high
 */
export const signedRange = (low, high) => `${signed(low, 1)} to ${signed(high, 1)}`;

/** @param {{format?: string}} run */
export const comparesTwo = ({ format }) => format === 'match' || format === 'screen';

/** @param {number} n */
export const points = (n) => (n === 0.5 ? '½' : count(Math.floor(n)) + (n % 1 ? '½' : ''));

/** @param {Results} results */
export const score = (results) => (results.games ? `${count((100 * results.points) / results.games, 1)}%` : '–');

/** @param {number} p a probability */
export const chance = (p) => (p > 0.999 ? '> 99.9%' : p < 0.001 ? '< 0.1%' : `${count(100 * p, 1)}%`);

/** @param {number} perSecond */
export const rate = (perSecond) => count(perSecond, perSecond >= 10 || perSecond === 0 ? 0 : perSecond >= 1 ? 1 : 2);

/** @param {number} ms */
export function duration(ms) {
  if (ms === 0) return '0';
  if (ms >= 60_000) return timeSpan(ms / 1000);
  const [size, unit] = ms < 1 ? [ms * 1000, 'µs'] : ms < 1000 ? [ms, 'ms'] : [ms / 1000, 's'];
  return `${Number(size.toPrecision(3))} ${unit}`;
}

/** @param {number} seconds */
export function timeSpan(seconds) {
  const [s, m, hours] = [Math.floor(seconds % 60), Math.floor(seconds / 60) % 60, Math.floor(seconds / 3600)];
  if (hours >= 48) return `${count(Math.round(hours / 24))} days`;
  return hours ? `${hours} h ${m} min` : m ? `${m} min ${s} s` : `${s} s`;
}

/** @param {string} time */
export const dateTime = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {Estimate} e */
export function elo(e) {
  if (e.elo !== null) return signed(e.elo);
  return e.elo_low !== null ? `> ${signed(e.elo_low)}` : e.elo_high !== null ? `< ${signed(e.elo_high)}` : '–';
}

/**
 * Returns the 95% interval of an Elo. It is empty for the anchor, and where a bound is unknown.
 * @param {Estimate} e
 */
export const interval = (e) => (e.elo_low !== null && e.elo_high !== null && e.elo_low < e.elo_high ? `${signed(e.elo_low)} to ${signed(e.elo_high)}` : '');

/** @param {Progress} p */
export function gamesSoFar(p) {
  if (p.planned_games === 0 || p.state === 'finished') return counted(p.games, 'game');
  return `${count(p.games)} of ${p.may_stop_early ? 'at most ' : ''}${counted(p.planned_games, 'game')}`;
}

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} format */
export const formatName = (format) => ({ adaptive: 'Adaptive pool' })[format] ?? capitalise(format.replace('-', ' '));

/** @type {Record<string, string>} */
export const terminationNames = {
  normal: 'Played out', adjudicated: 'Adjudicated', resign: 'Resignation', time: 'Out of time', crash: 'Crash', 'illegal-move': 'Illegal move',
};

/** @param {{margin: number, termination?: string}} game */
export function outcome({ margin, termination = 'normal' }) {
  if (margin === 0) return 'Draw';
  const winner = colourName(margin > 0 ? 'X' : 'O');
  return ['normal', 'adjudicated'].includes(termination) ? `${winner} by ${Math.abs(margin)}` : `${winner} wins`;
}

/** @param {string} opening */
export function openingName(opening) {
  const cut = opening.lastIndexOf(' ');
  const moves = opening.slice(cut + 1).match(/../g)?.join(' ') ?? '';
  if (cut < 0) return moves || 'none';
  // A start position is too long to read, so a checksum stands for it.
  const sum = [...opening.slice(0, cut)].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) % 1_679_609, 0);
  return `position ${sum.toString(36)} ${moves}`.trim();
}
