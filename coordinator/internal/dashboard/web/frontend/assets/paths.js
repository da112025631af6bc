// A page and the API's route for it have the same path.

/**
 * @param {string} path
 * @param {Record<string, string | number | undefined>} query
 */
export function withQuery(path, query) {
  const pairs = Object.entries(query).filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** @param {string} run NAME or NAME@N */
export const runPath = (run) => `/tournaments/${encodeURIComponent(run).replaceAll('%40', '@')}`;

/** @param {{name: string, run: number}} p */
export const pinned = (p) => `${p.name}@${p.run}`;

/**
 * A browser would take a name of only dots or a slash for a step in the path.
 * @param {{name: string, run: number}} p
 */
export const latestPath = (p) => runPath(/^(\.\.?|\/)$/.test(p.name) ? pinned(p) : p.name);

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
