//go:build !purego

package eval

import "golang.org/x/sys/cpu"

var useAssembly = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

func (l *layout) sum(table []int16, mover, other, moves, replies uint64) int16 {
	if useAssembly {
		return sumAVX2(l, &table[0], mover, other, moves, replies)
	}
	return l.sumPortable(table, mover, other, moves, replies)
}

//go:noescape
func sumAVX2(l *layout, table *int16, mover, other, moves, replies uint64) int16

// quadrantVectors holds the constants of sumAVX2, with a lane for each quadrant.
var quadrantVectors = [...][4]uint64{
	{0, 4, 32, 36}, // the quadrant's lowest bit
	{0, 7, 56, 63}, // the bit of the quadrant's corner
	{topLeft, topLeft, topLeft, topLeft},
	{0x0302020102010100, 0x0403030203020201, 0x0302020102010100, 0x0403030203020201}, // the population count of each nibble
	{7, 7, 7, 7},
	{1, 1, 1, 1},
}

// Only the assembly refers to quadrantVectors, so the linter would report it as
// unused.
var _ = &quadrantVectors
