// What a contest's pages share: its stage and deadline, its rules, and its table.
import { h } from '../dom.js';
import { count, counted, timeSpan } from '../format.js';
import { card, emptyState, sentence } from '../components.js';
import { standings } from '../pages/standings.js';
/** @import { View } from '../app.js' */
/** @import { Child } from '../dom.js' */
/** @import { PlayButtons } from './play.js' */
/** @import { Contest, Line } from './types.js' */

/** @param {string} [deadline] */
function timeLeft(deadline) {
  const left = deadline ? (Date.parse(deadline) - Date.now()) / 1000 : 0;
  return left <= 0 ? '' : left < 60 ? 'under 1 min' : timeSpan(left).replace(/ \d+ s$/, '');
}

/**
 * Writes a time in the contest's zone, and in the viewer's if that differs.
 * @param {Contest} c
 * @param {string} time
 */
export function zonedTime(c, time) {
  const inZone = (/** @type {string} */ timeZone = '') => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short', timeZone: timeZone || undefined });
  try {
    if (c.time_zone) return `${inZone(c.time_zone)} (${c.time_zone})${inZone(c.time_zone) === inZone() ? '' : `, which is ${inZone()} where you are`}`;
  } catch {
    // This browser does not know the zone.
  }
  return `${inZone()}, your time`;
}

/**
 * Says what stage a contest is at, and when it closes.
 * @param {Contest} c
 * @param {string} [deadline] an entrant's own
 */
export function stageText(c, deadline = c.closes) {
  if (c.state === 'over') return 'The final has been played.';
  if (c.state === 'final') return 'Entries are closed, and the final is being played.';
  const left = timeLeft(deadline);
  if (c.state === 'closing' && (!left || deadline === c.closes)) return 'Entries are closed. The final waits for later deadlines and the last checks.';
  if (!deadline) return 'Open until the host closes it.';
  return `${deadline === c.closes ? 'Closes' : 'Your own deadline is'} ${zonedTime(c, deadline)}${left && `. That leaves ${left}`}.`;
}

/** @param {Contest} c */
export const gamesProgress = (c) => c.games < c.planned_games && h('div.progress', {},
  h('progress', { max: c.planned_games, value: c.games, 'aria-label': 'Games played' }),
  h('p.quiet', {}, `${count(c.games)} of ${counted(c.planned_games, 'game')} of the ${c.state === 'final' ? 'final' : 'standings'} played`));

/**
 * @param {Contest} c
 * @returns {[string, Child, Child][]}
 */
export const contestFigures = (c) => [
  ['Entrants', count(c.entrants), ''],
  ['Working entries', count(c.playing), c.entrants > c.playing && `${count(c.entrants - c.playing)} without one`],
  ['Games', count(c.games), ['final', 'over'].includes(c.state) ? 'in the final' : 'in the standings'],
  ['Time left', (c.state === 'open' && timeLeft(c.closes)) || '–', c.state !== 'open' ? 'entries are closed' : !c.closes && 'there is no deadline'],
];

/** @param {string[]} lines */
const list = (lines) => h('ul.notes', {}, lines.map((line) => h('li', {}, sentence(line))));

/**
 * Draws the host's instructions, the marks and the limits.
 * @param {Contest} c
 */
export const contestRules = (c) => [
  c.instructions && card('Instructions', {}, h('p.instructions', {}, c.instructions.trim())),
  h('div.pair.top-aligned', { 'data-key': 'rules' },
    c.marks && card('Marks', { about: 'They are decided in the final, on openings that nobody has seen.' }, list(c.marks)),
    card('Limits', {}, list(c.limits ?? []))),
];

/**
 * @param {View} view
 * @param {Contest} c
 * @param {PlayButtons} [play]
 * @param {(line: Line) => boolean} [isOwn]
 */
export function contestTable(view, c, play, isOwn = () => false) {
  if (!c.standings?.length) {
    return card('Standings', {}, c.table === 'hidden'
      ? emptyState('The table is hidden', 'Entrants see their own rank at their links.')
      : emptyState('No games yet', 'The table appears once an entry has passed its check.'));
  }
  return standings(view, c.standings, {
    head: 'Bot', perPage: 50,
    name: (line) => [h(isOwn(line) ? 'b.own' : 'span', {}, h('bdi', {}, line.name)), line.house && h('span.quiet', {}, ' house'), isOwn(line) && h('span.quiet', {}, ' you')],
    action: play && ((line) => play.button(line.name, isOwn(line) ? '' : line.name, 'Play', `Play ${line.name}`)),
    note: (line) => play?.refusal(line.name),
  });
}
