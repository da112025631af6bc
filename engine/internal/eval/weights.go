// Package eval is the static evaluation. It scores a position by its patterns of discs
// and each side's mobility. Weights adds up a number for each, which is quick, and
// serves the solver and the levels. Network is the more accurate one of the search.
package eval

import (
	"math/bits"
	"sync"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/hugepages"
)

const (
	// Disc is the score of a lead of one disc.
	Disc = 32
	// Knots is how many values a parameter has, spaced from the end of the game to its
	// start. The weights of every second phase are a knot's values, and the phases
	// between interpolate two knots.
	Knots = 8
	// Features is how many parameters are added up for one position.
	Features = lanes + countFeatures

	phases = 2*Knots - 1
)

// Evaluation scores positions. Weights and Network are the two.
type Evaluation interface {
	// Score returns mover's expected final lead, with Disc to a disc. If the game is
	// over, the lead is exact.
	Score(mover, other uint64) int
}

var sharedLayout = sync.OnceValue(newLayout)

// Weights is a set of evaluation weights, unpacked for use. It is safe for
// concurrent use.
type Weights struct {
	layout *layout
	tables [phases][]int16
}

// Parameters returns the number of trained parameters. Each has a value at every
// knot.
func Parameters() int { return sharedLayout().parameters }

// New unpacks weights from values, which has an element for each of the
// Parameters.
func New(values [][Knots]int16) *Weights {
	w := &Weights{layout: sharedLayout()}
	entries := len(w.layout.parameter)
	all := hugepages.Make[int16](phases * entries)
	for phase := range w.tables {
		w.tables[phase] = all[phase*entries:][:entries]
	}
	for entry, parameter := range w.layout.parameter[1:] {
		at := &values[parameter]
		for phase, table := range &w.tables {
			table[1+entry] = int16((int(at[phase/2]) + int(at[(phase+1)/2])) / 2)
		}
	}
	return w
}

// PhaseOf returns the stage of the game, from 0 for its last four plies.
func PhaseOf(mover, other uint64) int {
	return min(phases-1, max(0, 63-bits.OnesCount64(mover|other))/4)
}

// Score implements Evaluation.
func (w *Weights) Score(mover, other uint64) int {
	moves, replies := bitboard.Moves(mover, other), bitboard.Moves(other, mover)
	if moves != 0 {
		return w.score(mover, other, moves, replies)
	}
	if replies != 0 {
		return -w.score(other, mover, replies, moves)
	}
	return Disc * bitboard.Margin(mover, other)
}

func (w *Weights) score(mover, other, moves, replies uint64) int {
	sum := w.layout.sum(w.tables[PhaseOf(mover, other)], mover, other, moves, replies)
	return clampEstimate(int(sum))
}

// clampEstimate lets only a finished game score a full 64 discs.
func clampEstimate(score int) int { return max(1-64*Disc, min(64*Disc-1, score)) }

// ActiveParameters lists the parameters that a position uses, for training. mover
// must have a move. The position's score is the mean of the parameters' sums at
// the knots low and high, which may be equal. Parameter 0 stands for none.
func ActiveParameters(mover, other uint64, parameters *[Features]int32) (low, high int) {
	l := sharedLayout()
	var e entries
	l.find(&e, mover, other, bitboard.Moves(mover, other), bitboard.Moves(other, mover))
	for lane, entry := range &e.patterns {
		parameters[lane] = l.parameter[entry]
	}
	for i, entry := range &e.counts {
		parameters[lanes+i] = l.parameter[entry]
	}
	phase := PhaseOf(mover, other)
	return phase / 2, (phase + 1) / 2
}
