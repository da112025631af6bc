//go:build amd64 && !purego

package bitboard

import "golang.org/x/sys/cpu"

var useAssembly = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Moves returns the empty squares where mover would flip a disc of other.
func Moves(mover, other uint64) uint64

// Flips returns the discs that mover would flip by playing on the empty square s.
func Flips(mover, other uint64, s int) uint64

// CountReplies adds up the replies to all the moves in legal, for the last two
// plies of perft. A move with no reply counts as one.
func CountReplies(mover, other, legal uint64) uint64

// Stable returns discs of one side that can never be flipped. It may miss some.
func Stable(discs, empty uint64) uint64

// Expand writes a Child for each move in legal, and returns their number. odd is
// the result of OddQuadrants.
//
//go:noescape
func Expand(mover, other, legal, odd uint64, children *Children) (n int)

// SolveLast is a null-window search of a position with LastEmpties empty squares.
// The score is a lower bound on the final margin if it is above threshold, and an
// upper bound otherwise. threshold must be an odd number. odd is the result of
// OddQuadrants.
func SolveLast(mover, other, odd uint64, threshold int) (score int, nodes int64)

// Only the assembly refers to these names, so the linter would report them as
// unused.
var _ = [...]any{movesGo, flipsGo, countRepliesGo, stableGo, expandGo, solveLastGo, &steps, &lineFlips}
