package solve

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ending plays at random until so many squares are empty or the game is over.
func ending(rng *rand.Rand, empties int) board.Position {
	p := board.Othello.Start()
	for p.Empties() > empties && !p.Over() {
		legal := p.Moves()
		if legal == 0 {
			p = p.Pass()
			continue
		}
		for range rng.IntN(bits.OnesCount64(legal)) {
			legal &= legal - 1
		}
		p, _ = p.Play(board.Square(bits.TrailingZeros64(legal)))
	}
	return p
}

// plain is alpha-beta with none of the solver's short cuts.
func plain(p board.Position, alpha, beta int) int {
	legal := p.Moves()
	if legal == 0 {
		if p.Over() {
			return p.Margin(p.Turn)
		}
		return -plain(p.Pass(), -beta, -alpha)
	}
	for ; legal != 0 && alpha < beta; legal &= legal - 1 {
		next, _ := p.Play(board.Square(bits.TrailingZeros64(legal)))
		alpha = max(alpha, -plain(next, -beta, -alpha))
	}
	return alpha
}

func TestAgreesWithPlainSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := New(1 << 12) // small, so that entries are replaced
	for i := range 600 {
		p := ending(rng, i%12)
		want := plain(p, -64, 64)
		alpha := max(-64, min(63, want+rng.IntN(13)-8))
		beta := min(64, alpha+1+rng.IntN(6))
		got, ok := s.Score(t.Context(), p.Mover, p.Other, alpha, beta, 0)
		if !ok || got != want && (got < want || got > alpha) && (got > want || got < beta) {
			t.Fatalf("%v from %d to %d: got %d, %v; the score is %d", p, alpha, beta, got, ok, want)
		}
		move, got, ok := s.Best(t.Context(), p.Mover, p.Other, -64, 64, 0)
		next, legal := p.Play(move)
		if !ok || got != want || legal != (p.Moves() != 0) || legal && -plain(next, -64, 64) != want {
			t.Fatalf("%v: got %v, %d, %v; the score is %d", p, move, got, ok, want)
		}
	}
}
