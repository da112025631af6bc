//go:build !amd64 || purego

package bitboard

var vector = false

// Moves gives the empty squares where mover would flip a disc of other.
func Moves(mover, other uint64) uint64 { return movesGo(mover, other) }

// Flips gives the discs that mover would flip from the empty square s.
func Flips(mover, other uint64, s int) uint64 { return flipsGo(mover, other, s) }

// Leaves counts the replies to all the moves in legal. A move with no reply
// counts as one.
func Leaves(mover, other, legal uint64) uint64 { return leavesGo(mover, other, legal) }
