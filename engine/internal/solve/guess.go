package solve

import (
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// The short searches grow deeper with the subtrees that they can save.
const (
	guessStep     = 3 // empty squares for each ply
	believeStep   = 6 // and for each two
	maxGuessDepth = 6
)

// A rehearsal is a solve that believes the evaluation wherever that is far
// enough from the line. For a few percent of the work, it leaves good moves in
// the table and tells the real solve where to draw its first line.
//
// The index is the doubt of a rehearsal's results; those of doubt 0 are exact.
var rehearsals = [maxDoubt + 1]struct {
	empties int // fewer than this are solved without it
	discs   int // how far is far enough
}{1: {26, 16}, 2: {19, 12}, 3: {16, 7}}

// evaluate is in the units of the evaluation, which it loads at the first call.
func (s *searcher) evaluate(mover, other uint64) int {
	s.nodes++
	return eval.Shipped().Score(mover, other)
}

// guess is a short alpha-beta search of the evaluation.
func (s *searcher) guess(n node, empties, depth, alpha, beta int) int {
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
		best = max(best, -s.guess(n.child(takeBest(list)), empties-1, depth-1, -beta, -max(alpha, best)))
	}
	return best
}

// believe gives the answer of test for a rehearsal, if the evaluation is sure enough.
func (s *searcher) believe(n node, empties, line int) (score int, sure bool) {
	reach := rehearsals[s.doubt].discs
	low, high := (line-reach)*eval.Disc, (line+reach)*eval.Disc
	// An even depth leaves the same side to move, and so has less bias.
	depth := min((empties-believeEmpties)/believeStep*2, maxGuessDepth)
	value := s.evaluate(n.mover, n.other)
	if value > line*eval.Disc {
		if depth > 0 {
			value = s.guess(n, empties, depth, high, high+1)
		}
		return line + 1, value > high
	}
	if depth > 0 {
		value = s.guess(n, empties, depth, low-1, low)
	}
	return line - 1, value < low
}
