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

// Stable gives those of one side's discs that it can show will never be flipped.
func Stable(discs, empty uint64) uint64 { return stableGo(discs, empty) }

// Expand plays each move in legal, and says how many there are.
func Expand(mover, other, legal, odd uint64, children *Children) (n int) {
	return expandGo(mover, other, legal, odd, children)
}

// Last searches a position with LastEmpties empty squares. Its score is a bound
// on the final margin, on the same side of line, which must be odd.
func Last(mover, other, odd uint64, line int) (score int, nodes int64) {
	return lastGo(mover, other, odd, line)
}
