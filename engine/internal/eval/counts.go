package eval

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// Each phase's weight table begins with entry 0, which is always 0. Next come the
// count features, such as mobility, which patterns cannot see. The patterns come
// last. Each "first" constant is the index at which a feature's entries start.
const (
	countFeatures = 8

	firstEmpties  = 1
	firstMoves    = firstEmpties + 64
	firstReplies  = firstMoves + 2*64
	firstSafe     = firstReplies + 2*64
	firstQuadrant = firstSafe + 16*16*3*3
	firstPattern  = firstQuadrant + 17*8*8*2*2
)

const topLeft = 0x0f0f0f0f

// countEntries finds the table entry of each count feature: the empty squares,
// each side's moves by parity, the safe moves (which give no corner away), and the
// empty squares and moves of each quadrant.
func countEntries(empty, moves, replies uint64, entries *[countFeatures]int32) {
	n := func(squares uint64) int32 { return int32(bits.OnesCount64(squares)) }
	safe, parity := ^withNeighbours(empty&bitboard.Corners)|bitboard.Corners, n(empty)&1*64
	entries[0] = firstEmpties + n(empty)&63
	entries[1] = firstMoves + parity + n(moves)
	entries[2] = firstReplies + parity + n(replies)
	entries[3] = firstSafe + ((min(15, n(moves&safe))*16+min(15, n(replies&safe)))*3+min(2, n(moves&bitboard.Corners)))*3 + min(2, n(replies&bitboard.Corners))
	for i, shift := range [...]uint{0, 4, 32, 36} {
		q := uint64(topLeft) << shift
		own, theirs := moves&q, replies&q
		entries[4+i] = firstQuadrant + n(empty&q)<<8 + min(7, n(own))<<5 + min(7, n(theirs))<<2 + n(own&bitboard.Corners)<<1 + n(theirs&bitboard.Corners)
	}
}

// SquareOrder is a static move ordering: corners first, and their neighbours last.
// It is for a search's last ply, where evaluating the moves to order them would
// cost as much as the search itself.
var SquareOrder = [...]uint64{bitboard.Corners, 0x3c3cffffffff3c3c, 0x42c300000000c342}
