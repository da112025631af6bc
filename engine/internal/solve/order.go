package solve

import (
	"math"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// expand lists the moves of n, ranked fastest first: the fewer replies a move
// leaves, the lower its rank.
func (s *searcher) expand(n node, empties int) []bitboard.Child {
	children := &s.frames[empties].children
	return children[:bitboard.Expand(n.mover, n.other, n.legal, n.odd, children)]
}

// takeBest returns the child with the lowest rank and marks it as taken. The first
// child often causes a cut-off, so sorting the list would be wasted.
func takeBest(list []bitboard.Child) *bitboard.Child {
	least := int32(math.MaxInt32)
	for i := range list {
		least = min(least, list[i].Rank)
	}
	c := &list[least&(bitboard.RankUnit-1)]
	c.Rank = math.MaxInt32
	return c
}

const (
	// One disc of static evaluation, or of a shallow search's score, adds this
	// much to a move's penalty.
	staticWeight   = 5
	searchedWeight = 9
	// The shallow search tells moves apart only within this many discs below
	// and above the threshold.
	windowBelow = 6
	windowAbove = 12
)

// rankMoves refines the move ordering of n's children with the evaluation and, far
// from the end of the game, with a shallow search.
func (s *searcher) rankMoves(n node, list []bitboard.Child, empties, threshold int) {
	depth := min((empties-searchOrderEmpties+orderStep)/orderStep, maxShallowDepth)
	alpha, beta := (-threshold-windowAbove)*eval.Disc, (-threshold+windowBelow)*eval.Disc
	for i := range list {
		c := &list[i]
		penalty := staticWeight * s.evaluate(c.Mover, c.Other)
		if depth > 0 {
			penalty += searchedWeight * min(max(s.shallowSearch(n.child(c), empties-1, depth, alpha, beta), alpha), beta)
		}
		c.Rank += int32(penalty/eval.Disc) * bitboard.RankUnit
	}
}
