// The header, navigation, theme switch and footer around every page.
import { h, svg } from './dom.js';
/** @import { Child } from './dom.js' */
/** @import { View } from './app.js' */

// Storage may be blocked, as on a page opened from disk. The theme then lasts until the page is closed.
function storedTheme() {
  try {
    return localStorage.getItem('outflank-theme') ?? '';
  } catch {
    return '';
  }
}

/** @param {string} theme */
function storeTheme(theme) {
  try {
    localStorage.setItem('outflank-theme', theme);
  } catch {
    // Storage is blocked, so the theme is not kept.
  }
}

const root = document.documentElement;
root.dataset.theme = storedTheme();

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = dark ? 'light' : 'dark';
  storeTheme(root.dataset.theme);
}

const logo = () => svg('svg.logo', { viewBox: '0 0 32 32', 'aria-hidden': 'true' },
  svg('rect.baize', { width: 32, height: 32, rx: 7 }),
  [[10, 10], [22, 22], [22, 10], [10, 22]].map(([cx, cy], i) => svg(i < 2 ? 'circle.white' : 'circle.black', { cx, cy, r: 5 })));

/**
 * @param {View} view
 * @param {([path: string, text: string, current: boolean] | false)[]} links
 * @param {string} label
 */
export const tabs = (view, links, label) => h('nav.tabs', { 'aria-label': label },
  links.filter((link) => link !== false).map(([path, text, current]) => h('a', { href: view.href(path), 'aria-current': current && 'page' }, text)));

/**
 * @param {View} view
 * @param {{nav: Child, banner?: Child, main: Element, footer: Child}} parts
 */
export const layout = (view, { nav, banner, main, footer }) => [
  h('button.skip', { type: 'button', onclick: () => document.querySelector('main')?.focus() }, 'Skip to the content'),
  h('header.top', {},
    h('a.brand', { href: view.href('/') }, logo(), 'Outflank'),
    nav,
    h('button.theme', { type: 'button', onclick: switchTheme, 'aria-label': 'Switch between light and dark', title: 'Light or dark' },
      svg('svg', { viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('circle', { cx: 10, cy: 10, r: 8 }), svg('path', { d: 'M10 2a8 8 0 0 1 0 16z' })))),
  h('div.banner', { role: 'status' }, banner),
  main,
  h('footer.quiet', {}, footer),
];
