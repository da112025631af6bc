package board

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// Perft counts the leaves of the game tree to a depth. A pass is one ply, and
// a game that has ended is one leaf.
func (p Position) Perft(depth int) uint64 {
	if depth <= 0 {
		return 1
	}
	free := bitboard.Centre &^ (p.Mover | p.Other)
	if free == 0 {
		return perft(p.Mover, p.Other, depth)
	}
	var leaves uint64
	for ; free != 0; free &= free - 1 {
		next, _ := p.Play(Square(bits.TrailingZeros64(free)))
		leaves += next.Perft(depth - 1)
	}
	return leaves
}

// perft is Perft for a position whose centre squares are taken, and a depth of at
// least 1.
func perft(mover, other uint64, depth int) (leaves uint64) {
	legal := Moves(mover, other)
	switch {
	case depth == 1:
		return uint64(max(bits.OnesCount64(legal), 1))
	case legal == 0 && Moves(other, mover) == 0:
		return 1
	case legal == 0:
		return perft(other, mover, depth-1)
	case depth == 2:
		return bitboard.CountReplies(mover, other, legal)
	}
	for ; legal != 0; legal &= legal - 1 {
		flips := bitboard.Flips(mover, other, bits.TrailingZeros64(legal))
		leaves += perft(other^flips, mover|flips|legal&-legal, depth-1)
	}
	return leaves
}
