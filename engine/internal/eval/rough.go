package eval

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

const (
	edges     = 0xff818181818181ff &^ bitboard.Corners
	notFirst  = 0xfefefefefefefefe
	notLast   = 0x7f7f7f7f7f7f7f7f
	diagonals = 0x0042000000004200 // b2, g2, b7, g7
)

// MaxRough is above the size of any Rough score.
const MaxRough = 4000

// Rough is a few rules of thumb, and positive when the position favours mover.
func Rough(mover, other uint64) int {
	empty := ^(mover | other)
	lead := func(mask uint64) int {
		return bits.OnesCount64(mover&mask) - bits.OnesCount64(other&mask)
	}
	// A square beside a corner only hurts while that corner is open.
	risky := around(bitboard.Corners & empty)
	mobility := bits.OnesCount64(board.Moves(mover, other)) - bits.OnesCount64(board.Moves(other, mover))
	return 90*lead(bitboard.Corners) - 45*lead(risky&diagonals) - 18*lead(risky&edges) +
		4*lead(edges&^risky) - 4*lead(around(empty)) + 9*mobility
}

// around gives the squares of b and their neighbours.
func around(b uint64) uint64 {
	b |= b<<1&notFirst | b>>1&notLast
	return b | b<<8 | b>>8
}
