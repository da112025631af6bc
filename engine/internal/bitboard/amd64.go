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

// squares holds each square's bit: a broadcast is quicker from memory.
var squares = func() (all [64]uint64) {
	for s := range all {
		all[s] = 1 << s
	}
	return all
}()

// Only the assembly names these, and the linter does not read it.
var _ = [...]any{movesGo, flipsGo, leavesGo, &squares}
