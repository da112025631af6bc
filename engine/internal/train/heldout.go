package train

import (
	"math"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// HeldOutError measures how far the evaluation is from the labels of positions
// that were held out of training.
type HeldOutError struct {
	// MinEmpties and MaxEmpties bound the positions' empty squares.
	MinEmpties, MaxEmpties int
	// Exact is true if the labels are solved results.
	Exact        bool
	Positions    int
	sumOfSquares float64
}

// RMSDiscs returns the root mean squared error, in discs.
func (m HeldOutError) RMSDiscs() float64 {
	return math.Sqrt(m.sumOfSquares/float64(max(1, m.Positions))) / eval.Disc
}

// HeldOut measures the error of the weights in values on the games that Fit leaves
// out: over all positions, and for each stage of ten empty squares.
func (t *Trainer) HeldOut(values [][eval.Knots]int16) (all HeldOutError, stages [6]HeldOutError) {
	for i := range stages {
		stages[i] = HeldOutError{MinEmpties: 10*i + 1, MaxEmpties: 10*i + 10, Exact: 10*i+10 <= exactEmpties}
	}
	weights := eval.New(values)
	var samples []sample
	_, games := t.recentGames()
	for _, g := range games {
		samples = g.samples(samples[:0])
		for _, s := range samples {
			diff := float64(weights.Score(s.mover, s.other) - int(s.label))
			for _, m := range [...]*HeldOutError{&all, &stages[(63-bits.OnesCount64(s.mover|s.other))/10]} {
				m.Positions++
				m.sumOfSquares += diff * diff
			}
		}
	}
	return all, stages
}
