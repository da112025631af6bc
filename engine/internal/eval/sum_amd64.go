//go:build !purego

package eval

import "golang.org/x/sys/cpu"

var vector = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

func (l *layout) sum(table []int16, mover, other, moves, replies uint64) int16 {
	if vector {
		return sumAVX2(l, &table[0], mover, other, moves, replies)
	}
	return l.sumPortable(table, mover, other, moves, replies)
}

//go:noescape
func sumAVX2(l *layout, table *int16, mover, other, moves, replies uint64) int16

// quadrantVectors are the assembly's constants, with a lane for each quadrant.
var quadrantVectors = [...][4]uint64{
	{0, 4, 32, 36}, // where it starts
	{0, 7, 56, 63}, // its corner
	{topLeft, topLeft, topLeft, topLeft},
	{0x0302020102010100, 0x0403030203020201, 0x0302020102010100, 0x0403030203020201}, // the bits in each nibble
	{7, 7, 7, 7},
	{1, 1, 1, 1},
}

// The linter does not read assembly.
var _ = &quadrantVectors
