// Flawedbot plays as a level of the built-in search, but for a weakness that is planted in it.
//
//	flawedbot LEVEL none|opening|corners|ending SEED
//
// Its moves depend only on the arguments and the position. The seed also makes it stray from
// the level's move now and then, so that two sound bots differ without either being better.
package main

import (
	"context"
	"log"
	"math/bits"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

const corners = 0x8100000000000081

func main() {
	level, _ := strconv.Atoi(os.Args[1])
	flaw := os.Args[2]
	seed, _ := strconv.ParseUint(os.Args[3], 10, 64)
	base, _ := engine.Level(level)
	player := base.New(engine.Limit{})
	err := engine.Serve(func(ctx context.Context, p board.Position, _ engine.Limit) board.Square {
		random := rand.New(rand.NewPCG(p.Mover*0x9e3779b97f4a7c15+seed, p.Other))
		flawed := random.IntN(2) == 0
		switch {
		case flawed && flaw == "corners" && offersCorner(p) != 0:
			return pick(random, offersCorner(p))
		case flawed && flaw == "opening" && p.Empties() > 42, flawed && flaw == "ending" && p.Empties() <= 16, random.IntN(50) == 0:
			return pick(random, p.Moves())
		}
		return player.Move(ctx, p)
	})
	if err != nil {
		log.Fatal(err)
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

func pick(random *rand.Rand, moves uint64) board.Square {
	for range random.IntN(bits.OnesCount64(moves)) {
		moves &= moves - 1
	}
	return board.Square(bits.TrailingZeros64(moves))
}
