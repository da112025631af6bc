package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

const (
	// The model is in integers, so that it trains alike on every CPU. Its unit is
	// this many bits finer than a score's.
	fineBits = 16
	// A rate of 1 would make a single parameter take up the whole error.
	rateBits = 24
	// firstRate is that of a rare parameter at the start of a fit.
	firstRate = (1 << rateBits) / 100
	// A parameter is rare if it is met once in this many games.
	rareGames = 250
	// gamesMixed is how many games have their positions shuffled together.
	gamesMixed = 8192
)

type parameter struct {
	knots [eval.Knots]int32
	// shared adds to every knot. Through it a rare pattern learns from other phases.
	shared int32
	rate   int32
}

type model []parameter

// fit makes passes of stochastic gradient descent on the squared error, at a
// rate that falls evenly to nothing. It reorders games.
func fit(ctx context.Context, games []*game, passes int, random *rand.PCG) [][eval.Knots]int16 {
	m := newModel(games[max(0, len(games)-4*gamesMixed):])
	var samples []sample
	total := int64(passes * len(games))
	left := total
	for range passes {
		shuffle(random, games)
		for batch := range slices.Chunk(games, min(gamesMixed, len(games)/32+1)) {
			if ctx.Err() != nil {
				return nil
			}
			samples = samples[:0]
			for _, g := range batch {
				samples = g.samples(samples)
			}
			shuffle(random, samples)
			for _, s := range samples {
				m.learn(s, left<<16/total)
			}
			left -= int64(len(batch))
		}
	}
	return m.values()
}

// newModel slows each parameter by the root of how often it is met, as AdaGrad
// would: the common ones need small steps to settle, and the rare ones large.
func newModel(games []*game) model {
	m := make(model, eval.Parameters())
	met := make([]int, len(m))
	var samples []sample
	var parameters [eval.Features]int32
	for _, g := range games {
		samples = g.samples(samples[:0])
		for _, s := range samples {
			eval.Describe(s.mover, s.other, &parameters)
			for _, i := range &parameters {
				met[i]++
			}
		}
	}
	// Parameter 0 stands for none, and stays at 0.
	for i := 1; i < len(m); i++ {
		m[i].rate = int32(firstRate / math.Sqrt(1+float64(met[i])*rareGames/float64(len(games))))
	}
	return m
}

// learn takes one step, scaled by pace in 65536ths.
func (m model) learn(s sample, pace int64) {
	var parameters [eval.Features]int32
	low, high := eval.Describe(s.mover, s.other, &parameters)
	var twice int64
	for _, i := range &parameters {
		p := &m[i]
		twice += int64(p.knots[low] + p.knots[high] + 2*p.shared)
	}
	miss := (int64(s.label)<<fineBits - twice/2) * pace >> 16
	for _, i := range &parameters {
		p := &m[i]
		step := int32((miss*int64(p.rate) + 1<<(rateBits-1)) >> rateBits)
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
