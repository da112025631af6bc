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

// HeldOut measures an evaluation's error on the later games that Fit leaves
// out: over all positions, and for each stage of ten empty squares.
func (t *Trainer) HeldOut(e eval.Evaluation) (all HeldOutError, stages [6]HeldOutError) {
	for i := range stages {
		stages[i] = HeldOutError{MinEmpties: 10*i + 1, MaxEmpties: 10*i + 10, Exact: i == 0}
	}
	var samples []sample
	_, games := split(t.rounds[len(t.rounds)/2:])
	for _, g := range games {
		samples = g.samples(samples[:0])
		for _, s := range samples {
			diff := float64(e.Score(s.mover, s.other) - int(s.label))
			for _, m := range [...]*HeldOutError{&all, &stages[(63-bits.OnesCount64(s.mover|s.other))/10]} {
				m.Positions++
				m.sumOfSquares += diff * diff
			}
		}
	}
	return all, stages
}
