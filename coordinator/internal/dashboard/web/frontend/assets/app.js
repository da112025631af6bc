// Shows the page for the address, and draws it again whenever its data changes.
import { h, keepingFocus, morph } from './dom.js';
import { empty, unseenHeading } from './parts.js';
/** @import { Child, Children } from './dom.js' */

/**
 * @typedef {{path: string, status: number, body: any}} Answer
 *
 * @typedef {object} Source where the data comes from
 * @property {boolean} live false in a report file, which keeps its address after a #
 * @property {(paths: string[], take: (answer: Answer) => void) => void} watch replaces what was watched before
 *
 * @typedef {object} View what a page can do
 * @property {boolean} live
 * @property {string[]} params the parts of its path
 * @property {(key: string) => string} get reads its query
 * @property {(key: string) => number} offset reads a number from its query
 * @property {(changes: Record<string, string | number>) => void} set changes its query
 * @property {(path: string, slot?: string) => any} use watches a route. While that loads, it gives what the slot had before.
 * @property {(path: string) => {status: number, message: string} | undefined} failure
 * @property {(path: string, ...text: Children) => Element} link
 * @property {(path: string) => string} href
 * @property {(path: string) => void} go
 * @property {(...parts: string[]) => void} title
 * @property {() => void} redraw
 *
 * @typedef {{render: () => Child, key?: (event: KeyboardEvent) => void, leave?: () => void}} Page
 * @typedef {[RegExp, (view: View) => Page]} Route
 * @typedef {(view: View, path: string, main: Element) => Child} Shell
 */

/** @param {View} view */
export const notFound = (view) => ({
  render: () => (view.title('Not found'), [unseenHeading('Not found'), empty('There is no such page', view.link('/', 'Go to the start page'))]),
});

/** @param {string} part */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** @param {Event} event */
function closeMenus(event) {
  for (const menu of document.querySelectorAll('details.menu[open]')) {
    const inside = event.target instanceof Element && menu.contains(event.target);
    if (event instanceof KeyboardEvent ? event.key !== 'Escape' : inside && !(event.target instanceof HTMLAnchorElement)) continue;
    menu.removeAttribute('open');
    if (inside) menu.querySelector('summary')?.focus();
  }
}

export class App {
  /** @type {Map<string, Answer>} */
  #answers = new Map();
  /** @type {Map<string, unknown>} */
  #slots = new Map();
  /** @type {Set<string>} */
  #used = new Set();
  #watched = '';
  #due = false;
  // Going back scrolls to where the page was, and focuses the link that left it, once its data has come.
  #returning = { top: 0, link: '', until: 0 };
  #path = '';
  #query = new URLSearchParams();
  /** @type {Page} */
  #page = { render: () => null };
  #root = /** @type {Element} */ (document.getElementById('app'));
  #source;
  #routes;
  #shell;
  /** @type {View} */
  view;

  /**
   * @param {Source} source
   * @param {Route[]} routes
   * @param {Shell} shell
   */
  constructor(source, routes, shell) {
    this.#source = source;
    this.#routes = routes;
    this.#shell = shell;
    const href = (/** @type {string} */ path) => (source.live ? path : `#${path}`);
    this.view = {
      live: source.live,
      params: [],
      get: (key) => this.#query.get(key) ?? '',
      offset: (key) => Math.max(0, Number.parseInt(this.view.get(key), 10) || 0),
      set: (changes) => this.#set(changes),
      use: (path, slot = path.split('?')[0]) => this.#use(path, slot),
      failure: (path) => {
        const answer = this.#answers.get(path);
        return answer && answer.status !== 200 ? { status: answer.status, message: answer.body.error } : undefined;
      },
      link: (path, ...text) => h('a', { href: href(path) }, h('bdi', {}, text)),
      href,
      go: (path) => this.#go(href(path), false),
      title: (...parts) => { document.title = [...parts, 'Outflank'].join(' · '); },
      redraw: () => this.#redraw(),
    };
  }

  start() {
    history.scrollRestoration = 'manual';
    addEventListener('popstate', () => {
      this.#returning = { top: 0, link: '', ...history.state, until: performance.now() + 2000 };
      this.#arrive();
    });
    for (const event of ['wheel', 'pointerdown', 'keydown']) addEventListener(event, () => { this.#returning.until = 0; }, { passive: true });
    for (const event of ['click', 'keydown']) addEventListener(event, closeMenus);
    addEventListener('click', (event) => this.#follow(event));
    addEventListener('keydown', (event) => event.altKey || event.ctrlKey || event.metaKey || this.#page.key?.(event));
    this.#arrive();
  }

  /** Shows the page that the address names. It reports whether that is another. */
  #arrive() {
    const address = this.#source.live ? location.pathname + location.search : location.hash.slice(1) || '/';
    const [path, query] = address.split(/\?(.*)/);
    const moved = path !== this.#path;
    [this.#path, this.#query] = [path, new URLSearchParams(query)];
    if (moved) {
      const route = this.#routes.find(([pattern]) => pattern.test(path));
      this.#page.leave?.();
      this.#slots.clear();
      this.view.params = route?.[0].exec(path)?.slice(1).map(decode) ?? [];
      this.#page = (route?.[1] ?? notFound)(this.view);
    }
    this.#draw();
    return moved;
  }

  /** @param {MouseEvent} event */
  #follow(event) {
    const link = event.target instanceof Element ? event.target.closest('a:not([download], [target])') : null;
    if (!link || event.defaultPrevented || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    this.#go(link.getAttribute('href') ?? '', link.hasAttribute('data-stay'));
  }

  /**
   * @param {string} address
   * @param {boolean} stay where it is scrolled to, if the page is the same
   */
  #go(address, stay) {
    this.#returning.until = 0;
    history.replaceState({ top: scrollY, link: address }, '');
    history.pushState(null, '', address);
    if (this.#arrive() || !stay) {
      scrollTo(0, 0);
      document.querySelector('main')?.focus({ preventScroll: true });
    }
  }

  /** @param {Record<string, string | number>} changes */
  #set(changes) {
    for (const [key, value] of Object.entries(changes)) {
      if (value === '') this.#query.delete(key);
      else this.#query.set(key, String(value));
    }
    this.#draw();
    try {
      history.replaceState(null, '', this.view.href(this.#path + (this.#query.size ? `?${this.#query}` : '')));
    } catch {
      // Safari refuses changes that come too fast, as from a slider. The next one puts it right.
    }
  }

  /**
   * @param {string} path
   * @param {string} slot
   */
  #use(path, slot) {
    this.#used.add(path);
    const answer = this.#answers.get(path);
    if (answer) this.#slots.set(slot, answer.status === 200 ? answer.body : undefined);
    return this.#slots.get(slot);
  }

  #redraw() {
    if (this.#due) return;
    this.#due = true;
    setTimeout(() => {
      this.#due = false;
      this.#draw();
    }, 10);
  }

  #return() {
    const { top, link } = this.#returning;
    const left = [...document.links].findLast((a) => a.getAttribute('href') === link);
    scrollTo(0, top);
    left?.focus({ preventScroll: true });
    if (Math.abs(scrollY - top) < 1 && (left || !link)) this.#returning.until = 0;
  }

  #draw() {
    this.#used.clear();
    const main = h('main', { tabindex: -1, 'data-key': this.#path }, this.#page.render());
    keepingFocus(() => morph(this.#root, h('div', {}, this.#shell(this.view, this.#path, main))));
    if (performance.now() < this.#returning.until) this.#return();
    const paths = [...this.#used].sort();
    if (paths.join('\n') === this.#watched) return;
    this.#watched = paths.join('\n');
    for (const path of this.#answers.keys()) {
      if (!this.#used.has(path)) this.#answers.delete(path);
    }
    this.#source.watch(paths, (answer) => {
      this.#answers.set(answer.path, answer);
      this.#redraw();
    });
  }
}
