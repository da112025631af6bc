// Shared parts of the forms that post to the rooms and the ladder.
import { h } from '../dom.js';
import { capitalise } from '../format.js';
import { notice } from '../components.js';
import { setMember } from './identity.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */

/**
 * Returns post, which sends a form's request, and statusLine, which draws the outcome of the last request.
 * @param {View} view
 * @param {Client} client
 */
export function formPoster(view, client) {
  let [failure, success, waiting] = ['', '', false];
  /**
   * Returns the reply, or undefined after a failure.
   * @param {string} path
   * @param {object} [body] sent as JSON, unless it is a file
   * @param {string} [successText] shown after a success
   */
  async function post(path, body = {}, successText = '') {
    if (waiting) return undefined; // a double click must not post twice
    waiting = true;
    try {
      const reply = await client.call('POST', path, body instanceof Blob ? body : JSON.stringify(body));
      [failure, success] = ['', successText];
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
  return { post, statusLine: () => h('div', { role: 'status' }, failure && notice('error', `${capitalise(failure)}.`), success && notice('good', success)) };
}

/**
 * Returns a submit handler that passes on the form's fields, including the value of the button that was pressed.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} handle
 */
export const formHandler = (handle) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  handle(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form, event.submitter))), form);
};

/**
 * @param {string} label
 * @param {string} name
 * @param {string[][]} options each a value and its text
 */
export const select = (label, name, options) => h('label.grow', {}, label, h('select', { name }, options.map(([value, text]) => h('option', { value }, text))));
