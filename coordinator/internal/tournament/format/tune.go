package format

import (
	"math"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	// directions is the most bouts in a block. Each bout varies the params in another direction, and costs
	// a restart of its engines.
	directions = 16
	// noiseSteps is about how many steps noise alone moves a param over a whole tune. It sets the learning
	// rate.
	noiseSteps = 3
)

// TuneBlock plans so many pairs of a tune by SPSA. before is the block that was planned last, and read is
// the latest block whose results may count. Each is nil until there is such a block.
func TuneBlock(t *spec.Tournament, number int, pairs int64, before *Block, read *Round) Block {
	params := t.Tune.Params
	block := Block{Centre: make([]float64, len(params))}
	for i, p := range params {
		block.Centre[i] = p.Start
		if before != nil {
			block.Centre[i] = before.Centre[i]
		}
		if read != nil {
			block.Centre[i] = max(p.Min, min(p.Max, block.Centre[i]+paramMove(t, i, read)))
		}
	}
	for left := min(pairs, directions); left > 0; left-- {
		bout := Bout{Engines: [2]int{0, 1}, Pairs: pairs / left, Params: make([][]float64, 2)}
		seed := spec.Mix(uint64(t.Seed)) + uint64(number)*directions + uint64(left)
		for i, p := range params {
			seed = spec.Mix(seed)
			step, centre := p.Step*float64(2*int(seed&1)-1), block.Centre[i]
			if p.Whole {
				centre += float64(seed>>32)/(1<<32) - 0.5 // so that rounding is right on average
			}
			bout.Params[0], bout.Params[1] = append(bout.Params[0], p.Round(centre+step)), append(bout.Params[1], p.Round(centre-step))
		}
		block.Bouts, pairs = append(block.Bouts, bout), pairs-bout.Pairs
	}
	return block
}

// paramMove returns how far a param moves towards the values that won more, which is at most a step.
func paramMove(t *spec.Tournament, param int, read *Round) float64 {
	var pull float64
	for i, bout := range read.Bouts {
		// The conversion keeps a CPU from fusing the product with the sum, which would round differently.
		pull += float64(float64(read.Leads[i].Wins) * (bout.Params[0][param] - bout.Params[1][param]))
	}
	step := t.Tune.Params[param].Step
	return max(-step, min(step, pull/2*noiseSteps/math.Sqrt(float64(t.Games))))
}

// Tuned returns each param's mean over the later half of the blocks, which is far less noisy than its last
// value.
func Tuned(t *spec.Tuning, centres [][]float64) (values []float64) {
	later := centres[len(centres)/2:]
	for i, p := range t.Params {
		mean := p.Start
		for n, centre := range later {
			mean += (centre[i] - mean) / float64(n+1)
		}
		values = append(values, p.Round(mean))
	}
	return values
}
