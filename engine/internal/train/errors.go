package train

import (
	"math"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// Miss is how far weights are from the labels of held-out positions.
type Miss struct {
	// Fewest and Most bound their empty squares.
	Fewest, Most int
	// Exact is true if the labels are solved results.
	Exact     bool
	Positions int
	squares   float64
}

// Discs is the root of the mean squared error.
func (m Miss) Discs() float64 { return math.Sqrt(m.squares/float64(max(1, m.Positions))) / eval.Disc }

// HeldOut measures values on the games that Fit leaves out, over the whole game
// and for each ten empty squares.
func (t *Trainer) HeldOut(values [][eval.Knots]int16) (all Miss, stages [6]Miss) {
	for i := range stages {
		stages[i] = Miss{Fewest: 10*i + 1, Most: 10*i + 10, Exact: 10*i+10 <= exactEmpties}
	}
	weights := eval.New(values)
	var samples []sample
	_, games := t.recent()
	for _, g := range games {
		samples = g.samples(samples[:0])
		for _, s := range samples {
			miss := float64(weights.Score(s.mover, s.other) - int(s.label))
			for _, m := range [...]*Miss{&all, &stages[(63-bits.OnesCount64(s.mover|s.other))/10]} {
				m.Positions++
				m.squares += miss * miss
			}
		}
	}
	return all, stages
}
