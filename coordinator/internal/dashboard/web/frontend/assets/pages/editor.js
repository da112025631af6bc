// The admin page's form for a config.
import { h } from '../dom.js';
import { capital, counted } from '../format.js';
import { card, notice } from '../parts.js';
import { latestPath } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Child } from '../dom.js' */
/** @import { Problem } from '../types.js' */

const maxBytes = 1 << 20;
// A longer text is edited without line numbers.
const maxNumbered = 2000;

// The draft outlasts a visit to another page.
let draft = `name: friendly
games: 100
engines:
  - builtin: greedy
  - builtin: positional
  - builtin: search
    limit: {depth: 3}
`;

/** @param {Problem} problem */
function goTo({ line, column }) {
  const area = /** @type {HTMLTextAreaElement} */ (document.getElementById('config'));
  const lines = draft.split('\n');
  const from = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  area.focus();
  area.setSelectionRange(from + Math.max(0, column - 1), from + (lines[line - 1]?.length ?? 0));
}

/**
 * Gives a function that draws the form.
 * @param {View} view
 * @param {Client} client
 */
export function editor(view, client) {
  /** @type {{problems: Problem[], warnings: Problem[]}} */
  let found = { problems: [], warnings: [] };
  /** @type {(() => Child) | null} */
  let outcome = null;
  let timer = 0;

  /** @param {boolean} submitting */
  async function check(submitting) {
    clearTimeout(timer);
    const text = draft;
    try {
      if (new Blob([text]).size > maxBytes) throw new Error('the config is larger than the limit of 1 MiB');
      const checked = await client.call('POST', '/check', text);
      if (text === draft) found = checked;
      if (submitting && checked.problems.length) {
        outcome = () => notice('error', 'Not submitted.', `The config has ${counted(checked.problems.length, 'mistake')}.`);
      } else if (submitting) {
        const { run } = await client.call('POST', '/tournaments', text);
        outcome = () => notice('good', 'Submitted.', 'See ', view.link(latestPath(run), run.name), '.');
      }
    } catch (error) {
      outcome = () => notice('error', 'Not submitted.', `${capital(/** @type {Error} */ (error).message)}.`);
    }
    view.redraw();
  }

  /** @param {string} text */
  function edit(text) {
    [draft, outcome] = [text, null];
    clearTimeout(timer);
    timer = setTimeout(check, 500, false);
    view.redraw();
  }

  /** @param {{target: HTMLInputElement}} event */
  function open({ target }) {
    // Unlike File.text, this reads the UTF-16 that Windows editors save.
    const reader = new FileReader();
    reader.onload = () => edit(String(reader.result).replace(/\r\n?/g, '\n'));
    if (target.files?.[0]) reader.readAsText(target.files[0].slice(0, 2 * maxBytes + 4));
    target.value = '';
  }

  return () => {
    const remarks = [...found.problems.map((p) => ({ ...p, tone: 'error' })), ...found.warnings.map((p) => ({ ...p, tone: 'warning' }))];
    const lines = draft.split('\n');
    const numbered = lines.length <= maxNumbered;
    return card('Submit a config', { about: 'One that needs files, such as a book or a folder of bots, goes through outflank submit.' },
      h('form', { onsubmit: (event) => { event.preventDefault(); check(true); } },
        h('div.editor', {},
          h('ol', { 'aria-hidden': 'true' }, numbered && lines.map((_, i) => h('li', { class: remarks.find((r) => r.line === i + 1)?.tone }))),
          h('textarea', {
            id: 'config', value: draft, rows: numbered ? Math.max(10, lines.length + 1) : 30, wrap: 'off', spellcheck: 'false', autocapitalize: 'off',
            'aria-label': 'Config in YAML', 'aria-describedby': 'remarks', 'aria-invalid': String(found.problems.length > 0), oninput: (event) => edit(event.target.value),
          })),
        h('ul.remarks', { id: 'remarks', 'aria-live': 'polite' }, remarks.map((r) => h(`li.notice.${r.tone}`, {},
          r.line > 0 && h('button.plain', { type: 'button', onclick: () => goTo(r) }, `Line ${r.line}:`), r.tone === 'warning' ? ' warning: ' : ' ', r.message))),
        h('div.fields', {},
          h('button.primary', { type: 'submit' }, 'Submit'),
          h('label.button', {}, 'Open a file…', h('input.unseen', { type: 'file', accept: '.yaml,.yml,.json,.txt', onchange: open })))),
      h('div', { role: 'status' }, outcome?.()));
  };
}
