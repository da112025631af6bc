package solve

import (
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// A shallow search of the evaluation is deeper the more empty squares there are,
// since it can then save a larger subtree.
const (
	orderStep       = 3 // move ordering gains one ply for this many empty squares
	probCutStep     = 6 // probCut gains two plies for this many
	maxShallowDepth = 6
)

// selectivities describes the selective searches that precede the exact search, by
// level of selectivity. Level 0 is exact. A selective search cuts off wherever the
// evaluation is far from the threshold. For a few percent of the work, it leaves
// good moves in the transposition table and gives the next search its first
// threshold.
var selectivities = [maxSelectivity + 1]struct {
	empties int // the level is skipped with fewer empty squares
	discs   int // distance from the threshold at which probCut cuts off
}{1: {26, 16}, 2: {19, 12}, 3: {16, 7}}

// evaluate returns the static evaluation, with eval.Disc to a disc. The first call
// unpacks the weights.
func (s *searcher) evaluate(mover, other uint64) int {
	s.nodes++
	return eval.Builtin().Score(mover, other)
}

// shallowSearch is a fixed-depth alpha-beta search of the evaluation.
func (s *searcher) shallowSearch(n node, empties, depth, alpha, beta int) int {
	if depth == 0 || n.legal == 0 {
		return s.evaluate(n.mover, n.other)
	}
	s.poll()
	list := s.expand(n, empties)
	for i := 0; i < len(list) && depth > 1; i++ {
		list[i].Rank += int32(s.evaluate(list[i].Mover, list[i].Other)/2) * bitboard.RankUnit
	}
	best := -64 * eval.Disc
	for i := 0; i < len(list) && best < beta && !s.stopped; i++ {
		best = max(best, -s.shallowSearch(n.child(takeBest(list)), empties-1, depth-1, -beta, -max(alpha, best)))
	}
	return best
}

// probCut predicts the result of nullWindow from the evaluation or a shallow
// search. The score is valid only if cutOff is true.
func (s *searcher) probCut(n node, empties, threshold int) (score int, cutOff bool) {
	margin := selectivities[s.selectivity].discs
	low, high := (threshold-margin)*eval.Disc, (threshold+margin)*eval.Disc
	// An even depth leaves the same side to move, and so has less bias.
	depth := min((empties-probCutEmpties)/probCutStep*2, maxShallowDepth)
	value := s.evaluate(n.mover, n.other)
	if value > threshold*eval.Disc {
		if depth > 0 {
			value = s.shallowSearch(n, empties, depth, high, high+1)
		}
		return threshold + 1, value > high
	}
	if depth > 0 {
		value = s.shallowSearch(n, empties, depth, low-1, low)
	}
	return threshold - 1, value < low
}
