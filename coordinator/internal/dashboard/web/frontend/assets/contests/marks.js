// The card that tells an entrant what they earned, once the contest is over.
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { card, notice, sentence } from '../components.js';
/** @import { Entrant } from './types.js' */

/** @param {number} n */
const pointsText = (n) => n.toLocaleString('en', { maximumFractionDigits: 6 });

/**
 * Joins the contest's marks, each written "RULE: N points", to the entrant's row of the results, whose headings start with the rule.
 * @param {string[]} marks
 * @param {Map<string, string>} row
 */
const judged = (marks, row) => marks.map((mark) => {
  const split = mark.lastIndexOf(': ');
  const rule = mark.slice(0, split);
  return {
    rule, worth: Number.parseFloat(mark.slice(split + 2)), earned: Number(row.get(rule)),
    evidence: row.get(`${rule}: evidence`) ?? '', close: row.get(`${rule}: too close to call`) === 'yes',
  };
});

/** @param {ReturnType<typeof judged>[number]} mark */
const markItem = ({ rule, worth, earned, evidence, close }) => h('li', { class: worth > 0 && (earned ? 'win' : 'loss') },
  h('i', { 'aria-hidden': 'true' }, worth > 0 && (earned ? '✓' : '✕')),
  h('div', {}, h('p', {}, capitalise(rule)), h('p.quiet', {}, sentence(evidence), close && ' This was too close to call.')),
  h('b', {}, `${pointsText(earned)} of ${pointsText(worth)}`));

/** @param {Entrant} e */
export function marksCard({ marks: cells, contest }) {
  if (!cells?.length) return null;
  const row = new Map(cells.map((cell) => [cell.heading, cell.value]));
  const [marks, rank, note] = [judged(contest.marks ?? [], row), row.get('rank'), row.get('note')];
  const most = marks.reduce((sum, mark) => sum + mark.worth, 0);
  return card(marks.length ? 'Your marks' : 'Your result', {}, h('div.parts', {},
    h('p.total', {},
      marks.length > 0 && ['You earned ', h('b', {}, pointsText(Number(row.get('total')))), ` of ${pointsText(most)} ${most === 1 ? 'point' : 'points'}. `],
      rank ? `Your rank in the final is ${rank}.` : 'You have no rank in the final.'),
    note && notice('info', '', sentence(note)),
    marks.length > 0 && h('ul.steps.marks', {}, marks.map(markItem))));
}
