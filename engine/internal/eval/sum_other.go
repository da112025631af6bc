//go:build !amd64 || purego

package eval

var useAssembly = false

func (l *layout) sum(table []int16, mover, other, moves, replies uint64) int16 {
	return l.sumPortable(table, mover, other, moves, replies)
}

func (l *indexer) find(e *entries, mover, other, moves, replies uint64) {
	l.findPortable(e, mover, other, moves, replies)
}

func (n *Network) forward(h *Head, e *entries, empty, moves, replies uint64) int32 {
	return n.forwardPortable(h, e, empty, moves, replies)
}
