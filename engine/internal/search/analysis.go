package search

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ScoreMoves scores every legal move of p, best first. The scores are from the
// deepest iteration that it completes.
func (s *Searcher) ScoreMoves(ctx context.Context, p board.Position) (all []Result) {
	if centreIsOpen(p) {
		for legal := p.Moves(); legal != 0; legal &= legal - 1 {
			all = append(all, Result{Move: board.Square(bits.TrailingZeros64(legal))})
		}
		return all
	}
	s.begin(ctx)
	s.listRootMoves(p)
	for _, c := range s.rootMoves {
		all = append(all, Result{Move: board.Square(c.move), Score: -int(c.static), Depth: 1})
	}
	next := slices.Clone(all)
	for depth := range s.limit.selectiveDepths(p.Empties()) {
		for i, c := range s.rootMoves {
			next[i].Score = s.searchChild(c, depth, -infinity, infinity, true)
			next[i].Depth, next[i].Exact = min(depth, p.Empties()), depth == solveDepth
		}
		if s.spent {
			break
		}
		copy(all, next)
	}
	slices.SortStableFunc(all, func(a, b Result) int { return cmp.Compare(b.Score, a.Score) })
	return all
}

// ScoreByDepth returns a function that searches p to a given depth, and is
// quickest when called with rising depths. The function is valid until the
// Searcher's next call, and its results are meaningless once ctx has ended.
func (s *Searcher) ScoreByDepth(ctx context.Context, p board.Position) func(depth int) int {
	s.begin(ctx)
	n := node{mover: p.Mover, other: p.Other, static: int16(s.evaluation.Score(p.Mover, p.Other))}
	return func(depth int) int { return s.search(n, depth, -infinity, infinity) }
}
