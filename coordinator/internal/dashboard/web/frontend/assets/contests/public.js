// The page of a contest that anyone may see.
import { h } from '../dom.js';
import { hiddenHeading, notice, pill, placeholder, sentence, statTiles } from '../components.js';
import { contestPath } from '../paths.js';
import { contestFigures, contestRules, contestTable, gamesProgress, stageText } from './parts.js';
import { playButtons } from './play.js';
/** @import { Page, View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Contest } from './types.js' */

/**
 * @param {View} view
 * @param {Client} client
 * @returns {Page}
 */
export function contestPage(view, client) {
  const [name] = view.params;
  const path = contestPath(name);
  const play = playButtons(view, client, path);
  return {
    render() {
      view.title(name);
      /** @type {Contest | undefined} */
      const c = view.watch(path);
      if (!c) return [hiddenHeading(name), placeholder(view, path)];
      return [
        h('div.heading', {},
          h('div', {}, h('h1.titled', {}, h('bdi', {}, c.name), pill(c.state)), h('p.stage', {}, stageText(c))),
          client.session.admin_enabled && h('a.button', { href: `${path}/host` }, 'For the host')),
        statTiles(contestFigures(c)),
        h('div.notices', {}, gamesProgress(c),
          c.state === 'open' && notice('info', 'To enter,', 'open the private link that the host gave you. ', sentence(c.hand_in))),
        contestTable(view, c, play),
        contestRules(c),
      ];
    },
  };
}
