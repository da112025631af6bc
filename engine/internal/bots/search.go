package bots

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// Search plays by a search of the evaluation, and by the solver.
type Search struct {
	stateless
	searcher *search.Searcher
	noise    int
	last     search.Result
}

// NewSearch makes a player that adds random noise, of up to noise discs either
// way, to the score of each move.
func NewSearch(searcher *search.Searcher, noise int) *Search {
	return &Search{searcher: searcher, noise: noise * eval.Disc}
}

// Move returns the move with the best score, noise included.
func (s *Search) Move(ctx context.Context, p board.Position) board.Square {
	if s.noise == 0 {
		s.last = s.searcher.Best(ctx, p)
		return s.last.Move
	}
	// Seed from the position, so that a position always gets the same move.
	var rng rand.PCG
	rng.Seed(p.Mover, p.Other)
	top := math.MinInt
	for _, r := range s.searcher.ScoreMoves(ctx, p) {
		if v := r.Score + int(rng.Uint64()%uint64(2*s.noise)); v > top {
			top, s.last = v, r
		}
	}
	return s.last.Move
}

// Verdict returns the mover's expected lead in discs after the last move, and the
// depth of the search that found it. The depth is 0 if the move needed no search.
// The worker finds Verdict and Share by a type assertion.
func (s *Search) Verdict() (discs float64, depth int) { return s.last.Discs(), s.last.Depth }

// Share returns the most time that a move in p may take, given the time left on
// the clock and the increment.
func (*Search) Share(p board.Position, left, increment time.Duration) time.Duration {
	return search.SearcherMoveTime(p, left, increment)
}
