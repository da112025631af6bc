// Fields that the forms of the rooms and the ladder share.
import { h } from '../dom.js';

/**
 * @param {string} label
 * @param {string} name
 * @param {string[][]} options each a value and its text
 */
export const select = (label, name, options) => h('label.grow', {}, label, h('select', { name }, options.map(([value, text]) => h('option', { value }, text))));
