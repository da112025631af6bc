package solve

import (
	"math"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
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
