package train

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

const (
	// The model is in fixed point, so that it trains alike on every CPU. Its unit is
	// fineBits bits finer than the unit of a score.
	fineBits = 16
	// Learning rates have rateBits fractional bits. At a rate of 1, a single parameter
	// would absorb the whole error.
	rateBits = 24
	// initialRate is the learning rate of a rare parameter at the start of a fit.
	initialRate = (1 << rateBits) / 100
	// A parameter is rare if it is seen at most once in rareGames games.
	rareGames = 250
	// batchGames is how many games have their positions shuffled together.
	batchGames = 8192
)

type parameter struct {
	knots [eval.Knots]int32
	// shared is added to every knot, so that a rare pattern learns from all phases.
	shared int32
	rate   int32 // the learning rate
}

type model []parameter

// fit minimises the squared error by stochastic gradient descent, with a learning
// rate that falls linearly to zero. It reorders games, and stops early if ctx
// ends.
func fit(ctx context.Context, games []*labelledGame, epochs int, random *rand.PCG) [][eval.Knots]int16 {
	m := newModel(games[max(0, len(games)-4*batchGames):])
	for s, left := range shuffledSamples(ctx, games, epochs, random) {
		m.learn(s, left)
	}
	return m.values()
}

// shuffledSamples goes through the games' positions once in each epoch, or until ctx
// ends. With each comes the share of the work that is left, in 65536ths.
func shuffledSamples(ctx context.Context, games []*labelledGame, epochs int, random *rand.PCG) iter.Seq2[sample, int64] {
	return func(yield func(sample, int64) bool) {
		var samples []sample
		total := int64(epochs * len(games))
		left := total
		for range epochs {
			shuffle(random, games)
			for batch := range slices.Chunk(games, min(batchGames, len(games)/32+1)) {
				if ctx.Err() != nil {
					return
				}
				samples = samples[:0]
				for _, g := range batch {
					samples = g.samples(samples)
				}
				shuffle(random, samples)
				share := left << 16 / total
				for _, s := range samples {
					if !yield(s, share) {
						return
					}
				}
				left -= int64(len(batch))
			}
		}
	}
}

// newModel divides each parameter's learning rate by the square root of how often
// the parameter is seen, as AdaGrad would. Common parameters need small steps to
// settle, and rare parameters need large steps.
func newModel(games []*labelledGame) model {
	m := make(model, eval.Parameters())
	seen := make([]int, len(m))
	var samples []sample
	var parameters [eval.Features]int32
	for _, g := range games {
		samples = g.samples(samples[:0])
		for _, s := range samples {
			eval.ActiveParameters(s.mover, s.other, &parameters)
			for _, i := range &parameters {
				seen[i]++
			}
		}
	}
	// Parameter 0 is a placeholder. It keeps a learning rate of 0, so its value stays
	// 0.
	for i := 1; i < len(m); i++ {
		m[i].rate = int32(initialRate / math.Sqrt(1+float64(seen[i])*rareGames/float64(len(games))))
	}
	return m
}

// learn takes one gradient step. rateScale scales the learning rates, in 65536ths.
func (m model) learn(s sample, rateScale int64) {
	var parameters [eval.Features]int32
	low, high := eval.ActiveParameters(s.mover, s.other, &parameters)
	var twice int64
	for _, i := range &parameters {
		p := &m[i]
		twice += int64(p.knots[low] + p.knots[high] + 2*p.shared)
	}
	residual := (int64(s.label)<<fineBits - twice/2) * rateScale >> 16
	for _, i := range &parameters {
		p := &m[i]
		step := int32((residual*int64(p.rate) + 1<<(rateBits-1)) >> rateBits)
		p.knots[low] += step
		p.knots[high] += step
		p.shared += step
	}
}

// values rounds the model to the units of a score.
func (m model) values() [][eval.Knots]int16 {
	values := make([][eval.Knots]int16, len(m))
	for i, p := range m {
		for knot, v := range p.knots {
			values[i][knot] = int16((v + p.shared + 1<<(fineBits-1)) >> fineBits)
		}
	}
	return values
}
