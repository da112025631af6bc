// Package format decides what is played next in the formats that are planned in blocks, from results. Each
// decision is a function of earlier results alone. docs/formats.md has the rules.
package format

import (
	"cmp"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Block is the bouts that are planned at one time, such as a round. The log stores it as JSON, and
// snapshots by its fields' names.
type Block struct {
	Bouts []Bout `json:"bouts"`
	Byes  []int  `json:"byes,omitempty"`
	// Kept is how many pairs an adaptive run had before its first block.
	Kept int64 `json:"kept,omitempty"`
	// Centre has a tune's current value for each param.
	Centre []float64 `json:"centre,omitempty"`
}

// Bout is a number of pairs between two engines within one block. The first engine is the higher placed.
type Bout struct {
	Engines [2]int `json:"engines"`
	// From is the bout's first repetition. The formats leave it 0, for their caller to fill in.
	From  int64 `json:"from,omitempty"`
	Pairs int64 `json:"pairs"`
	// Params has each engine's values of the params in a tune.
	Params [][]float64 `json:"params,omitempty"`
}

// Lead is how far a bout's first engine finished ahead. An engine that was
// withdrawn before the end is behind by every game.
type Lead struct{ Wins, Discs int64 }

// Round is a block that has been played.
type Round struct {
	Block
	Leads []Lead
}

// Contest is a format that is played round by round.
type Contest interface {
	// Record takes in the results of the next round.
	Record(Round)
	// Next pairs the engines that are still active, unless the contest is over.
	Next(active func(engine int) bool) (bouts [][2]int, byes []int, over bool)
	// Winner returns the index in engines of a bout's winner, or -1 for a draw.
	Winner(engines [2]int, lead Lead) int
	// CompareRanks compares two engines, and is negative if a ranks above b.
	CompareRanks(a, b int) int
}

// NewContest returns the start of a Swiss, knockout or ladder, and nil for other formats.
func NewContest(t *spec.Tournament) Contest {
	switch n := len(t.Engines); t.Format {
	case spec.Swiss:
		return newSwiss(n, t.Rounds)
	case spec.Knockout:
		return newKnockout(n)
	case spec.Ladder:
		return newLadder(n, t.Rounds)
	}
	return nil
}

// winner returns 0 if the first non-zero lead is positive, 1 if it is negative, and -1 if all are 0.
func winner(leads ...int64) int {
	return [3]int{1, -1, 0}[1+cmp.Compare(cmp.Or(leads...), 0)]
}
