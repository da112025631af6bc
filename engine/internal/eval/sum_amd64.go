//go:build !purego

package eval

import "golang.org/x/sys/cpu"

var useAssembly = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

func (l *layout) sum(table []int16, mover, other, moves, replies uint64) int16 {
	if useAssembly {
		return sumAVX2(&l.indexer, &table[0], mover, other, moves, replies)
	}
	return l.sumPortable(table, mover, other, moves, replies)
}

func (l *indexer) find(e *entries, mover, other, moves, replies uint64) {
	if useAssembly {
		findAVX2(l, e, mover, other, moves, replies)
	} else {
		l.findPortable(e, mover, other, moves, replies)
	}
}

func (n *Network) forward(h *Head, e *entries, empty, moves, replies uint64) int32 {
	if useAssembly {
		return forwardAVX2(&n.Vectors[0], &n.Vectors[n.firstMoves], h, e, n.moves, empty, moves, replies)
	}
	return n.forwardPortable(h, e, empty, moves, replies)
}

//go:noescape
func findAVX2(l *indexer, e *entries, mover, other, moves, replies uint64)

//go:noescape
func forwardAVX2(vectors, ofMoves *Vector, h *Head, e *entries, l *moveIndexer, empty, moves, replies uint64) int32

//go:noescape
func sumAVX2(l *indexer, table *int16, mover, other, moves, replies uint64) int16

// quadrantVectors holds the constants of the assembly, with a lane for each quadrant.
var quadrantVectors = [...][4]uint64{
	{0, 4, 32, 36}, // the quadrant's lowest bit
	{0, 7, 56, 63}, // the bit of the quadrant's corner
	{topLeft, topLeft, topLeft, topLeft},
	{0x0302020102010100, 0x0403030203020201, 0x0302020102010100, 0x0403030203020201}, // the population count of each nibble
	{7, 7, 7, 7},
	{1, 1, 1, 1},
	{firstQuadrant, firstQuadrant, firstQuadrant, firstQuadrant},
}

// Only the assembly refers to quadrantVectors, so the linter would report it as
// unused.
var _ = &quadrantVectors
