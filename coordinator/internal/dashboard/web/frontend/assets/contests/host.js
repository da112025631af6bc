// The host's page: who needs help, which entries look alike, the entrants, closing, and the downloads.
import { h } from '../dom.js';
import { card, emptyState, notice, pageOf, pager, pill, placeholder, sentence, statTiles, table } from '../components.js';
import { signInForm, signOutButton } from '../pages/signin.js';
import { contestPath } from '../paths.js';
import { entrantsCard, invitationCard } from './host-entrants.js';
import { contestFigures, contestTable, gamesProgress, stageText } from './parts.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Change } from './host-entrants.js' */
/** @import { Contest, Host, HostEntrant } from './types.js' */

/**
 * Lists those whose entries have failed, and then in one line those who have handed in nothing.
 * @param {View} view
 * @param {HostEntrant[]} entrants
 */
function problems(view, entrants) {
  const absent = entrants.filter((e) => !e.versions);
  const page = pageOf(entrants.filter((e) => e.versions && e.problem).sort((a, b) => Math.sign(a.in_play) - Math.sign(b.in_play)), view.offset('problems'), 10);
  return card('Who needs help', { about: 'Those with no working entry, or whose newest does not play.', class: 'problems' }, h('div.parts', {},
    page.total > 0 && h('div', {}, table(page.items, [
      ['Entrant', (e) => [h('bdi', {}, e.name), h('small.quiet.below', {}, e.in_play ? `version ${e.in_play} plays` : 'nothing plays')], 'name'],
      ['Why', (e) => sentence(e.problem ?? '')],
    ]), pager(view, 'problems', page)),
    absent.length > 0 && h('p', {}, h('b', {}, `Nothing handed in (${absent.length}): `), absent.map((e, i) => [i > 0 && '; ', h('bdi', {}, e.name)])),
    !page.total && !absent.length && emptyState('Nobody', 'Everyone’s newest entry is in play.')));
}

/**
 * @param {View} view
 * @param {Host} host
 */
function lookAlikes(view, host) {
  const page = pageOf(host.alike ?? [], view.offset('alike'), 10);
  return card('Look-alikes', { about: 'A reason to look, and no proof: simple bots play alike by themselves.' },
    page.total ? h('ul.incidents', {}, page.items.map((group) => h('li', {},
      h('p', {}, h('b', {}, group.kind === 'files' ? 'Identical files: ' : 'Identical moves: '), group.entrants.map((name, i) => [i > 0 && '; ', h('bdi', {}, name)])),
      h('p.quiet', {}, sentence(group.evidence))))) : emptyState('None', 'No two entries have identical files, or play identical moves.'),
    pager(view, 'alike', page));
}

const downloads = [['results.csv', 'Results (CSV)'], ['links.csv', 'Links (CSV)'], ['entries.zip', 'All entries (zip)']];

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function hostPage(view, client) {
  const [name] = view.params;
  const path = `${contestPath(name)}/host`;
  const { actions } = view;
  /** @type {Change} */
  const change = (verb, request) => client.post(`${path}/${verb}`, request).then(() => client.pollNow());
  const list = entrantsCard(view, change);

  /** @param {Contest} c */
  const downloadsCard = (c) => card('Download', { about: c.state === 'over' ? 'The results are final, and ready for a grade book.' : 'The results are provisional until the final has been played.' },
    h('div.fields', {}, downloads.map(([file, text]) => actions.button('download', text, () => client.download(`${path}/${file}`, `${name}-${file}`)))),
    actions.outcome('download', { lead: 'Not downloaded.' }));

  const closing = () => h('section.card.heading.invitation', { 'data-key': 'close' },
    h('div', {}, h('h2', {}, 'Close the contest'), h('p.quiet', {}, 'Entries freeze now, and the final is played. This cannot be undone.')),
    actions.button('close', 'Close now', () => change('close', {}), { confirm: 'Really close' }),
    actions.outcome('close', { lead: 'Not closed.' }));

  function body() {
    /** @type {Host | undefined} */
    const host = view.watch(path);
    if (!host) return placeholder(view, path);
    const [c, entrants] = [host.contest, host.entrants ?? []];
    const open = ['open', 'closing'].includes(c.state);
    return [
      h('p', {}, pill(c.state), ' ', stageText(c)),
      statTiles(contestFigures(c)),
      h('div.notices', {}, gamesProgress(c), host.reason && notice('warning', 'Held up.', sentence(host.reason))),
      entrants.length > 0 && h('div.pair.top-aligned', { 'data-key': 'attention' }, problems(view, entrants), lookAlikes(view, host)),
      h('div.pair', { 'data-key': 'forms' }, open && invitationCard(view, change), downloadsCard(c)),
      list(c, entrants),
      contestTable(view, { ...c, table: 'names' }),
      open && closing(),
    ];
  }

  return {
    render() {
      view.title('Host', name);
      const { admin, author, admin_enabled: enabled } = client.session;
      return [
        h('p.crumbs', {}, view.link(contestPath(name), name), ' / Host'),
        h('div.heading', {}, h('h1', {}, 'Hosting ', h('bdi', {}, name)), (admin || author) && signOutButton(view, client)),
        admin || author ? body() : enabled ? signInForm(view, client, 'admin') : h('section.card', {}, emptyState('Nobody can sign in here',
          'This dashboard has no admin token. The command ', h('code', {}, 'outflank contest'), ' does what this page does.')),
      ];
    },
  };
}
