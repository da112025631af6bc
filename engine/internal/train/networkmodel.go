package train

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/engine/internal/hugepages"
)

// The learning rates at the start of a fit. That of the vectors is for a rare one, which is used at most once in
// rareVectorGames games.
const (
	vectorRate      = 0.3
	rareVectorGames = 800
	hiddenRate      = 0.03
	outputRate      = 0.003
)

// The weights start at random, within so much of 0.
const vectorSpread, hiddenSpread, outputSpread = 0.01, 0.2, 0.25

// maxResidual bounds what one position can teach, in the units of the network's output.
const maxResidual = 1

// networkModel is an eval.Network while it is being fitted.
type networkModel struct {
	vectors []vector
	rates   []float32 // the learning rate of each vector
	heads   [eval.Phases]headModel
}

// headModel has the hidden layer's weights twice, so that both passes add up whole rows.
type headModel struct {
	byInput, byUnit [eval.Width]vector
	// rest has the rows biasRow, outputRow and directRow.
	rest [3]vector
}

const (
	biasRow = iota
	outputRow
	directRow
)

// everyRow counts from 0, and ones has as many scales of 1.
var everyRow, ones = func() (rows [eval.Width]int32, ones vector) {
	for i := range rows {
		rows[i], ones[i] = int32(i), 1
	}
	return rows, ones
}()

// run fits a network as fit does the pattern weights. before is the network of the fit before.
func (f networkFit) run(ctx context.Context, before *eval.Network, rounds [][]labelledGame, random *rand.PCG) *eval.Network {
	games, _ := split(rounds[f.first:f.end])
	network := eval.NewNetwork()
	m := newNetworkModel(len(network.Vectors), games[max(0, len(games)-4*batchGames):], random)
	if f.refines {
		m.copyFrom(before)
	} else {
		clear(m.rates[len(m.rates)-eval.MoveVectors:])
	}
	// Each position is learnt a step late, while the next one's vectors come from memory.
	var in, next eval.Inputs
	var label, rateScale float32
	for s, left := range shuffledSamples(ctx, games, f.epochs, random) {
		// The network is the same under quarter turns, but has to learn that it should be under reflections.
		if random.Uint64()&1 != 0 {
			s = s.mirrored()
		}
		next.Find(s.mover, s.other)
		for corner := range next.Corners {
			prefetch(m.vectors, m.rates, next.Corners[corner][:])
		}
		m.learn(&in, label, rateScale)
		in, label, rateScale = next, float32(s.label)/(eval.OutputDiscs*eval.Disc), float32(left)/(1<<16)
	}
	m.round(network)
	if f.end == networkRounds {
		setTempo(network, games[:min(len(games), batchGames)])
	}
	return network
}

// newNetworkModel sets the learning rates as newModel does. Only vectors that the games use often start at random,
// since a rare one would never unlearn that.
func newNetworkModel(entries int, games []*labelledGame, random *rand.PCG) *networkModel {
	m := &networkModel{vectors: hugepages.Make[vector](entries), rates: make([]float32, entries)}
	fill := func(v *vector, spread float32) {
		for i := range v {
			v[i] = spread * float32(randomBelow(random, 2001)-1000) / 1000
		}
	}
	for entry, uses := range countUses(entries, games) {
		often := float64(uses*rareVectorGames) / float64(max(1, len(games)))
		m.rates[entry] = float32(vectorRate / math.Sqrt(1+often))
		if often > 16 && entry < entries-eval.MoveVectors {
			fill(&m.vectors[entry], vectorSpread)
		}
	}
	var h headModel
	for i := range h.byInput {
		fill(&h.byInput[i], hiddenSpread)
		for j, weight := range &h.byInput[i] {
			h.byUnit[j][i] = weight
		}
	}
	fill(&h.rest[outputRow], outputSpread)
	fill(&h.rest[directRow], outputSpread)
	for phase := range m.heads {
		m.heads[phase] = h
	}
	return m
}

func countUses(entries int, games []*labelledGame) []int {
	uses := make([]int, entries)
	var samples []sample
	var in eval.Inputs
	count := func(entries []int32) {
		for _, entry := range entries {
			uses[entry]++
		}
	}
	for i, g := range games {
		samples = g.samples(samples[:0])
		for _, s := range samples {
			if i%2 != 0 {
				s = s.mirrored()
			}
			in.Find(s.mover, s.other)
			count(in.Shared[:])
			for corner := range in.Corners {
				count(in.Corners[corner][:])
			}
		}
	}
	return uses
}

// learn takes one gradient step, with the learning rates times rateScale.
func (m *networkModel) learn(in *eval.Inputs, label, rateScale float32) {
	h := &m.heads[in.Phase]
	var corners [4]vector
	var shared, inputs, units vector
	sumRows(&shared, m.vectors, in.Shared[:], ones[:])
	for c := range corners {
		corners[c] = shared
		sumRows(&corners[c], m.vectors, in.Corners[c][:], ones[:])
		addWhere(&inputs, &corners[c], &corners[c])
	}
	sums := h.rest[biasRow]
	sumRows(&sums, h.byInput[:], everyRow[:], inputs[:])
	addWhere(&units, &sums, &sums)
	var hidden, direct float32
	for j := range units {
		hidden += float32(units[j] * h.rest[outputRow][j])
		direct += float32(inputs[j] * h.rest[directRow][j])
	}
	residual := float32(max(-maxResidual, min(maxResidual, label-hidden-direct)) * rateScale)

	// Each slope is the output's derivative by a layer's values.
	var unitSlope, sharedSlope, unitStep vector
	addWhere(&unitSlope, &h.rest[outputRow], &sums)
	inputSlope := h.rest[directRow]
	sumRows(&inputSlope, h.byUnit[:], everyRow[:], unitSlope[:])
	for c := range corners {
		var slope vector
		addWhere(&slope, &inputSlope, &corners[c])
		addWhere(&sharedSlope, &inputSlope, &corners[c])
		m.step(in.Corners[c][:], &slope, residual)
	}
	m.step(in.Shared[:], &sharedSlope, residual)

	rate := []float32{residual * hiddenRate}
	sumRows(&unitStep, []vector{unitSlope}, everyRow[:1], rate)
	addToRows(&unitStep, h.byInput[:], everyRow[:], inputs[:])
	addToRows(&inputs, h.byUnit[:], everyRow[:], unitStep[:])
	addToRows(&unitSlope, h.rest[:], everyRow[biasRow:][:1], rate)
	rate[0] = residual * outputRate
	addToRows(&units, h.rest[:], everyRow[outputRow:][:1], rate)
	addToRows(&inputs, h.rest[:], everyRow[directRow:][:1], rate)
}

func (m *networkModel) step(entries []int32, slope *vector, residual float32) {
	var scales [eval.CornerInputs]float32
	for i, entry := range entries {
		scales[i] = m.rates[entry] * residual
	}
	addToRows(slope, m.vectors, entries, scales[:])
}
