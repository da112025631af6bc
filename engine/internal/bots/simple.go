// Package bots holds the built-in players. A player's Move must be given a
// position in which the side to move has a move. The players use only integers or
// exactly rounded arithmetic, so that they play alike on every CPU.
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

// Move returns a random legal move.
func (r *Random) Move(_ context.Context, p board.Position) board.Square { return r.pick(p.Moves()) }

func (r *Random) pick(moves uint64) board.Square {
	return board.Square(bitboard.Pick(moves, r.rng.Uint64()))
}

// stateless is embedded in players whose move depends on the position alone.
type stateless struct{}

// NewGame does nothing.
func (stateless) NewGame(uint64) {}

// Greedy flips as many discs as it can.
type Greedy struct{ stateless }

// Move returns the move that flips the most discs.
func (Greedy) Move(_ context.Context, p board.Position) board.Square {
	return bestBy(p, func(next board.Position) int { return bits.OnesCount64(next.Other) })
}

// Positional looks one move ahead. It takes corners and edges, avoids the
// squares beside open corners, and leaves its opponent few moves or none.
type Positional struct {
	stateless
	ForcedPass    int // bonus for making the opponent pass
	Discs         int // bonus for each disc that the player has after the move
	OfferedCorner int // penalty for letting the opponent take a corner
}

// Move returns the move with the best heuristic score.
func (b Positional) Move(_ context.Context, p board.Position) board.Square {
	return bestBy(p, func(next board.Position) int {
		replies := next.Moves()
		score := b.Discs*bits.OnesCount64(next.Other) - eval.Heuristic(next.Mover, next.Other)
		switch {
		case replies&bitboard.Corners != 0:
			return score - b.OfferedCorner
		case replies != 0:
			return score
		case next.Over():
			return eval.MaxHeuristic * next.Margin(p.Turn)
		}
		return score + b.ForcedPass
	})
}

// bestBy returns the move whose next position has the highest value. Ties go to
// the square nearest a1 in row order.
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
