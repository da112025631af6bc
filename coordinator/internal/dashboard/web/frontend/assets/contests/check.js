// The card that shows an entry's check: its place in the queue, its steps, and why it failed.
import { board } from '../board.js';
import { h } from '../dom.js';
import { capitalise, counted, dateTime } from '../format.js';
import { card, notice, sentence } from '../components.js';
import { botLog } from '../pages/last-lines.js';
import { colourName, legalMoves, replay } from '../rules.js';
/** @import { Entry, Failure } from './types.js' */

/** @param {Failure} failure */
function failedPosition({ position: text, move = '' }) {
  if (!text) return null;
  const { position } = replay(text, '')[0];
  const onBoard = /^[a-h][1-8]$/.test(move);
  return h('figure.failed-at', {},
    board(position, { labels: true, legal: legalMoves(position), choices: onBoard ? [{ move, mark: '?', tone: 'loss', text: '' }] : [] }),
    h('figcaption.quiet', {}, `Your bot was to move, as ${colourName(position.turn)}. The dots are its legal moves.`, onBoard && ` It chose ${move}, marked ?.`));
}

/** @param {Entry} entry */
function steps({ state, check: { passed = [], doing, failure } }) {
  const step = (/** @type {string} */ tone, /** @type {string} */ mark, /** @type {string} */ label, /** @type {string} */ text) =>
    h('li', { class: tone }, h('i', { role: 'img', 'aria-label': label }, mark), capitalise(text));
  return h('ol.steps', {},
    passed.map((text) => step('win', '✓', 'Passed', text)),
    state === 'checking' && doing && step('', '…', 'Now', doing),
    failure?.step && step('loss', '✕', 'Failed', failure.step));
}

/**
 * @param {Entry} entry
 * @param {Entry | undefined} inPlay
 */
function verdict(entry, inPlay) {
  const { ahead, doing, failure } = entry.check;
  const playing = inPlay ? `Version ${inPlay.version} ${inPlay.version < entry.version ? 'stays' : 'is'} in play.` : 'You have no entry in play yet.';
  switch (entry.state) {
    case 'waiting':
      return notice('warning', 'Waiting for its check.', ahead ? `It is number ${ahead + 1} in the queue, behind ${counted(ahead, 'other')}.` : 'It is next.', doing && ` ${sentence(doing)}`);
    case 'checking':
      return notice('warning', 'Being checked.', 'You may close this page; the check goes on.');
    case 'failed':
      return [notice('error', 'It failed its check.', sentence(failure?.cause ?? '')), h('p', {}, playing)];
    default:
      return notice('good', 'It passed its check.', entry.in_play ? 'It is the one in play.' : playing);
  }
}

/**
 * @param {Entry} entry
 * @param {Entry | undefined} inPlay
 */
export function checkCard(entry, inPlay) {
  const { failure, log, passed = [], steps: total } = entry.check;
  return card(`Version ${entry.version}`, { about: [h('bdi', {}, entry.label), `, handed in ${dateTime(entry.at)}`], class: 'verdict' }, h('div.beside', {}, h('div.parts', {},
    h('div.parts', { role: 'status' }, verdict(entry, inPlay)),
    entry.state === 'checking' && h('progress', { max: total || null, value: total ? passed.length : undefined, 'aria-label': 'Steps passed' }),
    failure?.output && h('pre.output', { tabindex: 0, role: 'region', 'aria-label': 'Its output' }, failure.output.join('\n')),
    failure?.advice && h('p', {}, h('b', {}, 'What to do: '), sentence(failure.advice)),
    entry.state === 'checking' ? steps(entry) : entry.state !== 'waiting' && h('details.evidence', {}, h('summary', {}, 'The check’s steps'), steps(entry)),
    botLog(log, false)),
  failure && failedPosition(failure)));
}
