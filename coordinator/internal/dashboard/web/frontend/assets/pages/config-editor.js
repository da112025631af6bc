// The Admin page's form for writing, checking and submitting a config.
import { h } from '../dom.js';
import { counted } from '../format.js';
import { card } from '../components.js';
import { latestRunPath } from '../paths.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Problem } from '../types.js' */

const maxBytes = 1 << 20;
// A config with more lines than this is edited without line numbers.
const maxNumbered = 2000;

const example = `name: friendly
games: 100
engines:
  - builtin: greedy
  - builtin: positional
  - builtin: search
    limit: {depth: 3}
`;

// The tab keeps the draft through a reload. It may hold secrets, so it does not outlast the tab.
const draftKey = 'outflank-draft';
let draft = sessionStorage.getItem(draftKey) ?? example;

/** @param {string} text */
function setDraft(text) {
  draft = text;
  try {
    sessionStorage.setItem(draftKey, text);
  } catch {
    // The text is too large for the storage, and so far too large to submit.
  }
}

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
  const { actions } = view;
  // A draft from an earlier visit has its mistakes marked at once.
  let checkWhenDrawn = draft !== example;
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

  const onsubmit = actions.submit('config', async () => {
    clearTimeout(timer);
    const text = draft;
    const problems = await check(text);
    if (problems.length) throw new Error(`the config has ${counted(problems.length, 'mistake')}`);
    const { run } = await client.call('POST', '/tournaments', text);
    actions.succeed('config', 'Submitted.', () => ['See ', view.link(latestRunPath(run), run.name), '.']);
  }, { keep: true });

  async function checkDraft() {
    await check(draft).catch(({ message }) => { checkResult = { problems: [], warnings: [{ line: 0, column: 0, message: `not checked, as ${message}` }] }; });
    view.redraw();
  }

  /** @param {string} text */
  function edit(text) {
    setDraft(text);
    clearTimeout(timer);
    timer = setTimeout(checkDraft, 500);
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
    if (checkWhenDrawn) checkDraft();
    checkWhenDrawn = false;
    const remarks = [...checkResult.problems.map((p) => ({ ...p, tone: 'error' })), ...checkResult.warnings.map((p) => ({ ...p, tone: 'warning' }))];
    const lines = draft.split('\n');
    const numbered = lines.length <= maxNumbered;
    return card('Submit a config', { about: 'One that needs files, such as a book or a folder of bots, goes through outflank submit.' },
      h('form', { onsubmit },
        h('div.editor', {},
          h('ol', { 'aria-hidden': 'true' }, numbered && lines.map((_, i) => h('li', { class: remarks.find((r) => r.line === i + 1)?.tone }))),
          h('textarea', {
            id: 'config', name: 'config', value: draft, rows: numbered ? Math.max(10, lines.length + 1) : 30, wrap: 'off', spellcheck: 'false', autocapitalize: 'off',
            'aria-label': 'Config in YAML', 'aria-describedby': 'remarks', 'aria-invalid': String(checkResult.problems.length > 0), oninput: (event) => edit(event.target.value),
          })),
        h('ul.remarks', { id: 'remarks', 'aria-live': 'polite' }, remarks.map((r) => h(`li.notice.${r.tone}`, {},
          r.line > 0 && h('button.plain', { type: 'button', onclick: () => selectProblem(r) }, `Line ${r.line}:`), r.tone === 'warning' ? ' warning: ' : ' ', r.message))),
        h('div.fields', {},
          h('button.primary', { type: 'submit' }, 'Submit'),
          h('label.button', {}, 'Open a file…', h('input.unseen', { type: 'file', accept: '.yaml,.yml,.json,.txt', onchange: openFile })))),
      actions.outcome('config', { lead: 'Not submitted.', facts: draft }));
  };
}
