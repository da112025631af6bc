// Keeps private paths up to date. The event stream shares each answer among its viewers, and so cannot carry them.
/** @import { Answer } from './app.js' */

const [whileBusy, otherwise] = [1000, 5000];

/** @param {string} path */
export const isPolled = (path) => /^\/contests\/[^/]+\/(entrants|host)\b/.test(path);

/**
 * Says whether an answer is likely to change in a moment.
 * @param {Answer} answer
 */
function isBusy({ path, status, body }) {
  if (status !== 200) return status === 503;
  return /\/(analysis|explain)(\?|$)/.test(path) ? body.state !== 'done' : ['waiting', 'checking'].includes(body.entries?.[0]?.state);
}

/**
 * Asks for a path until the signal is aborted. A server that cannot be reached gives an answer with status 503.
 * @param {string} path
 * @param {(path: string) => Promise<Answer>} get
 * @param {(answer: Answer) => void} onAnswer
 * @param {AbortSignal} signal
 */
export async function poll(path, get, onAnswer, signal) {
  while (!signal.aborted) {
    const answer = await get(path).catch((error) => ({ path, status: 503, body: { error: error.message } }));
    if (signal.aborted) return;
    if (answer.status > 500) answer.status = 503; // a proxy's answer while the server restarts
    onAnswer(answer);
    await new Promise((resolve) => { setTimeout(resolve, isBusy(answer) ? whileBusy : otherwise); });
  }
}
