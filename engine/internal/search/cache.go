package search

import "math/bits"

// scoreCache remembers evaluations, since each iteration meets most positions of the one before. An element has the
// upper 48 bits of a position's key, and then its score. A score never changes, so the cache is never emptied.
type scoreCache []uint64

// newScoreCache is at most 128 kB: a larger one leaves the CPU's cache, and then costs more than it saves.
func newScoreCache(nodes int64) scoreCache {
	return make(scoreCache, 1<<min(14, bits.Len64(uint64(nodes))))
}

func (s *Searcher) evaluate(mover, other uint64) int16 {
	key := hashKey(mover, other)
	known := &s.scores[key&uint64(len(s.scores)-1)]
	if (*known^key)>>16 != 0 {
		*known = key&^0xffff | uint64(uint16(s.evaluation.Score(mover, other)))
	}
	return int16(*known)
}
