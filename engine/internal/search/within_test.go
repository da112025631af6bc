package search

import (
	"math/rand/v2"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

// The games are played out, so passes and finished games are among the positions.
func TestWithinAgreesWithAlphaBeta(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 10 {
		for p := board.Othello.Start(); !p.Over(); {
			var moved bool
			if p, moved = p.Follow(board.Square(rng.IntN(64))); !moved {
				continue
			}
			depth := rng.IntN(6)
			s := searcher{NewBudget(t.Context(), Limit{}, 256)}
			value := s.midgame(p.Mover, p.Other, depth, -infinity, infinity)
			if !Within(t.Context(), p, depth, value, value) ||
				Within(t.Context(), p, depth, value+1, value+9) || Within(t.Context(), p, depth, value-9, value-1) {
				t.Fatalf("%v at depth %d: Within does not find the value %d", p, depth, value)
			}
		}
	}
}
