package api

import "github.com/outflank-reversi/outflank/internal/report"

// MainBranch is the strength of the main branch's commits against one fixed opponent.
type MainBranch struct {
	Opponents []OpponentChoice `json:"opponents" jsonschema:"those to choose from; the one that met the most commits is first"`
	Opponent  string           `json:"opponent" jsonschema:"the id of the one that the commits met"`
	Commits   []CommitResult   `json:"commits" jsonschema:"oldest first"`
}

// OpponentChoice is a fixed opponent, and how many commits of the main branch have met it.
type OpponentChoice struct {
	report.FixedOpponent
	Commits int `json:"commits"`
}

// CommitResult is a commit's result, from the run in which it had the most games against the opponent.
type CommitResult struct {
	report.Strength
	Name string `json:"name" jsonschema:"the tournament's"`
	Run  int    `json:"run"`
}
