// The card on which an entrant hands in files.
import { h } from '../dom.js';
import { count } from '../format.js';
import { card, copyFields, notice, sentence } from '../components.js';
import { entrantPath } from './entrant-header.js';
import { droppedFiles, pickedFiles, sendFiles } from './files.js';
/** @import { View } from '../app.js' */
/** @import { Client } from '../client.js' */
/** @import { Picked } from './files.js' */
/** @import { Entrant } from './types.js' */

/**
 * Returns a function that draws the card. Files may be dropped anywhere on the page, until the signal is aborted.
 * @param {View} view
 * @param {Client} client
 * @param {AbortSignal} signal
 */
export function handInCard(view, client, signal) {
  const path = entrantPath(view);
  const copyField = copyFields(view);
  const { actions } = view;
  let [sending, sent, dragging] = [false, 0, false];

  /** @param {Picked[] | Promise<Picked[]>} files */
  const handIn = (files) => actions.run('hand in', async () => {
    [sending, sent] = [true, 0];
    try {
      const { version } = await sendFiles(`${path}/entries`, await files, (share) => { sent = share; view.redraw(); });
      if (signal.aborted) return;
      view.setQuery({ version: '', versions: '' }); // show the new version's check
      document.querySelector('.hand-in')?.scrollIntoView();
      actions.succeed('hand in', `Version ${version} is handed in.`);
    } finally {
      sending = false;
      client.pollNow();
    }
  });

  /** @param {DragEvent} event */
  function onDrag(event) {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault(); // or the browser would open the file in place of this page
    if (event.type === 'drop') handIn(droppedFiles(event.dataTransfer));
    if (dragging !== (event.type === 'dragover')) view.redraw();
    dragging = event.type === 'dragover';
  }
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) addEventListener(type, onDrag, { signal });
  addEventListener('beforeunload', (event) => { if (sending) event.preventDefault(); }, { signal });

  /** @param {{target: HTMLInputElement}} event */
  function onchange({ target }) {
    const files = pickedFiles(target.files ?? []);
    target.value = ''; // so that choosing the same file again is a change
    handIn(files);
  }

  const onclick = (/** @type {Event} */ event) => { if (sending) event.preventDefault(); };

  return (/** @type {Entrant} */ e) => card('Hand in', { about: !e.refusal && sentence(e.contest.hand_in), class: 'hand-in' }, h('div.parts', {},
    e.refusal ? notice('info', 'No entry is taken now.', sentence(e.refusal)) : h('div.drop', { class: dragging && 'over' },
      h('p.quiet', {}, 'Drop a file, a folder or a zip here'),
      h('div.fields', {},
        h('label.button.primary', {}, 'Choose files or a zip', h('input.unseen', { type: 'file', name: 'files', multiple: true, onchange, onclick })),
        h('label.button', {}, 'Choose a folder', h('input.unseen', { type: 'file', name: 'folder', webkitdirectory: true, onchange, onclick })))),
    h('div', { role: 'status' },
      sending && h('div.progress', {}, h('progress', { value: sent, 'aria-label': 'Sent' }), h('p.quiet', {}, sent < 1 ? `Sending: ${count(100 * sent)}%` : 'Storing it…'))),
    actions.outcome('hand in', { lead: 'Not handed in.' }),
    !e.refusal && h('details.evidence', {}, h('summary', {}, 'From a terminal'), copyField('In your bot’s folder, run', `outflank enter ${location.origin}${path} .`))));
}
