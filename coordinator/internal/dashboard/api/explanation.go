package api

import "github.com/outflank-reversi/outflank/internal/report/explain"

// The states of an Explanation.
const (
	ExplanationQueued  = "queued"
	ExplanationRunning = "running"
	ExplanationDone    = "done"
)

// Explanation is the advice on one engine of a run, or how far the work on it is.
type Explanation struct {
	State  string `json:"state" jsonschema:"queued, running or done"`
	Judged int    `json:"judged" jsonschema:"how many games have been judged"`
	Total  int    `json:"total" jsonschema:"how many will be; 0 until they have been chosen"`
	Note   string `json:"note,omitempty" jsonschema:"why the judging is slow"`
	// Result outlasts a change of State, so that a page keeps it while it is brought up to date.
	Result   *explain.Result `json:"result,omitempty" jsonschema:"as explain --json prints it; unless the state is done, it is absent or an earlier one"`
	RunGames int64           `json:"run_games" jsonschema:"how many games the run had when the result's were chosen"`
}
