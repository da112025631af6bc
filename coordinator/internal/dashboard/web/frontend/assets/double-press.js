// Drops the second half of a double click, double tap or double Enter, if it would act or if the first half has acted.
// Controls that are not actions, such as a board's squares and a replay's arrows, can be pressed as fast as one likes.

const interval = 500;
// The two taps of a double tap are at most this many pixels apart.
const tapDistance = 24;

/** @param {Event} event */
const actionAt = ({ target }) => (target instanceof Element ? target.closest('[data-action]')?.getAttribute('data-action') : undefined);

/** @param {Event} event */
const isActivatingKey = (event) => event instanceof KeyboardEvent && ['Enter', ' '].includes(event.key);

/**
 * Says whether a key or a tap repeats the one before. Browsers count the clicks of a mouse, but not these.
 * @param {Event} press
 * @param {Event} [before]
 */
function repeats(press, before) {
  if (press instanceof KeyboardEvent && press.repeat) return true;
  if (!before || press.timeStamp - before.timeStamp > interval) return false;
  if (press instanceof PointerEvent && before instanceof PointerEvent) {
    return press.pointerType === 'touch' && Math.hypot(press.x - before.x, press.y - before.y) < tapDistance;
  }
  return isActivatingKey(press) && isActivatingKey(before);
}

/** Starts watching the page. Returns a function to call whenever a press has acted. */
export function dropDoublePresses() {
  /** @type {Event | undefined} */
  let press;
  /** @type {ReturnType<typeof actionAt>} */
  let pressedAction;
  let [repeated, acted] = [false, false];

  /** @param {Event} event */
  function onPress(event) {
    if (event instanceof KeyboardEvent && event.repeat && event.key === ' ') return; // a held space bar clicks once, on release
    [repeated, press, pressedAction] = [repeats(event, press), event, actionAt(event)];
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    if (!event.isTrusted) return;
    const wouldAct = event.target instanceof Element && event.target.closest('[data-action], [type="submit"]');
    // A live update can give a button another meaning while it is held down.
    const changed = pressedAction && actionAt(event) && pressedAction !== actionAt(event);
    if (changed || ((repeated || event.detail > 1) && (acted || wouldAct))) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      acted = false;
    }
    // A screen reader's click comes with no press, and must not be judged by this one.
    [repeated, pressedAction] = [false, undefined];
  }

  for (const type of ['pointerdown', 'keydown', 'input']) addEventListener(type, onPress, { capture: true });
  addEventListener('click', onClick, { capture: true });
  return () => { acted = true; };
}
