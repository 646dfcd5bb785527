// The board's API, as docs/board-openapi.yaml describes it.

/**
 * @typedef {{run: number, player_id: string, name: string, time_s: number, vehicle: string, kart: number,
 *   witnessed: boolean, raced_at_ms: number, rank?: number}} Time
 * @typedef {{category: string, ranked: boolean, rank: number | null, objections: string[]}} Standing
 * @typedef {Time & {track_hash: string, lap_times_s: number[], splits_s: number[], inputs: Record<string, number>,
 *   similar_to: {share: number, same_path: boolean, original: Time | null} | null, struck: boolean,
 *   forgiven: boolean, banned: boolean, standings: Standing[]}} Run
 * @typedef {{name: string, title: string, rules: string, track: string, laps: number, karts: number,
 *   offline: boolean, players: number, record: Time | null}} Category
 * @typedef {{at_ms: number, moderator: string, action: string, run: number | null, player_id: string,
 *   reason: string}} LogLine
 * @typedef {{times: Time[], runs: Run[], lines: LogLine[], next_after: string | null}} Page One of the lists.
 * @typedef {Record<string, string | number | null>} Parameters Those that are null are left out.
 */

const TOKEN_KEY = "kartstep-board-token";

export class ApiError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** A moderator's token lasts as long as the tab. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  set: (/** @type {string} */ text) => sessionStorage.setItem(TOKEN_KEY, text),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

/** @param {Parameters} parameters */
export function queryText(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== null);
  return `?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/** @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  const bearer = token.get();
  const headers = bearer ? { Authorization: `Bearer ${bearer}` } : undefined;
  const response = await fetch(`v1/${path}`, { ...options, headers });
  if (!response.ok) {
    const body = await response.json().catch(() => ({ message: response.statusText }));
    throw new ApiError(response.status, body.message);
  }
  return response;
}

/** @template T @param {string} path @param {Parameters} [parameters] @returns {Promise<T>} */
export async function get(path, parameters = {}) {
  return (await request(path + queryText(parameters))).json();
}

/** @template T @param {Promise<T>} answer @returns {Promise<T | null>} */
export function orNull(answer) {
  return answer.catch((error) =>
    error instanceof ApiError && error.status === 404 ? null : Promise.reject(error),
  );
}

/** An address for a file that may need the token. @param {string} path */
export async function fileAddress(path) {
  return token.get() ? URL.createObjectURL(await (await request(path)).blob()) : `v1/${path}`;
}

/** @param {string} name */
export function categoryPath(name) {
  return `categories/${encodeURIComponent(name)}`;
}

/** @param {{action: string, run?: number, player_id?: string, reason: string}} moderation */
export async function moderate(moderation) {
  await request("moderation/log", { method: "POST", body: JSON.stringify(moderation) });
}
