//go:build amd64 && !purego

package bitboard

import "golang.org/x/sys/cpu"

var vector = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Moves gives the empty squares where mover would flip a disc of other.
func Moves(mover, other uint64) uint64

// Flips gives the discs that mover would flip from the empty square s.
func Flips(mover, other uint64, s int) uint64

// Leaves counts the replies to all the moves in legal. A move with no reply
// counts as one.
func Leaves(mover, other, legal uint64) uint64

// Stable gives those of one side's discs that it can show will never be flipped.
func Stable(discs, empty uint64) uint64

// Expand plays each move in legal, and says how many there are.
//
//go:noescape
func Expand(mover, other, legal, odd uint64, children *Children) (n int)

// Last searches a position with LastEmpties empty squares. Its score is a bound
// on the final margin, on the same side of line, which must be odd.
func Last(mover, other, odd uint64, line int) (score int, nodes int64)

// Only the assembly names these, and the linter does not read it.
var _ = [...]any{movesGo, flipsGo, leavesGo, stableGo, expandGo, lastGo, &steps, &lineFlips}
