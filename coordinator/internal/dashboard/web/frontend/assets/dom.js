// Pages are built from elements and text nodes, never from markup, so users' text stays text.

/**
 * @typedef {Node | string | number | false | null | undefined | Children} Child
 * @typedef {Array<Child>} Children
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props
 */

/** @type {WeakMap<Element, Props>} */
const propsOf = new WeakMap();

/**
 * @param {Element} element
 * @param {Props} props
 */
function setProps(element, props) {
  const before = propsOf.get(element) ?? {};
  const target = /** @type {any} */ (element);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === 'value' && value !== undefined && (value !== before.value || element !== document.activeElement)) {
      // Assigning an equal value would move the caret.
      if (target.value !== String(value)) target.value = value;
    } else if (value === before[name]) {
      continue;
    } else if (name === 'defaultValue') {
      // A field that was once typed in would otherwise go on showing the old value.
      target.defaultValue = target.value = value ?? '';
    } else if (name.startsWith('on')) {
      target[name] = value ?? null;
    } else if (name === 'style') {
      target.style.cssText = value || ''; // the Content-Security-Policy forbids the style attribute
    } else if (value === false || value === null || value === undefined) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  propsOf.set(element, props);
}

/**
 * @param {Element} parent
 * @param {Child} child
 */
function append(parent, child) {
  if (Array.isArray(child)) {
    for (const each of child) append(parent, each);
  } else if (child !== false && child !== null && child !== undefined && child !== '') {
    parent.append(child instanceof Node ? child : String(child));
  }
}

/**
 * @param {Element} element
 * @param {string[]} classes
 * @param {Props} props
 * @param {Child} children
 */
function fill(element, classes, props, children) {
  append(element, children);
  setProps(element, { ...props, class: [...classes, props.class].filter(Boolean).join(' ') || null });
  return element;
}

/**
 * Makes an element from a tag with classes, such as "td.number".
 * @param {string} tag
 * @param {Props} [props]
 * @param {Children} children
 */
export function h(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  return fill(document.createElement(name), classes, props, children);
}

/**
 * @param {string} tag
 * @param {Props} [props]
 * @param {Children} children
 */
export function svg(tag, props = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  return fill(document.createElementNS('http://www.w3.org/2000/svg', name), classes, props, children);
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute('data-key') : null);

/**
 * Changes the children of old to match the children of fresh. It reuses nodes where it can, so that
 * focus, scrolling and selections outlast live updates.
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  const wanted = [...fresh.childNodes];
  const keys = new Set(wanted.map(keyOf));
  /** @type {Map<string | null, ChildNode>} */
  const keyed = new Map();
  for (const node of [...old.childNodes]) {
    if (keyOf(node) !== null && !keys.has(keyOf(node))) node.remove();
    else keyed.set(keyOf(node), node);
  }
  wanted.forEach((want, i) => {
    const here = old.childNodes[i] ?? null;
    const match = keyOf(want) === null ? here : keyed.get(keyOf(want));
    if (!match || match.nodeName !== want.nodeName || keyOf(match) !== keyOf(want)) {
      if (here && keyOf(here) === null && keyOf(want) === null) here.replaceWith(want);
      else old.insertBefore(want, here);
      return;
    }
    if (match !== here) old.insertBefore(match, here);
    if (match instanceof Element && want instanceof Element) {
      morph(match, want);
      setProps(match, propsOf.get(want) ?? {});
    } else if (match.nodeValue !== want.nodeValue) {
      match.nodeValue = want.nodeValue;
    }
  });
  while (old.childNodes.length > wanted.length) old.lastChild?.remove();
}

/**
 * Runs a change of the DOM. If the change removes the focused element, the nearest remaining ancestor gets the focus.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const ancestors = [];
  for (let at = document.activeElement; at instanceof HTMLElement && at !== document.body; at = at.parentElement) ancestors.push(at);
  change();
  const nearest = ancestors.find((element) => element.isConnected);
  if (!nearest || document.activeElement !== document.body) return;
  if (nearest.tabIndex < 0) nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}
