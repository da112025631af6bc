package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// Judgement is the value of one move.
type Judgement struct {
	Move  board.Square
	Discs float64
	Exact bool
}

// Judge values every move, best first, by the deepest pass that it completes.
func Judge(ctx context.Context, p board.Position, limit Limit) []Judgement {
	var all []Judgement
	for move := range board.Square(64) {
		if _, ok := p.Play(move); ok {
			all = append(all, Judgement{Move: move})
		}
	}
	s := searcher{NewBudget(ctx, limit, 256)}
	for depth := 1; p.Empties() <= 60 && (limit.Depth == 0 || depth <= limit.Depth); depth++ {
		exact, pass := depth > 1 && p.Empties() <= depth+10, slices.Clone(all)
		for i := range pass {
			next, _ := p.Play(pass[i].Move)
			if pass[i].Exact = exact; exact {
				pass[i].Discs = float64(-s.solve(next.Mover, next.Other, -64, 64))
			} else {
				score := -s.midgame(next.Mover, next.Other, depth-1, -infinity, infinity)
				pass[i].Discs = max(-64, min(64, float64(score%eval.MaxRough)/7))
			}
		}
		if s.spent {
			break
		}
		if all = pass; exact {
			break
		}
	}
	slices.SortStableFunc(all, func(a, b Judgement) int { return cmp.Compare(b.Discs, a.Discs) })
	return all
}
