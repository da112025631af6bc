// Package eval judges a position without searching it, by adding up trained
// weights for its patterns of discs and for the moves that each side has.
package eval

import (
	"math/bits"
	"sync"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/pages"
)

const (
	// Disc is one disc in the units of a score.
	Disc = 32
	// Knots is how many values a parameter has, from the end of the game to its
	// start. Every other phase is at a knot, and the rest lie halfway between two.
	Knots = 8
	// Features is how many parameters are added up for one position.
	Features = lanes + counts

	phases = 2*Knots - 1
)

var theLayout = sync.OnceValue(newLayout)

// Weights is an evaluation. It is safe for concurrent use.
type Weights struct {
	layout *layout
	tables [phases][]int16
}

// Parameters gives the number of values that an evaluation has at each knot.
func Parameters() int { return theLayout().parameters }

// New makes an evaluation from the values of all Parameters.
func New(values [][Knots]int16) *Weights {
	w := &Weights{layout: theLayout()}
	entries := len(w.layout.parameter)
	all := pages.Table[int16](phases * entries)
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

func phaseOf(mover, other uint64) int {
	return min(phases-1, max(0, 63-bits.OnesCount64(mover|other))/4)
}

// Score gives mover's expected final lead, or the true one if the game is over.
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
	sum := w.layout.sum(w.tables[phaseOf(mover, other)], mover, other, moves, replies)
	// A guess is never as good as a wipe-out.
	return max(1-64*Disc, min(64*Disc-1, int(sum)))
}

// Describe lists the parameters of a position in which mover has a move. Its
// score is the mean of their sums at two knots, which may be the same one.
// Parameter 0 stands for none.
func Describe(mover, other uint64, parameters *[Features]int32) (low, high int) {
	l := theLayout()
	words := l.read(mover, other)
	for lane, first := range &l.first {
		parameters[lane] = l.parameter[first+int32(uint16(words[lane/4]>>(lane%4*16)))]
	}
	var entries [counts]int
	count(^(mover | other), bitboard.Moves(mover, other), bitboard.Moves(other, mover), &entries)
	for i, entry := range &entries {
		parameters[lanes+i] = l.parameter[entry]
	}
	phase := phaseOf(mover, other)
	return phase / 2, (phase + 1) / 2
}
