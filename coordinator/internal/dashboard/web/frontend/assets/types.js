// The API's JSON, as far as the pages read it. /api/v1/openapi.json describes all of it.
// GameLine, Game and LiveGame mirror the Go types in package api, whose comments say why they differ.

/**
 * @template T
 * @typedef {{total: number, offset: number, limit: number, items: T[]}} Paged
 */

/**
 * @typedef {{games: number, wins: number, draws: number, losses: number, points: number, forfeits: number, mean_margin: number}} Results
 * @typedef {{elo: number | null, elo_low: number | null, elo_high: number | null}} Estimate
 * @typedef {{tokens: number, input_tokens: number, output_tokens: number, illegal_tries: number}} Usage
 * @typedef {{hash: string, subject: string, date: string, modified?: boolean}} Commit
 * @typedef {Results & Estimate & {rank: number, name: string, commit?: Commit, note?: string, above_next?: number | null, group_elo?: number, step?: number, match_points?: number, buchholz?: number, usage?: Usage}} Standing
 * @typedef {Results & Estimate & {engine: string, opponent: string, pentanomial: number[], los: number}} Pairing
 * @typedef {{model: string, bounds: number[], llr: number, lower: number, upper: number, pairs: number, verdict: string, forfeits_could_decide?: boolean, margin?: {low: number, high: number}}} SequentialTest
 * @typedef {{discs: number, low: number, high: number}} Forecast
 * @typedef {Forecast & {name: string, empties_low: number, empties_high: number, positions: number, differences: number}} ScreenPhase
 * @typedef {{game: string, move: number, position: string, phase: string, moves: string[], discs: number, exact: boolean}} ScreenExample
 * @typedef {Forecast & {pairs: number, verdict: string, positions: number, differences: number, phases: ScreenPhase[], examples?: ScreenExample[] | null, cost?: {times_fewer_pairs: number, times_quicker: number, measured: boolean}, forfeits_could_decide?: boolean}} Screen
 * @typedef {{name: string, run: number, state: string, author?: string, note?: string, next?: string, then?: string, next_refusal?: string, rechecks?: {games: number, different_games: number}, reason?: string, games: number, planned_games: number, waiting_games?: number, may_stop_early?: boolean, sprt?: SequentialTest, screen?: Screen, warnings?: string[]}} Progress
 * @typedef {{name: string, start: number, min: number, max: number, value: number, path: number[]}} TunedParam
 * @typedef {{params: TunedParam[], games: number[]}} Tune
 * @typedef {Progress & {format: string, distinct_games: number, distinct_games_estimated: boolean, standings: Standing[] | null, pairings: Pairing[] | null, withdrawn: {name: string, reason: string}[], warnings: string[], identical_pairs?: number, tune?: Tune}} Report
 * @typedef {Progress & {priority: number, games_per_second?: number, seconds_left?: number, phase: string, format: string, engines: number, leader?: string, next_run?: string}} Tournament
 * @typedef {Tournament & {rules: string, runs: number, names: string[], verdict?: string, caveats?: string[], config_warnings?: string[], withdrawn?: string[], with_output?: string[]}} Summary
 * @typedef {{version: string, running: number, queued: number, finished: number, games: number, games_per_second: number, workers: number, slots: number, busy: number}} Overview
 * @typedef {{games: number[], engines: {name: string, elo: (number | null)[]}[], llr?: number[], screen?: Forecast[]}} RatingHistory
 * @typedef {Estimate & {name: string, run: number, state: string, started?: string, author?: string, note?: string, format?: string, games: number, commits?: (Commit & {engine: string})[], verdict?: string, screen?: {mean: number, low: number, high: number}, forfeits_could_decide?: boolean, engine?: string, opponent?: string, next?: string, error?: string}} LoggedRun
 * @typedef {Estimate & {commit: Commit, games: number, name: string, run: number}} CommitResult
 * @typedef {{opponents: {id: string, opponent: string, about: string, commits: number}[], opponent: string, commits: CommitResult[]}} MainBranch
 * @typedef {{name: string, points: number[], games: number[]}} CrossRow
 * @typedef {Results & {engine: string, opponent: string, winner?: string}} RoundMatch
 * @typedef {{matches: RoundMatch[], byes: string[]}} Round
 * @typedef {{mean_ms: number, longest_ms: number, game_ms: number, by_move_ms: number[]}} TimeUse
 * @typedef {{name: string, settings: string, standing?: Standing, withdrawn?: string, output?: string[], black: Results, white: Results, margins: number[], time: TimeUse}} Engine
 * @typedef {Results & {opponent: string}} Versus
 * @typedef {Results & {opening: string, whole: boolean}} Opening
 * @typedef {{id: string, number: number, black: string, white: string, opening: string, result: number, margin: number, termination: string}} GameLine
 * @typedef {GameLine & {twin: string, rules: string, start: string, moves: string, opening_plies: number, worker: string, move_ms: number[], evals: (number | null)[], depths: number[], notes?: string[], cause?: string, dialogue?: string[], stderr?: string[], log?: string[]}} Game
 * @typedef {{ply: number, played: string, best: string, lead: number, loss: number, exact: boolean, mark?: string, before?: string, after?: string, decisive?: boolean}} Verdict
 * @typedef {{state: string, total: number, moves: Verdict[]}} Analysis
 * @typedef {{discs_lost: number, opponent_discs_lost: number, low: number | null, high: number | null, weak: boolean}} Loss
 * @typedef {{game: string, opponent: string, move: number, position: string, played: string, best: string, best_discs: number, played_discs: number, discs_lost: number, exact: boolean}} TurningMove
 * @typedef {{sentence: string, phases: {name: string, exact: boolean, error: number, bias: number, wrong_side: number}[]}} Evaluations
 * @typedef {{engine: string, summary: string[], weaknesses: {title: string, evidence: string}[], notes: string[], games: {judged: number}, too_strong: boolean, total: Loss,
 *   phases: (Loss & {name: string, empties_low: number, empties_high: number, exact: boolean})[], habits: (Loss & {title: string, part_of?: string, moves: number})[],
 *   by_move: {move: number, exact: boolean, discs_lost: number | null, opponent_discs_lost: number | null}[],
 *   colours: (Loss & {name: string, games: number, score: number})[], openings: (Loss & {moves: string, games: number, score: number})[],
 *   evaluations?: Evaluations, forfeits: {termination: string, games: number, game: string, cause?: string}[], turning_moves: TurningMove[]}} Advice
 * @typedef {{state: string, judged: number, total: number, note?: string, result?: Advice, run_games: number}} Explanation
 * @typedef {{tournament: string, run: number, id: string, black: string, white: string, rules: string, start: string, moves: string, opening_plies: number, termination?: string, margin: number}} LiveGame
 * @typedef {{key: string, worker: string, game: LiveGame, previous?: LiveGame}} LiveBoard
 * @typedef {{boards: LiveBoard[], busy: number}} Wall
 * @typedef {{tournament: string, reason: string}} Obstacle
 * @typedef {{at: string, tournament: string, text: string}} Incident
 * @typedef {{name: string, version: string, slots: number, busy: number, trust: boolean, engines: string[], speed?: number, cannot_play?: Obstacle[], building?: Obstacle[], state: string, games: number, last_seen: string, seconds_since_seen: number, errors: Incident[]}} FleetWorker
 * @typedef {{line: number, column: number, message: string}} Problem
 * @typedef {{read: boolean, admin: boolean, admin_enabled: boolean, rooms: boolean}} Session
 */

export {};
