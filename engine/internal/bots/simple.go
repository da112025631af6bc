// Package bots holds the built-in players. Each needs a position in which the
// side to move has a move, and uses integers or exactly rounded arithmetic
// only, so that it plays alike on every CPU.
package bots

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// Random plays any legal move.
type Random struct{ rng rand.PCG }

// NewGame seeds the player's choices.
func (r *Random) NewGame(seed uint64) { r.rng.Seed(seed, 0x6f7574666c616e6b) }

// Move picks a move.
func (r *Random) Move(_ context.Context, p board.Position) board.Square { return r.pick(p.Moves()) }

func (r *Random) pick(moves uint64) board.Square {
	return board.Square(bitboard.Pick(moves, r.rng.Uint64()))
}

// memoryless is a player whose move depends on the position alone.
type memoryless struct{}

// NewGame has nothing to forget.
func (memoryless) NewGame(uint64) {}

// Greedy flips as many discs as it can.
type Greedy struct{ memoryless }

// Move picks a move.
func (Greedy) Move(_ context.Context, p board.Position) board.Square {
	return bestBy(p, func(next board.Position) int { return bits.OnesCount64(next.Other) })
}

// Positional looks one move ahead. It takes corners and edges, avoids the
// squares beside open corners, and leaves its opponent few moves or none.
type Positional struct {
	memoryless
	// These are what it adds for forcing a pass and for each of its discs, and takes off for offering a corner.
	ForcedPass, Discs, OfferedCorner int
}

// Move picks a move.
func (b Positional) Move(_ context.Context, p board.Position) board.Square {
	return bestBy(p, func(next board.Position) int {
		replies := next.Moves()
		score := b.Discs*bits.OnesCount64(next.Other) - eval.Rough(next.Mover, next.Other)
		switch {
		case replies&bitboard.Corners != 0:
			return score - b.OfferedCorner
		case replies != 0:
			return score
		case next.Over():
			return eval.MaxRough * next.Margin(p.Turn)
		}
		return score + b.ForcedPass
	})
}

// bestBy breaks ties towards a1.
func bestBy(p board.Position, value func(next board.Position) int) (best board.Square) {
	top := math.MinInt
	for moves := p.Moves(); moves != 0; moves &= moves - 1 {
		move := board.Square(bits.TrailingZeros64(moves))
		next, _ := p.Play(move)
		if v := value(next); v > top {
			best, top = move, v
		}
	}
	return best
}
