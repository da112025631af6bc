// Package format decides what is played next in the formats whose results steer
// them. Each is a function of earlier results alone. docs/formats.md has the rules.
package format

import (
	"cmp"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Block is a round, or what is planned at one time. It is stored in the log.
type Block struct {
	Bouts []Bout `json:"bouts"`
	Byes  []int  `json:"byes,omitempty"`
	// Kept is how many pairs an adaptive run had before its first block.
	Kept int64 `json:"kept,omitempty"`
	// Centre is where a tune's params stand.
	Centre []float64 `json:"centre,omitempty"`
}

// Bout is some pairs between two engines. The first is the higher placed.
type Bout struct {
	Engines [2]int `json:"engines"`
	// From is the repetition that it starts at. The caller fills that in.
	From  int64 `json:"from,omitempty"`
	Pairs int64 `json:"pairs"`
	// Params has each engine's values in a tune.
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
	// Record takes in the next round that has been played.
	Record(Round)
	// Next pairs the engines that are still active, unless the contest is over.
	Next(active func(engine int) bool) (bouts [][2]int, byes []int, over bool)
	// Winner gives 0 or 1 for the engine of a bout that won it, or -1.
	Winner(engines [2]int, lead Lead) int
	// Ahead orders two engines in the standings.
	Ahead(a, b int) int
}

// NewContest gives nil for other formats.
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

// winner reads the first of the leads that is not 0.
func winner(leads ...int64) int {
	return [3]int{1, -1, 0}[1+cmp.Compare(cmp.Or(leads...), 0)]
}
