package bots

import (
	"context"
	"math/bits"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// AntiGreedy is Greedy for anti-othello.
type AntiGreedy struct{ stateless }

// Move returns the move that flips the fewest discs, but a corner only if there is no
// other. Counting flips alone is hardly better than chance.
func (AntiGreedy) Move(_ context.Context, p board.Position) board.Square {
	return bestBy(p, func(next board.Position) int {
		return -bits.OnesCount64(next.Other) - 64*bits.OnesCount64(next.Other&bitboard.Corners)
	})
}

// AntiPositional is Positional for anti-othello. Each of its bonuses is a penalty, and
// its penalty a bonus.
type AntiPositional Positional

// Move returns the move with the best heuristic score.
func (b AntiPositional) Move(_ context.Context, p board.Position) board.Square {
	return bestBy(p, func(next board.Position) int {
		replies := next.Moves()
		score := -b.Discs*bits.OnesCount64(next.Other) - eval.AntiHeuristic(next.Mover, next.Other)
		switch {
		case replies&bitboard.Corners != 0:
			return score + b.OfferedCorner
		case replies != 0:
			return score
		case next.Over():
			return eval.MaxHeuristic * board.AntiOthello.Margin(next, p.Turn)
		}
		return score - b.ForcedPass
	})
}

// AntiSearch is Search for anti-othello.
type AntiSearch struct {
	stateless
	searcher *search.AntiSearcher
	last     search.Result
}

// NewAntiSearch makes a player with the given limit.
func NewAntiSearch(limit search.Limit) *AntiSearch {
	return &AntiSearch{searcher: search.NewAnti(limit)}
}

// Move returns the move with the best score.
func (s *AntiSearch) Move(ctx context.Context, p board.Position) board.Square {
	s.last = s.searcher.Best(ctx, p)
	return s.last.Move
}

// Verdict is as for Search, but only of a solved ending, since the heuristic's scores
// are not discs.
func (s *AntiSearch) Verdict() (discs float64, depth int) {
	if !s.last.Exact {
		return 0, 0
	}
	return s.last.Discs(), s.last.Depth
}

// Share is as for Search.
func (*AntiSearch) Share(p board.Position, left, increment time.Duration) time.Duration {
	return search.SearcherMoveTime(p, left, increment)
}
