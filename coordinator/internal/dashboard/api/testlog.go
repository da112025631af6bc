package api

import "github.com/outflank-reversi/outflank/internal/report"

// MainBranch is the strength of the main branch's commits against one fixed opponent.
type MainBranch struct {
	Opponents []FixedOpponent `json:"opponents" jsonschema:"those to choose from; the one that met the most commits is first"`
	Opponent  string          `json:"opponent" jsonschema:"the id of the one that the commits met"`
	Commits   []CommitResult  `json:"commits" jsonschema:"oldest first"`
}

// FixedOpponent is an opponent that commits of the main branch have met under the same conditions.
type FixedOpponent struct {
	report.Yardstick
	Commits int `json:"commits"`
}

// CommitResult is a commit's result, from the run in which it had the most games against the opponent.
type CommitResult struct {
	report.Strength
	Name string `json:"name" jsonschema:"the tournament's"`
	Run  int    `json:"run"`
}
