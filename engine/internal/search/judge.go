package search

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Judge values every move, best first, by the deepest pass that it completes.
func (s *Searcher) Judge(ctx context.Context, p board.Position) (all []Result) {
	if placing(p) {
		for legal := p.Moves(); legal != 0; legal &= legal - 1 {
			all = append(all, Result{Move: board.Square(bits.TrailingZeros64(legal))})
		}
		return all
	}
	s.begin(ctx)
	s.expand(p)
	for _, c := range s.moves {
		all = append(all, Result{Move: board.Square(c.move), Score: -int(c.static), Depth: 1})
	}
	next := slices.Clone(all)
	for depth := range s.limit.passes(p.Empties()) {
		for i, c := range s.moves {
			next[i].Score = s.child(c, depth, -infinity, infinity, true)
			next[i].Depth, next[i].Exact = min(depth, p.Empties()), depth == toTheEnd
		}
		if s.spent {
			break
		}
		copy(all, next)
	}
	slices.SortStableFunc(all, func(a, b Result) int { return cmp.Compare(b.Score, a.Score) })
	return all
}

// Scores gives a function that searches p to a depth, and is quickest if asked
// for rising depths. It serves until the searcher's next call, and means nothing
// once ctx has ended.
func (s *Searcher) Scores(ctx context.Context, p board.Position) func(depth int) int {
	s.begin(ctx)
	n := node{mover: p.Mover, other: p.Other, static: int16(s.weights.Score(p.Mover, p.Other))}
	return func(depth int) int { return s.search(n, depth, -infinity, infinity) }
}
