// Builds paths. A page has the same path as the API route that supplies its data.

/**
 * @param {string} path
 * @param {Record<string, string | number | undefined>} query
 */
export function withQuery(path, query) {
  const pairs = Object.entries(query).filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
  return pairs.length ? `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(pairs)}` : path;
}

/**
 * Adds a step to a path, and keeps the path's query.
 * @param {string} path
 * @param {string} step
 */
export const below = (path, step) => path.replace(/\?|$/, (mark) => `/${step}${mark}`);

/** @param {string} name */
export const contestPath = (name) => `/contests/${encodeURIComponent(name)}`;

/** @param {string} run NAME or NAME@N */
export const runPath = (run) => `/tournaments/${encodeURIComponent(run).replaceAll('%40', '@')}`;

/**
 * Returns NAME@N, which names one run even after a later run has started.
 * @param {{name: string, run: number}} p
 */
export const runName = (p) => `${p.name}@${p.run}`;

/**
 * Returns the path of a tournament's latest run. The names ".", ".." and "/" get a run number,
 * because a browser would read them as steps in the path.
 * @param {{name: string, run: number}} p
 */
export const latestRunPath = (p) => runPath(/^(\.\.?|\/)$/.test(p.name) ? runName(p) : p.name);

/**
 * @param {string} run
 * @param {string} engine
 */
export const enginePath = (run, engine) => withQuery(`${runPath(run)}/engine`, { engine });

/**
 * @param {string} run
 * @param {Record<string, string | undefined>} [filter]
 */
export const gamesPath = (run, filter = {}) => withQuery(`${runPath(run)}/games`, filter);

/**
 * @param {string} run
 * @param {string} id
 */
export const gamePath = (run, id) => `${runPath(run)}/games/${encodeURIComponent(id)}`;

/**
 * @param {string} run
 * @param {string} engine
 */
export const explainPath = (run, engine) => withQuery(`${runPath(run)}/explain`, { engine });
