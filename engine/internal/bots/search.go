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

// Search plays by the pattern evaluation and the solver.
type Search struct {
	memoryless
	searcher *search.Searcher
	blur     int
	last     search.Result
}

// NewSearch makes a player that misjudges each move by up to blur discs either way.
func NewSearch(limit search.Limit, blur int) *Search {
	return &Search{searcher: search.New(limit), blur: blur * eval.Disc}
}

// Move picks a move.
func (s *Search) Move(ctx context.Context, p board.Position) board.Square {
	if s.blur == 0 {
		s.last = s.searcher.Best(ctx, p)
		return s.last.Move
	}
	// The position is the seed, so that it always gets the same answer.
	var noise rand.PCG
	noise.Seed(p.Mover, p.Other)
	top := math.MinInt
	for _, r := range s.searcher.Judge(ctx, p) {
		if v := r.Score + int(noise.Uint64()%uint64(2*s.blur)); v > top {
			top, s.last = v, r
		}
	}
	return s.last.Move
}

// Verdict gives the mover's expected lead in discs after the last move, and the
// depth of the search that found it. That is 0 for a move made without one.
func (s *Search) Verdict() (discs float64, depth int) { return s.last.Discs(), s.last.Depth }

// Share gives the most that a move may take from a clock.
func (*Search) Share(p board.Position, left, increment time.Duration) time.Duration {
	return search.Allowance(p, left, increment)
}
