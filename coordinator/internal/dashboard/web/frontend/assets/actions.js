// The one way to change something from a button or a form. An action happens once, and its outcome is shown at its
// place: a name for its object, such as "claim 12", under which the page draws the outcome beside the controls.
import { h } from './dom.js';
import { notice, sentence } from './components.js';
import { dropDoublePresses } from './double-press.js';
/** @import { Child, Props } from './dom.js' */

/**
 * @typedef {() => unknown} Work does an action, and throws an Error, or rejects, to refuse it
 * @typedef {{id: number, refusal?: string, success?: () => Child, facts?: string, revealed?: boolean}} Outcome
 */

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
const fieldsOf = (form, submitter) => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form, submitter)));

export class Actions {
  /** @type {Map<string, Outcome>} */
  #outcomes = new Map();
  /** @type {Set<string>} */
  #running = new Set();
  #awaitingConfirmation = '';
  #lastId = 0;
  #markActed = dropDoublePresses();
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /**
   * Does some work, unless the same is still running, and takes down the page's old outcomes. Returns whether it succeeded.
   * @param {string} place
   * @param {Work} work
   * @param {string} [what] tells the actions at one place apart
   */
  async run(place, work, what = '') {
    const [key, running] = [`${place}\n${what}`, this.#running];
    this.#markActed();
    if (running.has(key)) return false;
    running.add(key);
    this.clear();
    this.#redraw();
    try {
      await work();
      return true;
    } catch (error) {
      if (running === this.#running) this.refuse(place, /** @type {Error} */ (error).message);
      return false;
    } finally {
      running.delete(key);
      this.#redraw();
    }
  }

  /**
   * Draws a button that runs an action.
   * @param {string} place
   * @param {string} text
   * @param {Work} work
   * @param {Props & {subject?: string, confirm?: string}} [options] props, and two more. Screen readers hear the subject
   *   after the text. With confirm, the first press only changes the text to that, and the next one acts.
   */
  button(place, text, work, { subject, confirm, ...props } = {}) {
    const key = `${place}\n${text}`;
    const confirming = this.#awaitingConfirmation === key;
    const shown = confirming ? confirm : text;
    const setAwaiting = (/** @type {string} */ awaited) => { this.#awaitingConfirmation = awaited; this.#redraw(); };
    return h('button', {
      type: 'button', 'data-action': key, 'aria-label': subject && `${shown} ${subject}`, 'aria-disabled': this.#running.has(key) && 'true',
      ...props,
      class: confirming ? 'danger' : props.class,
      onblur: () => { if (this.#awaitingConfirmation === key) setAwaiting(''); },
      onclick: () => {
        this.#markActed();
        if (confirm && this.#awaitingConfirmation !== key) setAwaiting(key);
        else this.run(place, work, text);
      },
    }, shown);
  }

  /**
   * Returns a form's onsubmit. The form is reset after a success, unless more has been typed meanwhile.
   * @param {string} place
   * @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} work the fields include the pressed button's value
   * @param {{keep?: boolean}} [options] with keep, the form is never reset
   */
  submit(place, work, { keep = false } = {}) {
    return async (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      const form = /** @type {HTMLFormElement} */ (event.target);
      const typed = () => JSON.stringify(fieldsOf(form, null));
      const [fields, sent] = [fieldsOf(form, event.submitter), typed()];
      const succeeded = await this.run(place, () => work(fields, form), sent);
      if (succeeded && !keep && typed() === sent) form.reset();
    };
  }

  /**
   * Shows a refusal. Only one that comes later than its action's end, as on a WebSocket, needs this call.
   * @param {string} place
   * @param {string} refusal
   */
  refuse(place, refusal) {
    this.#outcomes.set(place, { id: ++this.#lastId, refusal });
    this.#redraw();
  }

  /**
   * Says that an action has worked, where the page would not show that by itself.
   * @param {string} place
   * @param {string} text
   * @param {() => Child} [more] draws what follows the text
   */
  succeed(place, text, more) {
    this.show(place, () => notice('good', text, more?.()));
  }

  /**
   * Shows an outcome that draws itself, such as a question with a button to go on.
   * @param {string} place
   * @param {() => Child} draw
   */
  show(place, draw) {
    this.#outcomes.set(place, { id: ++this.#lastId, success: draw });
    this.#redraw();
  }

  /** @param {string} place */
  isRefused(place) {
    return this.#outcomes.get(place)?.refusal !== undefined;
  }

  /**
   * Draws the outcome of the last action at a place.
   * @param {string} place
   * @param {{lead?: string, facts?: unknown}} [options] lead goes before a refusal. The outcome is taken down when the facts, compared as JSON, change.
   */
  outcome(place, { lead = '', facts = null } = {}) {
    const last = this.#outcomes.get(place);
    if (last) last.facts ??= JSON.stringify(facts);
    if (last?.facts !== JSON.stringify(facts)) this.#outcomes.delete(place);
    const { id, refusal, success } = this.#outcomes.get(place) ?? {};
    // Screen readers announce an alert when it is added, but a status only when it was there before its text.
    if (refusal === undefined) return h('div.outcome', { role: 'status', 'data-key': `outcome ${place}`, 'data-outcome': id }, success?.());
    return h('div.outcome', { role: 'alert', 'data-key': `refusal ${id}`, 'data-outcome': id }, notice('error', lead, sentence(refusal)));
  }

  /** Takes down every outcome, from the next draw on. */
  clear() {
    this.#outcomes.clear();
    this.#awaitingConfirmation = '';
  }

  /** Forgets the actions of a page that is being left, so that their refusals do not appear on the next. */
  leavePage() {
    this.#running = new Set();
  }

  /** Scrolls to each outcome that has just been drawn for the first time. */
  reveal() {
    for (const outcome of this.#outcomes.values()) {
      if (!outcome.revealed) document.querySelector(`[data-outcome="${outcome.id}"]`)?.scrollIntoView({ block: 'nearest' });
      outcome.revealed = true;
    }
  }
}
