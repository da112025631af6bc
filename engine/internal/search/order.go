package search

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// More moves than this only make the list spill from the stack to the heap.
const maxMoves = 24

// candidate is a move and the position that it leads to.
type candidate struct {
	mover, other uint64
	square       board.Square
	replies      int16
}

// play makes the lowest move in legal.
func play(mover, other, legal uint64) candidate {
	square := board.Square(bits.TrailingZeros64(legal))
	flips := board.Flips(mover, other, square)
	return candidate{mover: other ^ flips, other: mover | flips | square.Bit(), square: square}
}

// order lists the moves that leave the fewest replies first: they tend to be
// good, and their subtrees are small.
func order(list []candidate, mover, other, legal uint64) []candidate {
	for ; legal != 0; legal &= legal - 1 {
		move := play(mover, other, legal)
		replies := board.Moves(move.mover, move.other)
		move.replies = int16(bits.OnesCount64(replies) + 2*bits.OnesCount64(replies&eval.Corners))
		if move.square.Bit()&eval.Corners != 0 {
			move.replies -= 2
		}
		list = append(list, move)
		for i := len(list) - 1; i > 0 && list[i].replies < list[i-1].replies; i-- {
			list[i], list[i-1] = list[i-1], list[i]
		}
	}
	return list
}
