package search

import (
	"cmp"
	"iter"
	"time"
)

const (
	// A search to depth d solves endgames of up to d+solveExtraEmpties empty squares,
	// which costs about the same.
	solveExtraEmpties = 6
	// Before solving, iterative deepening stops this many plies short of the end of
	// the game. Its purpose is then only to order the moves.
	presearchGap = 9
)

// mayStopEarly reports whether nodes or time may end a search before it reaches a
// set depth.
func (l Limit) mayStopEarly() bool { return l.Depth == 0 || l.Nodes > 0 || l.MoveTime > 0 }

// onlyTime reports whether nothing but time ends a search, whose move then cannot be
// a function of the position anyway.
func (l Limit) onlyTime() bool { return l.Depth == 0 && l.Nodes == 0 }

// depths yields the depths of iterative deepening after the first ply, ending with
// solveDepth if the endgame is within reach. If the search cannot stop early, only
// the last depth matters, so the depths rise by two.
func (l Limit) depths(empties int) iter.Seq[int] {
	return func(yield func(int) bool) {
		first, last, step := 2, cmp.Or(l.Depth, solveDepth), 1
		if !l.mayStopEarly() {
			first, step = 2+last%2, 2
		}
		exact := empties <= solveExtraEmpties || last > 1 && empties-solveExtraEmpties <= last
		if exact {
			last = min(last, empties-presearchGap)
		}
		for depth := first; depth <= last; depth += step {
			if !yield(depth) {
				return
			}
		}
		if exact {
			yield(solveDepth)
		}
	}
}

// selectiveDepths is depths for a Searcher. If no depth is set, it goes on past the end of the game, by two plies,
// until the solver costs no more.
func (l Limit) selectiveDepths(empties int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if l.Depth > 0 {
			l.depths(empties)(yield)
			return
		}
		for depth := 2; depth < solveDepth && !solvesAt(depth, empties); depth++ {
			if !yield(depth) {
				return
			}
			if depth > empties {
				depth++
			}
		}
		yield(solveDepth)
	}
}

// expectedNodes estimates the nodes of one move, for sizing the transposition
// tables.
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
