// Served is what an author writes with engine.Serve. It plays its first legal move.
package main

import (
	"context"
	"log"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

func main() {
	err := engine.Serve(func(_ context.Context, p board.Position, _ engine.Limit) board.Square {
		return board.Square(bits.TrailingZeros64(p.Moves()))
	})
	if err != nil {
		log.Fatal(err)
	}
}
