// The test log: every run with its author, note, commits and outcome, and the main branch's strength over time.
import { lineChart } from '../charts.js';
import { h } from '../dom.js';
import { capitalise, count, counted, dateTime, elo, formatName, interval, signed, signedRange } from '../format.js';
import { card, commitLine, emptyState, pager, pill, placeholder } from '../components.js';
import { latestRunPath, runName, runPath, withQuery } from '../paths.js';
/** @import { Page, View } from '../app.js' */
/** @import { CommitResult, LoggedRun, MainBranch, Paged } from '../types.js' */

const commitsShown = 4;

/** @type {Record<string, string>} */
const verdicts = { h1: 'H1 accepted', h0: 'H0 accepted', undecided: 'Undecided', better: 'Forecast: better', worse: 'Forecast: worse', same: 'Forecast: same', mixed: 'Forecast: mixed' };

/** @param {LoggedRun} r */
function outcome(r) {
  const rated = (r.elo ?? r.elo_low ?? r.elo_high) !== null;
  return h('div', {},
    r.screen && h('p', {}, h('b', {}, `${signed(r.screen.mean, 1)} discs forecast`), ' ', h('span.quiet', {}, signedRange(r.screen.low, r.screen.high))),
    rated && !r.screen && h('p', {}, h('b', {}, `${elo(r)} Elo`), ' ', h('span.quiet', {}, interval(r))),
    h('p.quiet', {}, r.engine && [h('bdi', {}, r.engine), r.opponent ? [' against ', h('bdi', {}, r.opponent)] : ' against the mean', ' · '], counted(r.games, 'game')),
    r.forfeits_could_decide && h('p.quiet', {}, 'Forfeits could have decided it.'));
}

/**
 * @param {View} view
 * @param {LoggedRun} r
 */
function logRow(view, r) {
  if (r.error) return h('li', { 'data-key': r.name }, h('h3', {}, view.link(latestRunPath(r), r.name), pill('failed')), h('p.reason', {}, capitalise(r.error)));
  const commits = r.commits ?? [];
  return h('li', { 'data-key': runName(r) },
    h('div', {},
      h('h3', {}, view.link(runPath(runName(r)), runName(r)), r.verdict ? h('span.pill', { 'data-state': r.verdict }, verdicts[r.verdict]) : pill(r.state)),
      h('p.quiet', {}, r.author && [h('bdi', {}, r.author), ' · '], dateTime(r.started ?? ''), ' · ', formatName(r.format ?? ''),
        r.next && [' · followed by ', view.link(runPath(r.next), r.next)]),
      r.note && h('p', {}, h('bdi', {}, r.note)),
      commits.slice(0, commitsShown).map((c) => h('p.quiet', {}, h('bdi', {}, c.engine), ': ', commitLine(c))),
      commits.length > commitsShown && h('p.quiet', {}, `and ${counted(commits.length - commitsShown, 'more commit')}`)),
    outcome(r));
}

/** @param {View} view */
function runsCard(view) {
  const search = view.query('search');
  const path = withQuery('/log', { search: search.trim(), offset: view.offset('from'), limit: 25 });
  /** @type {Paged<LoggedRun> | undefined} */
  const page = view.watch(path);
  const none = search.trim() ? emptyState('No run has all these words') : emptyState('No runs yet', 'Every run of every tournament is listed here.');
  return card('Runs', { about: page ? `${counted(page.total, 'run')}, the newest first.` : '…' },
    h('form.fields.filters', { role: 'search', onsubmit: (event) => event.preventDefault() }, h('label', {}, 'Search', h('input', {
      type: 'search', name: 'search', value: search, placeholder: 'Author, note, commit, verdict…', maxlength: 130,
      autocapitalize: 'off', autocomplete: 'off', spellcheck: 'false', oninput: (event) => view.setQuery({ search: event.target.value, from: '' }),
    }))),
    !page ? placeholder(view, path) : page.total ? [h('ul.runs.test-log', {}, page.items.map((r) => logRow(view, r))), pager(view, 'from', page)] : none);
}

/** @param {CommitResult} c */
const timeOf = (c) => Date.parse(c.commit.date);

/**
 * @param {View} view
 * @param {CommitResult[]} commits
 * @param {string} opponent
 */
function strengthPlot(view, commits, opponent) {
  const rated = commits.filter((c) => c.elo !== null);
  const picked = commits.find((c) => c.commit.hash === view.query('commit')) ?? commits[commits.length - 1];
  const nearest = (/** @type {number} */ time) => commits.reduce((a, b) => (Math.abs(timeOf(b) - time) < Math.abs(timeOf(a) - time) ? b : a));
  const stepButton = (/** @type {string} */ text, /** @type {CommitResult | undefined} */ to) =>
    h('button', { type: 'button', 'aria-disabled': String(!to), onclick: () => to && view.setQuery({ commit: to.commit.hash }) }, text);
  return [
    rated.length > 0 && lineChart({
      label: `Elo of ${counted(rated.length, 'commit')} against ${opponent}, by date`, xTitle: 'Date of the commit', dates: true, yText: (y) => signed(y),
      series: [{ name: 'Elo', dots: rated.length <= 200, points: rated.map((c) => [timeOf(c), c.elo]) }], xs: commits.map(timeOf),
      bars: rated.map((c) => [timeOf(c), c.elo_low ?? c.elo ?? 0, c.elo_high ?? c.elo ?? 0]),
      cursor: timeOf(picked), onPick: (time) => view.setQuery({ commit: nearest(time).commit.hash }),
    }),
    rated.length < commits.length && h('p.quiet', {}, `${counted(commits.length - rated.length, 'commit')} won or lost every game, which gives no Elo to plot.`),
    h('div.pager.picked', {},
      h('span', { 'aria-live': 'polite' }, commitLine(picked.commit), h('br'), h('b', {}, `${elo(picked)} Elo`), ' ',
        h('small.quiet', {}, [interval(picked), counted(picked.games, 'game'), dateTime(picked.commit.date)].filter(Boolean).join(' · '), ' · ',
          view.link(runPath(runName(picked)), runName(picked)))),
      stepButton('Earlier', commits[commits.indexOf(picked) - 1]), stepButton('Later', commits[commits.indexOf(picked) + 1])),
  ];
}

/** @param {View} view */
function mainBranchCard(view) {
  /** @type {MainBranch | undefined} */
  const m = view.watch(withQuery('/log/main', { opponent: view.query('opponent') }));
  const chosen = m?.opponents.find((o) => o.id === m.opponent);
  if (!m || !chosen) {
    return m && h('p.quiet', { 'data-key': 'hint' }, 'A plot of the main branch’s strength appears here once an engine with ', h('code', {}, 'git: main'), ' has met a fixed opponent.');
  }
  const name = (/** @type {MainBranch['opponents'][0]} */ o) => (o.about ? `${o.opponent} (${o.about})` : o.opponent);
  const part = m.commits.length < chosen.commits ? ` It shows ${count(m.commits.length)} of ${count(chosen.commits)}.` : '';
  return card('Main branch', { about: ['Each commit’s Elo against ', h('bdi', {}, name(chosen)), ', with its 95% interval.', part] },
    m.opponents.length > 1 && h('div.fields.filters', {}, h('label', {}, 'Opponent',
      h('select', { name: 'opponent', value: m.opponent, onchange: (event) => view.setQuery({ opponent: event.target.value, commit: '' }) },
        m.opponents.map((o) => h('option', { value: o.id }, `${name(o)}: ${counted(o.commits, 'commit')}`))))),
    strengthPlot(view, m.commits, chosen.opponent));
}

/**
 * @param {View} view
 * @returns {Page}
 */
export const testLogPage = (view) => ({
  render() {
    view.title('Test log');
    return [h('h1', {}, 'Test log'), mainBranchCard(view), runsCard(view)];
  },
});
