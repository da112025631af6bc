// The JSON of contests, as far as the pages read it.

/**
 * @typedef {import('../types.js').Standing & {house?: boolean, you?: boolean}} Line
 * @typedef {{name: string, state: string, closes?: string, time_zone?: string, instructions?: string, hand_in: string, limits: string[] | null, marks?: string[],
 *   entrants: number, playing: number, games: number, planned_games: number, table: string, standings: Line[] | null}} Contest
 * @typedef {{step: string, cause: string, output?: string[], advice?: string, position?: string, move?: string}} Failure
 * @typedef {{ahead?: number, doing?: string, passed?: string[], steps?: number, failure?: Failure, log?: string[]}} Check
 * @typedef {{version: number, at: string, label: string, state: string, in_play: boolean, check: Check, standing?: Line}} Entry
 * @typedef {{contest: Contest, name: string, alias: string, deadline?: string, refusal?: string, standing?: Line, entries: Entry[] | null, marks?: {heading: string, value: string}[]}} Entrant
 * @typedef {{name: string, alias: string, link: string, deadline?: string, versions: number, in_play: number, problem?: string}} HostEntrant
 * @typedef {{contest: Contest, entrants: HostEntrant[] | null, alike: {kind: string, entrants: string[], evidence: string}[] | null, reason?: string}} Host
 */

export {};
