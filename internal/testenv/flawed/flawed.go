// Package flawed plants a weakness in a level of the built-in search, for the tests of explain.
package flawed

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

const corners = 0x8100000000000081

// Player returns a player with a flaw, which is "opening", "corners", "ending" or "none". It acts on half of its chances.
// The seed also makes one move in 50 random, so that two sound players differ without either being better.
func Player(level int, flaw string, seed uint64) func(context.Context, board.Position, engine.Limit) board.Square {
	base, _ := engine.Level(level)
	player := base.New(engine.Limit{})
	return func(ctx context.Context, p board.Position, _ engine.Limit) board.Square {
		random := rand.New(rand.NewPCG(p.Mover*0x9e3779b97f4a7c15+seed, p.Other))
		flawed := random.IntN(2) == 0
		switch {
		case flawed && flaw == "corners" && offersCorner(p) != 0:
			return Pick(random, offersCorner(p))
		case flawed && flaw == "opening" && p.Empties() > 42, flawed && flaw == "ending" && p.Empties() <= 16, random.IntN(50) == 0:
			return Pick(random, p.Moves())
		}
		return player.Move(ctx, p)
	}
}

// offersCorner returns the moves that let the opponent take a corner which it cannot take yet.
func offersCorner(p board.Position) (moves uint64) {
	for s := range board.Square(64) {
		if next, legal := p.Play(s); legal && next.Moves()&^p.Pass().Moves()&corners != 0 {
			moves |= s.Bit()
		}
	}
	return moves
}

// Pick chooses one of some moves.
func Pick(random *rand.Rand, moves uint64) board.Square {
	for range random.IntN(bits.OnesCount64(moves)) {
		moves &= moves - 1
	}
	return board.Square(bits.TrailingZeros64(moves))
}
