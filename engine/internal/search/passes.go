package search

import (
	"cmp"
	"iter"
	"time"
)

const (
	// A depth solves endings of this many more empty squares, for about the same cost.
	solveReach = 6
	// Before solving, the moves are ordered by a search this many plies short of the end.
	orderShort = 9
)

// mayStop reports whether the limit can end a search before its depth.
func (l Limit) mayStop() bool { return l.Depth == 0 || l.Nodes > 0 || l.MoveTime > 0 }

// passes gives the depths of iterative deepening after the first ply. Where
// only the last can matter, it is reached two plies at a time.
func (l Limit) passes(empties int) iter.Seq[int] {
	return func(yield func(int) bool) {
		first, last, step := 2, cmp.Or(l.Depth, toTheEnd), 1
		if !l.mayStop() {
			first, step = 2+last%2, 2
		}
		exact := empties <= solveReach || last > 1 && empties-solveReach <= last
		if exact {
			last = min(last, empties-orderShort)
		}
		for depth := first; depth <= last; depth += step {
			if !yield(depth) {
				return
			}
		}
		if exact {
			yield(toTheEnd)
		}
	}
}

// expectedNodes is a rough figure, for sizing tables.
func (l Limit) expectedNodes() int64 {
	nodes := int64(1) << 30
	if l.Depth > 0 {
		nodes = 64 << (min(20, l.Depth) * 5 / 4)
	}
	if l.Nodes > 0 {
		nodes = min(nodes, l.Nodes)
	}
	if l.MoveTime > 0 {
		nodes = min(nodes, int64(l.MoveTime/(100*time.Nanosecond)))
	}
	return nodes
}
