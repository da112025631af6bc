// Gathers the files of an entry from a file picker or a drop, and sends them.
import { prefix } from '../client.js';
import { count } from '../format.js';
/** @typedef {{path: string, file: File}} Picked */

// The server's limits. A browser that is refused in the middle of sending may not get to see why.
const [maxUploadMiB, maxFiles] = [32, 1000];
const maxTries = 4;

const tooManyFiles = () => new Error(`an entry may have up to ${count(maxFiles)} files; choose only your bot’s own`);

/** @param {string} name */
const isClutter = (name) => name.startsWith('.') || ['__pycache__', '__MACOSX'].includes(name);

/**
 * Leaves out what the server would drop: hidden files, caches and virtual environments.
 * @param {Iterable<File>} files
 * @returns {Picked[]}
 */
export function pickedFiles(files) {
  const all = [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  const environments = all.filter(({ path }) => /.\/.+\/pyvenv\.cfg$/.test(path)).map(({ path }) => path.slice(0, -'pyvenv.cfg'.length));
  return all.filter(({ path }) => !path.split('/').slice(1).some(isClutter) && !environments.some((folder) => path.startsWith(folder)));
}

/** @param {FileSystemDirectoryEntry} folder */
async function childrenOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const children = [];
  for (;;) { // each call gives only some of them
    const more = await new Promise((resolve, reject) => { reader.readEntries(resolve, reject); });
    if (!more.length) return children;
    children.push(...more);
  }
}

/**
 * Is pickedFiles for a drop, which may have folders.
 * @param {DataTransfer} dropped
 */
export async function droppedFiles(dropped) {
  const tops = [...dropped.items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!tops.length) return pickedFiles(dropped.files);
  /** @type {Picked[]} */
  const found = [];
  /** @param {FileSystemEntry} entry */
  async function add(entry) {
    if (found.length > maxFiles) throw tooManyFiles();
    if (entry.isFile) {
      found.push({ path: entry.fullPath.slice(1), file: await new Promise((resolve, reject) => { /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject); }) });
      return;
    }
    const children = await childrenOf(/** @type {FileSystemDirectoryEntry} */ (entry));
    if (!tops.includes(entry) && children.some(({ name }) => name === 'pyvenv.cfg')) return;
    for (const child of children.filter(({ name }) => !isClutter(name))) await add(child);
  }
  for (const top of tops) await add(top);
  return found;
}

/**
 * Resolves with status 0 if the connection fails. Only XMLHttpRequest tells how much has been sent.
 * @param {string} path
 * @param {FormData} form
 * @param {string} key
 * @param {(share: number) => void} onProgress
 * @returns {Promise<XMLHttpRequest>}
 */
const post = (path, form, key, onProgress) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open('POST', prefix + path);
  request.responseType = 'json';
  request.setRequestHeader('Idempotency-Key', key);
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  request.onloadend = () => resolve(request);
  request.send(form);
});

/**
 * Hands in files, and returns the new entry. Its tries share a key, so they make one entry between them.
 * @param {string} path
 * @param {Picked[]} files
 * @param {(share: number) => void} onProgress
 * @returns {Promise<import('./types.js').Entry>}
 */
export async function sendFiles(path, files, onProgress) {
  const mebibytes = files.reduce((sum, { file }) => sum + file.size, 0) / 2 ** 20;
  if (!files.length) throw new Error('there is no file in that');
  if (files.length > maxFiles) throw tooManyFiles();
  if (mebibytes > maxUploadMiB) throw new Error(`that is ${count(Math.ceil(mebibytes))} MiB, and an entry may have up to ${maxUploadMiB} MiB`);
  const form = new FormData();
  for (const each of files) form.append('file', each.file, each.path);
  const key = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  for (let tries = 1; ; tries++) {
    const { status, response } = await post(path, form, key, onProgress);
    if (status >= 200 && status < 300) return response;
    if (tries === maxTries || ![0, 502, 503, 504].includes(status)) {
      throw new Error(response?.error ?? (status ? `the server answered ${status}` : 'the connection was lost, or a file could not be read; try again'));
    }
    await new Promise((resolve) => { setTimeout(resolve, 1000 * tries); });
  }
}
