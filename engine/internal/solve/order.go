package solve

import (
	"math"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// expand lists the moves of n, ranked fastest first.
func (s *searcher) expand(n node, empties int) []bitboard.Child {
	children := &s.levels[empties].children
	return children[:bitboard.Expand(n.mover, n.other, n.legal, n.odd, children)]
}

// takeBest gives the best child not yet taken. The first is often the last
// that is needed, so that sorting would be wasted.
func takeBest(list []bitboard.Child) *bitboard.Child {
	least := int32(math.MaxInt32)
	for i := range list {
		least = min(least, list[i].Rank)
	}
	c := &list[least&(bitboard.RankUnit-1)]
	c.Rank = math.MaxInt32
	return c
}

// What a disc of evaluation adds to a move's penalty, and how far from the line
// a search tells moves apart, in discs.
const (
	staticWeight   = 5
	searchedWeight = 9
	hopelessBy     = 6
	safeBy         = 12
)

// rank adds the evaluation to the ranks of the children of n, and far from the
// end a short search too.
func (s *searcher) rank(n node, list []bitboard.Child, empties, line int) {
	depth := min((empties-guessEmpties+guessStep)/guessStep, maxGuessDepth)
	alpha, beta := (-line-safeBy)*eval.Disc, (-line+hopelessBy)*eval.Disc
	for i := range list {
		c := &list[i]
		penalty := staticWeight * s.evaluate(c.Mover, c.Other)
		if depth > 0 {
			penalty += searchedWeight * min(max(s.guess(n.child(c), empties-1, depth, alpha, beta), alpha), beta)
		}
		c.Rank += int32(penalty/eval.Disc) * bitboard.RankUnit
	}
}
