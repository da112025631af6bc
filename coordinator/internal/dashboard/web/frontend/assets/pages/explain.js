// An engine's explanation: where it loses discs, its habits, and the moves that lost its games.
import { positionGallery, swatch } from '../board.js';
import { lineChart } from '../charts.js';
import { h } from '../dom.js';
import { capitalise, count, counted, openingName, signed, signedRange, terminationNames } from '../format.js';
import { card, emptyState, notice, pageOf, pager, placeholder, table } from '../components.js';
import { enginePath, explainPath, gamePath, runName, withQuery } from '../paths.js';
import { fewestWin } from '../rules.js';
import { withBreadcrumbs } from './run-header.js';
/** @import { Page, View } from '../app.js' */
/** @import { Column } from '../components.js' */
/** @import { Child } from '../dom.js' */
/** @import { Advice, Explanation, Loss, Summary } from '../types.js' */

/**
 * @typedef {object} AdviceLinks what differs between a run's advice and an entrant's
 * @property {(id: string) => string} replayPath
 * @property {string} [command] the command that gives the same advice, for whoever can run it
 */

const turningMovesShown = 12;

/** @param {number} share */
const percentage = (share) => `${count(100 * share)}%`;

/**
 * Writes a name so that a shell takes it as one word.
 * @param {string} word
 */
const shellWord = (word) => (/^[\w.@/:+=][\w.@/:+=-]*$/.test(word) ? word : `'${word.replaceAll('\'', '\'\\\'\'')}'`);

/**
 * @param {Summary} s
 * @param {string} engine
 */
const explainCommand = (s, engine) => `outflank explain ${shellWord(runName(s))} --engine ${shellWord(engine)}`;

/**
 * Draws rows that compare the engine's losses with its opponents'.
 * @template {Loss} T
 * @param {T[]} rows
 * @param {string} head
 * @param {(row: T) => Child} name
 * @param {Column<T>[]} more
 */
const lossTable = (rows, head, name, ...more) => table(rows, [
  [head, (r) => [name(r), r.weak && [' ', h('span.pill', { 'data-state': 'weak' }, 'Weak')]], 'name'],
  ...more,
  ['Its', (r) => count(r.discs_lost, 1), 'number'],
  ['Theirs', (r) => count(r.opponent_discs_lost, 1), 'number'],
  ['Gap', (r) => [h(r.weak ? 'b' : 'span', {}, signed(r.discs_lost - r.opponent_discs_lost, 1)),
    r.low !== null && r.high !== null && h('small.quiet.below', {}, signedRange(r.low, r.high))], 'number'],
]);

/** @param {Advice} r */
const summary = (r) => h('section.card.advice', { 'data-key': 'summary', 'aria-label': 'Summary' },
  r.summary.map((sentence, i) => h('p', {}, i ? sentence : h('b', {}, sentence))),
  r.weaknesses.slice(1).map((w) => notice('warning', `Then ${w.title}:`, w.evidence, '.')),
  r.too_strong && notice('warning', 'Too strong for the judge.', 'Trust only the figures of solved positions.'));

/** @param {Advice} r */
function lossByMove(r) {
  const firstExact = r.by_move.find((m) => m.exact)?.move;
  const about = `The discs that one move gives away, on average. ${firstExact ? `From move ${firstExact} on this is exact, and before that it` : 'It'} is the search’s opinion.`;
  return card('Loss by move', { about }, lineChart({
    label: `Discs lost by move number, for ${r.engine} and its opponents`, xTitle: 'Move', include: [0, 1], cursor: firstExact,
    series: [
      { name: r.engine, points: r.by_move.map((m) => [m.move, m.discs_lost]) },
      { name: 'Its opponents', points: r.by_move.map((m) => [m.move, m.opponent_discs_lost]) },
    ].map((s) => ({ name: s.name, points: /** @type {[number, number | null][]} */ (s.points).filter((p) => p[1] !== null) })),
  }));
}

/** @param {Advice} r */
const phases = (r) => card('By phase', { about: 'Discs lost a game: its own, its opponents’, and the gap with its interval.' },
  lossTable([
    ...r.phases.map((p) => ({ ...p, detail: `${p.empties_high} to ${p.empties_low} empty, ${p.exact ? 'exact' : 'opinion'}` })),
    { ...r.total, name: 'all', detail: '' },
  ], 'Phase', (p) => [capitalise(p.name), p.detail && h('small.quiet.below', {}, p.detail)]));

/** @param {Advice} r */
const habits = (r) => card('Habits', { about: 'Discs lost a game by moves with a fault that the best move had not. Habits overlap.' },
  lossTable(r.habits, 'Habit', (habit) => h('span', { class: habit.part_of && 'part' }, capitalise(habit.title)),
    ['Moves', (habit) => count(habit.moves, 1), 'number wide']));

/** @type {Column<{games: number, score: number}>[]} */
const resultColumns = [['Games', (r) => count(r.games), 'number wide'], ['Score', (r) => percentage(r.score), 'number']];

/** @param {Advice} r */
const colours = (r) => r.colours.length > 0 && card('By colour', { about: 'Beside its opponents when they have that colour.' },
  lossTable(r.colours, 'Colour', (c) => [swatch(c.name === 'black' ? 'X' : 'O'), ' ', capitalise(c.name)], ...resultColumns));

/** @param {Advice} r */
const openings = (r) => r.openings.length > 0 && card('By opening', { about: 'Games that begin alike, up to symmetry. The worst is first.' },
  lossTable(r.openings, 'Opening', (o) => h('span.moves', {}, openingName(o.moves.includes(' ') ? `${o.moves} ` : o.moves)), ...resultColumns));

/** @param {Advice} r */
const evaluations = ({ evaluations: e }) => e && card('Its evaluations', { about: e.sentence }, table(e.phases, [
  ['Phase', (p) => [capitalise(p.name), h('small.quiet.below', {}, p.exact ? 'exact' : 'opinion')], 'name'],
  ['Error', (p) => count(p.error, 1), 'number'],
  ['Too hopeful by', (p) => signed(p.bias, 1), 'number'],
  ['Wrong leader', (p) => percentage(p.wrong_side), 'number'],
]));

/**
 * @param {View} view
 * @param {AdviceLinks} links
 * @param {Advice} r
 */
const forfeits = (view, links, r) => r.forfeits.length > 0 && card('Forfeits', { about: 'These games are not judged.' }, h('ul.incidents', {}, r.forfeits.map((f) =>
  h('li', {}, h('b', {}, terminationNames[f.termination] ?? f.termination), `: ${counted(f.games, 'game')}. `, view.link(links.replayPath(f.game), 'The first'), f.cause && `: ${f.cause}`))));

/**
 * @param {View} view
 * @param {AdviceLinks} links
 * @param {Advice} r
 */
function turningMoves(view, links, r) {
  const page = pageOf(r.turning_moves, view.offset('turning'), turningMovesShown);
  const about = `The moves that turned a won or drawn game into a loss, the worst first. A ~ marks the search’s opinion.${view.live ? '' : ' A report has only the worst.'}`;
  return page.total > 0 && card('Turning moves', { about },
    positionGallery(page.items.map((m) => ({
      position: m.position, href: view.href(withQuery(links.replayPath(m.game), { move: m.move, analyse: view.live ? 1 : '' })),
      title: `Lost ${m.exact ? '' : '~'}${counted(Math.round(m.discs_lost), 'disc')}`,
      detail: [`Move ${m.move}, against `, h('bdi', {}, m.opponent)],
      choices: [
        { move: m.played, mark: '?', tone: 'loss', text: `played: ${signed(m.played_discs)}` },
        { move: m.best, mark: '!', tone: 'win', text: `best: ${signed(m.best_discs)}` },
      ],
    }))),
    pager(view, 'turning', page));
}

/**
 * @param {View} view
 * @param {AdviceLinks} links
 * @param {Advice} r
 */
const advice = (view, links, r) => [
  summary(r),
  r.games.judged > 0 && [
    lossByMove(r),
    h('div.pair', { 'data-key': 'losses' }, h('div.stack', {}, phases(r), colours(r)), habits(r)),
    turningMoves(view, links, r),
    (r.openings.length > 0 || r.evaluations) && h('div.pair', { 'data-key': 'more' }, openings(r), evaluations(r)),
  ],
  forfeits(view, links, r),
  card('How far to trust this', {}, h('ul.notes', {}, r.notes.map((note) => h('li', {}, note)),
    links.command && h('li', {}, 'To test a mended engine on the worst positions: ', h('code', {}, `${links.command} --positions worst.obf`), ', and then ', h('code', {}, 'outflank engine suite'), '.'))),
];

/** @param {Explanation} e */
function judging(e) {
  const doing = e.state === 'queued' ? 'Waiting for other engines to be explained…' : e.total ? `Judged ${count(e.judged)} of ${counted(e.total, 'game')}.` : 'Reading the games…';
  return card(e.result ? 'Bringing this up to date' : 'Judging its games', { about: !e.result && 'Our own engine values every move. That takes about a minute, and is done only once.' },
    h('div.progress', {},
      h('progress', { max: e.total || 1, value: e.judged, 'aria-label': 'Games judged' }),
      h('p.quiet', {}, doing, e.note && ` ${e.note}`)));
}

/**
 * Draws the advice, and the progress of any judging.
 * @param {View} view
 * @param {Explanation} e
 * @param {AdviceLinks} links
 */
export const explanation = (view, e, links) => [e.state !== 'done' && judging(e), e.result && advice(view, links, e.result)];

/**
 * Says how to get an explanation into a report file, which judges nothing.
 * @param {Summary} s
 * @param {string} engine
 */
const notInReport = (s, engine) => emptyState('Not in this report',
  h('p', {}, 'A report explains an engine only if its games have been judged. This writes one that does: ', h('code', {}, `${explainCommand(s, engine)} --report report.html`)));

/**
 * Draws the way from an engine's page to its explanation. Only a report file shows the summary here, since asking a server starts the work.
 * @param {View} view
 * @param {Summary} s
 * @param {string} engine
 */
export function explanationLink(view, s, engine) {
  if (fewestWin(s)) return null;
  const path = explainPath(view.params[0], engine);
  /** @type {Explanation | undefined} */
  const stored = view.live ? undefined : view.watch(path, path);
  return h('section.card.heading.invitation', { 'data-key': 'explain' },
    h('div', {}, h('h2', {}, 'What to work on'), stored?.result
      ? h('p', {}, stored.result.summary[0])
      : h('p.quiet', {}, 'Where it loses discs, its costly habits, and the moves that lost its games.')),
    h('a.button', { href: view.href(path) }, 'Explain'));
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const explainPage = (view) => ({
  render: () => withBreadcrumbs(view, 'Explanation', (s) => {
    const engine = view.query('engine') || s.names[0];
    const path = explainPath(view.params[0], engine);
    /** @type {Explanation | undefined} */
    const e = view.watch(path, path);
    view.title(`What ${engine} should work on`, s.name);
    return [
      h('h1', {}, 'What ', view.link(enginePath(view.params[0], engine), engine), ' should work on'),
      !e ? (!view.live && view.failure(path) ? notInReport(s, engine) : placeholder(view, path)) : [
        e.result && e.state === 'done' && e.run_games < s.games
          && notice('info', '', `This is from the run’s first ${counted(e.run_games, 'game')}. It is renewed when those have doubled, and when the run ends.`),
        explanation(view, e, { replayPath: (id) => gamePath(runName(s), id), command: explainCommand(s, engine) }),
      ],
    ];
  }),
});
