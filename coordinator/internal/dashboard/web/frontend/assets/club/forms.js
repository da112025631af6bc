// Forms and buttons that ask the server for something.
import { h } from '../dom.js';
import { capital } from '../format.js';
import { notice } from '../parts.js';
import { setMember } from './me.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */

/**
 * Keeps what came of the last request, to show beside its form.
 * @param {View} view
 * @param {Client} client
 */
export function asker(view, client) {
  let [failure, success, waiting] = ['', '', false];
  /**
   * Gives nothing after a failure.
   * @param {string} path
   * @param {object} [body]
   * @param {string} [done] what to say after a success
   */
  async function post(path, body = {}, done = '') {
    if (waiting) return undefined; // as after a double click
    waiting = true;
    try {
      const reply = await client.call('POST', path, JSON.stringify(body));
      [failure, success] = ['', done];
      return reply;
    } catch (error) {
      const { message, cause } = /** @type {Error} */ (error);
      if (cause === 'member') setMember(null);
      [failure, success] = [message, ''];
      return undefined;
    } finally {
      waiting = false;
      view.redraw();
    }
  }
  return { post, outcome: () => h('div', { role: 'status' }, failure && notice('error', `${capital(failure)}.`), success && notice('good', success)) };
}

/**
 * Makes a submit handler of a function that takes the form's fields, and the button's.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} take
 */
export const submitting = (take) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  take(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form, event.submitter))), form);
};

/**
 * @param {string} label
 * @param {string} name
 * @param {string[][]} options each a value and its text
 */
export const select = (label, name, options) => h('label.grow', {}, label, h('select', { name }, options.map(([value, text]) => h('option', { value }, text))));
