package main

import (
	"context"
	"math/bits"
	"os"
	"strconv"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

// aim plays well, except in a share of positions that grows as its second argument strays from 7.
func aim() board.Square {
	x, _ := strconv.Atoi(os.Args[2])
	if int((position.Mover*0x9e3779b97f4a7c15)>>60) < max(x-7, 7-x) {
		return board.Square(bits.TrailingZeros64(position.Moves()))
	}
	positional, _ := engine.Lookup("positional")
	return positional.New(engine.Limit{}).Move(context.Background(), position)
}
