// Tunebot is an engine with one parameter to tune, its argument. It plays well,
// except in a share of positions that grows as the argument strays from 7.
package main

import (
	"context"
	"log"
	"math/bits"
	"os"
	"strconv"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

func main() {
	x, _ := strconv.Atoi(os.Args[1])
	positional, _ := engine.Lookup("positional")
	err := engine.Serve(func(ctx context.Context, p board.Position, _ engine.Limit) board.Square {
		if int((p.Mover*0x9e3779b97f4a7c15)>>60) < max(x-7, 7-x) {
			return board.Square(bits.TrailingZeros64(p.Moves()))
		}
		return positional.New(engine.Limit{}).Move(ctx, p)
	})
	if err != nil {
		log.Fatal(err)
	}
}
