// The Admin page's form for writing, checking and submitting a config.
import { h } from '../dom.js';
import { capitalise, counted } from '../format.js';
import { card, notice } from '../components.js';
import { latestRunPath } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Child } from '../dom.js' */
/** @import { Problem } from '../types.js' */

const maxBytes = 1 << 20;
// A config with more lines than this is edited without line numbers.
const maxNumbered = 2000;

// The draft is kept outside the page, so that it lasts through a visit to another page.
let draft = `name: friendly
games: 100
engines:
  - builtin: greedy
  - builtin: positional
  - builtin: search
    limit: {depth: 3}
`;

/** @param {Problem} problem */
function selectProblem({ line, column }) {
  const area = /** @type {HTMLTextAreaElement} */ (document.getElementById('config'));
  const lines = draft.split('\n');
  const from = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  area.focus();
  area.setSelectionRange(from + Math.max(0, column - 1), from + (lines[line - 1]?.length ?? 0));
}

/**
 * Returns a function that draws the form.
 * @param {View} view
 * @param {Client} client
 */
export function configEditor(view, client) {
  /** @type {{problems: Problem[], warnings: Problem[]}} */
  let checkResult = { problems: [], warnings: [] };
  /** @type {(() => Child) | null} */
  let outcome = null;
  let timer = 0;

  /**
   * Returns the mistakes in a config, and shows them unless the draft has changed meanwhile.
   * @param {string} text
   */
  async function check(text) {
    if (new Blob([text]).size > maxBytes) throw new Error('the config is larger than the limit of 1 MiB');
    const checked = await client.call('POST', '/check', text);
    if (text === draft) checkResult = checked;
    return checked.problems;
  }

  /** @param {string} text */
  async function submit(text) {
    const problems = await check(text);
    if (problems.length) {
      outcome = () => notice('error', 'Not submitted.', `The config has ${counted(problems.length, 'mistake')}.`);
      return;
    }
    const { run } = await client.call('POST', '/tournaments', text);
    outcome = () => notice('good', 'Submitted.', 'See ', view.link(latestRunPath(run), run.name), '.');
  }

  /**
   * Passes the draft to check or submit, and shows any error.
   * @param {(text: string) => Promise<unknown>} request
   */
  async function sendDraft(request) {
    clearTimeout(timer);
    try {
      await request(draft);
    } catch (error) {
      outcome = () => notice('error', 'Not submitted.', `${capitalise(/** @type {Error} */ (error).message)}.`);
    }
    view.redraw();
  }

  /** @param {string} text */
  function edit(text) {
    [draft, outcome] = [text, null];
    clearTimeout(timer);
    timer = setTimeout(() => sendDraft(check), 500);
    view.redraw();
  }

  /** @param {{target: HTMLInputElement}} event */
  function openFile({ target }) {
    // Unlike File.text, a FileReader decodes the UTF-16 that Windows editors save.
    const reader = new FileReader();
    reader.onload = () => edit(String(reader.result).replace(/\r\n?/g, '\n'));
    if (target.files?.[0]) reader.readAsText(target.files[0].slice(0, 2 * maxBytes + 4));
    target.value = '';
  }

  return () => {
    const remarks = [...checkResult.problems.map((p) => ({ ...p, tone: 'error' })), ...checkResult.warnings.map((p) => ({ ...p, tone: 'warning' }))];
    const lines = draft.split('\n');
    const numbered = lines.length <= maxNumbered;
    return card('Submit a config', { about: 'One that needs files, such as a book or a folder of bots, goes through outflank submit.' },
      h('form', { onsubmit: (event) => { event.preventDefault(); sendDraft(submit); } },
        h('div.editor', {},
          h('ol', { 'aria-hidden': 'true' }, numbered && lines.map((_, i) => h('li', { class: remarks.find((r) => r.line === i + 1)?.tone }))),
          h('textarea', {
            id: 'config', value: draft, rows: numbered ? Math.max(10, lines.length + 1) : 30, wrap: 'off', spellcheck: 'false', autocapitalize: 'off',
            'aria-label': 'Config in YAML', 'aria-describedby': 'remarks', 'aria-invalid': String(checkResult.problems.length > 0), oninput: (event) => edit(event.target.value),
          })),
        h('ul.remarks', { id: 'remarks', 'aria-live': 'polite' }, remarks.map((r) => h(`li.notice.${r.tone}`, {},
          r.line > 0 && h('button.plain', { type: 'button', onclick: () => selectProblem(r) }, `Line ${r.line}:`), r.tone === 'warning' ? ' warning: ' : ' ', r.message))),
        h('div.fields', {},
          h('button.primary', { type: 'submit' }, 'Submit'),
          h('label.button', {}, 'Open a file…', h('input.unseen', { type: 'file', accept: '.yaml,.yml,.json,.txt', onchange: openFile })))),
      h('div', { role: 'status' }, outcome?.()));
  };
}
