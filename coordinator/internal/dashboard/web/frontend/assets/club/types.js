// The JSON of the rooms and the ladder, as far as the pages read it.
// Table is a room's current game, with its seats and clocks. ClubGame is a finished game's row in a list.

/**
 * @typedef {{id: string, name: string, member?: boolean, bot?: boolean}} Identity
 * @typedef {Identity & {moderator?: boolean, muted?: boolean, away?: boolean}} Person
 * @typedef {Identity & {left_ms?: number, away?: boolean, free?: boolean, undecided?: boolean, kept_ms?: number, forfeit_ms?: number}} Seat
 * @typedef {{id: string, title: string, rules: string, clock_seconds: number, increment_seconds: number, ladder: boolean, people: number, playing: string[], contest?: string}} Listing
 * @typedef {{id?: string, start: string, moves: string, seats?: Seat[], rated?: boolean, waiting?: string, ended?: string, called_off?: boolean, may_launch?: boolean, held_ms?: number, tie?: {names: string[], wait_ms: number, settled?: boolean, absent?: boolean[]}}} Table
 * @typedef {{id?: number, kind: string, from?: string, name?: string, text: string}} ChatLine
 * @typedef {{you?: Identity, room?: Listing, bots?: string[], table?: Table, people?: Person[], lines?: ChatLine[], error?: string, refused?: string, ref?: number, paused?: boolean}} Message
 * @typedef {{rung: number, name: string, bot: boolean, elo: number, wins: number, draws: number, losses: number}} Rung
 * @typedef {Rung & {elos: number[], rungs: number[]}} Career
 * @typedef {import('../types.js').GameLine & {at: string, rules?: string, elsewhere: boolean, guests: boolean[], removed?: boolean[], void?: boolean, changes: {from_rung: number, to_rung: number, elo: number}[]}} ClubGame
 * @typedef {{id: number, by: string, against: string, result: string, at: string, disputed?: boolean, similar?: boolean}} Claim
 * @typedef {{names: string[], room?: string, game?: string, winner?: string, absent?: string[]}} Tie
 * @typedef {{next?: string, entrants: string[], began?: string, rounds: Tie[][], over: boolean, winner?: string}} Daily
 */

export {};
