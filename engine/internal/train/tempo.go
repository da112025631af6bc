package train

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// setTempo makes a search of one ply agree with the network on average, over the games' positions. A tempo raises the
// one as much as it lowers the other, so it is half their difference.
func setTempo(network *eval.Network, games []*labelledGame) {
	var excess, positions [eval.Phases]int
	var samples []sample
	ab := alphaBeta{weights: network}
	for _, g := range games {
		samples = g.samples(samples[:0])
		for _, s := range samples {
			phase := eval.PhaseOf(s.mover, s.other)
			excess[phase] += ab.search(child{mover: s.mover, other: s.other}, 1, -infinity, infinity) - network.Score(s.mover, s.other)
			positions[phase]++
		}
	}
	for phase := range network.Heads {
		network.Heads[phase].Tempo = int32(excess[phase] / max(1, 2*positions[phase]))
	}
}
