//go:build !amd64 || purego

package eval

var useAssembly = false

func (l *layout) sum(table []int16, mover, other, moves, replies uint64) int16 {
	return l.sumPortable(table, mover, other, moves, replies)
}
