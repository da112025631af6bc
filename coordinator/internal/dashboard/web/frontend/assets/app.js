// The router: shows the page that the address names, and redraws the page whenever its data changes.
import { Actions } from './actions.js';
import { h, keepingFocus, morph } from './dom.js';
import { emptyState, hiddenHeading } from './components.js';
/** @import { Child, Children } from './dom.js' */

/**
 * @typedef {{path: string, status: number, body: any}} Answer the API's response for one watched path
 *
 * @typedef {object} Source supplies the pages' data: the server, or the JSON inside a report file
 * @property {boolean} live false in a report file, where the page's address follows a #
 * @property {(paths: string[], onAnswer: (answer: Answer) => void) => void} watch replaces the set of watched paths
 *
 * @typedef {object} View what the router offers to a page
 * @property {boolean} live false in a report file
 * @property {string[]} params the groups that the route's pattern matched in the path
 * @property {(key: string) => string} query reads a parameter of the address
 * @property {(key: string) => number} offset reads a parameter of the address as a number of 0 or more
 * @property {(changes: Record<string, string | number>) => void} setQuery changes parameters of the address; '' removes a parameter
 * @property {(path: string, cacheKey?: string) => any} watch returns the latest body for an API path, and keeps the path watched.
 *   While the path loads, it returns the last body with the same cacheKey, which by default is the path without its query.
 * @property {(path: string) => {status: number, message: string} | undefined} failure returns the error, if a watched path has failed
 * @property {(path: string, ...text: Children) => Element} link
 * @property {(path: string) => string} href
 * @property {(path: string) => void} go opens another page
 * @property {(...parts: string[]) => void} title sets the document's title
 * @property {() => void} redraw
 * @property {Actions} actions runs what the page's buttons and forms do
 *
 * @typedef {{render: () => Child, onKeyDown?: (event: KeyboardEvent) => void, onLeave?: () => void}} Page
 * @typedef {[RegExp, (view: View) => Page]} Route
 * @typedef {(path: string) => Route[1] | undefined} Gate returns a page to show in place of the path's own, for as long as it returns one
 * @typedef {(view: View, path: string, main: Element) => Child} Layout draws the header and footer around a page
 */

/** @param {View} view */
export const notFound = (view) => ({
  render() {
    view.title('Not found');
    return [hiddenHeading('Not found'), emptyState('There is no such page', view.link('/', 'Go to the start page'))];
  },
});

/** @param {string} part */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/**
 * Closes the open menus on Escape, on a click outside a menu, or on a click on a link.
 * @param {Event} event
 */
function closeMenus(event) {
  for (const menu of document.querySelectorAll('details.menu[open]')) {
    const inside = event.target instanceof Element && menu.contains(event.target);
    if (event instanceof KeyboardEvent ? event.key !== 'Escape' : inside && !(event.target instanceof HTMLAnchorElement)) continue;
    menu.removeAttribute('open');
    if (inside) menu.querySelector('summary')?.focus();
  }
}

/** @param {Event} event */
function revealMenu({ target }) {
  if (target instanceof Element && target.matches('.menu[open]')) target.querySelector('ul')?.scrollIntoView({ block: 'nearest' });
}

function showTop() {
  scrollTo(0, 0);
  document.querySelector('main')?.focus({ preventScroll: true });
}

export class App {
  /** @type {Map<string, Answer>} */
  #answers = new Map();
  /** @type {Map<string, unknown>} */
  #lastBodies = new Map();
  /** @type {Set<string>} */
  #requested = new Set();
  #watched = '';
  #redrawScheduled = false;
  // After Back, each draw restores the scroll position and the focused link, until that works or the time is up.
  #restore = { top: 0, link: '', until: 0 };
  #path = '';
  #query = new URLSearchParams();
  /** @type {Page} */
  #page = { render: () => null };
  #root = /** @type {Element} */ (document.getElementById('app'));
  #source;
  #routes;
  #layout;
  #gate;
  /** @type {ReturnType<Gate>} */
  #gatePage;
  /** @type {View} */
  view;

  /**
   * @param {Source} source
   * @param {Route[]} routes
   * @param {Layout} layout
   * @param {Gate} [gate]
   */
  constructor(source, routes, layout, gate = () => undefined) {
    this.#source = source;
    this.#routes = routes;
    this.#layout = layout;
    this.#gate = gate;
    const href = (/** @type {string} */ path) => (source.live ? path : `#${path}`);
    this.view = {
      live: source.live,
      params: [],
      query: (key) => this.#query.get(key) ?? '',
      offset: (key) => Math.max(0, Number.parseInt(this.view.query(key), 10) || 0),
      setQuery: (changes) => this.#setQuery(changes),
      watch: (path, cacheKey = path.split('?')[0]) => this.#watch(path, cacheKey),
      failure: (path) => {
        const answer = this.#answers.get(path);
        return answer && answer.status !== 200 ? { status: answer.status, message: answer.body.error } : undefined;
      },
      link: (path, ...text) => h('a', { href: href(path) }, h('bdi', {}, text)),
      href,
      go: (path) => {
        this.#navigate(href(path));
        showTop();
      },
      title: (...parts) => { document.title = [...parts, 'Outflank'].join(' · '); },
      redraw: () => this.#redraw(),
      actions: new Actions(() => this.#redraw()),
    };
  }

  start() {
    history.scrollRestoration = 'manual';
    addEventListener('popstate', () => {
      this.#restore = { top: 0, link: '', ...history.state, until: performance.now() + 2000 };
      this.#showAddress();
    });
    for (const event of ['wheel', 'pointerdown', 'keydown']) addEventListener(event, () => { this.#restore.until = 0; }, { passive: true });
    for (const event of ['click', 'keydown']) addEventListener(event, closeMenus);
    addEventListener('toggle', revealMenu, { capture: true });
    addEventListener('click', (event) => this.#onLinkClick(event));
    addEventListener('keydown', (event) => {
      if (!event.altKey && !event.ctrlKey && !event.metaKey) this.#page.onKeyDown?.(event);
    });
    this.#showAddress();
  }

  /** Shows the page that the address names. Returns whether the path has changed. */
  #showAddress() {
    const address = this.#source.live ? location.pathname + location.search : location.hash.slice(1) || '/';
    const [path, query] = address.split(/\?(.*)/);
    const moved = path !== this.#path;
    [this.#path, this.#query] = [path, new URLSearchParams(query)];
    this.view.actions.clear();
    if (moved) this.#openPage();
    this.#draw();
    return moved;
  }

  #openPage() {
    const route = this.#routes.find(([pattern]) => pattern.test(this.#path));
    this.#page.onLeave?.();
    this.view.actions.leavePage();
    this.#lastBodies.clear();
    this.view.params = route?.[0].exec(this.#path)?.slice(1).map(decode) ?? [];
    this.#gatePage = this.#gate(this.#path);
    this.#page = (this.#gatePage ?? route?.[1] ?? notFound)(this.view);
  }

  /** @param {MouseEvent} event */
  #onLinkClick(event) {
    const link = event.target instanceof Element ? event.target.closest('a:not([download], [target])') : null;
    if (!link || event.defaultPrevented || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const keepScroll = link.hasAttribute('data-stay');
    const moved = this.#navigate(link.getAttribute('href') ?? '');
    if (moved || !keepScroll) showTop();
  }

  /**
   * Adds an address to the history and shows its page. Returns whether the path has changed.
   * @param {string} address
   */
  #navigate(address) {
    this.#restore.until = 0;
    history.replaceState({ top: scrollY, link: address }, '');
    history.pushState(null, '', address);
    return this.#showAddress();
  }

  /** @param {Record<string, string | number>} changes */
  #setQuery(changes) {
    for (const [key, value] of Object.entries(changes)) {
      if (value === '') this.#query.delete(key);
      else this.#query.set(key, String(value));
    }
    this.#draw();
    try {
      history.replaceState(null, '', this.view.href(this.#path + (this.#query.size ? `?${this.#query}` : '')));
    } catch {
      // Safari refuses changes of address that come too fast, as from a slider. The next change corrects the address.
    }
  }

  /**
   * @param {string} path
   * @param {string} cacheKey
   */
  #watch(path, cacheKey) {
    this.#requested.add(path);
    const answer = this.#answers.get(path);
    if (answer) this.#lastBodies.set(cacheKey, answer.status === 200 ? answer.body : undefined);
    return this.#lastBodies.get(cacheKey);
  }

  #redraw() {
    if (this.#redrawScheduled) return;
    this.#redrawScheduled = true;
    setTimeout(() => {
      this.#redrawScheduled = false;
      this.#draw();
    }, 10);
  }

  #restorePosition() {
    const { top, link } = this.#restore;
    const linkElement = [...document.links].findLast((a) => a.getAttribute('href') === link);
    scrollTo(0, top);
    linkElement?.focus({ preventScroll: true });
    if (Math.abs(scrollY - top) < 1 && (linkElement || !link)) this.#restore.until = 0;
  }

  #draw() {
    if (this.#gate(this.#path) !== this.#gatePage) this.#openPage();
    this.#requested.clear();
    const main = h('main', { tabindex: -1, 'data-key': this.#path }, this.#page.render());
    keepingFocus(() => morph(this.#root, h('div', {}, this.#layout(this.view, this.#path, main))));
    this.view.actions.reveal();
    if (performance.now() < this.#restore.until) this.#restorePosition();
    const paths = [...this.#requested].sort();
    if (paths.join('\n') === this.#watched) return;
    this.#watched = paths.join('\n');
    for (const path of this.#answers.keys()) {
      if (!this.#requested.has(path)) this.#answers.delete(path);
    }
    this.#source.watch(paths, (answer) => {
      this.#answers.set(answer.path, answer);
      this.#redraw();
    });
  }
}
