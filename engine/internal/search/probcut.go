package search

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// This file is Michael Buro's Multi-ProbCut: a node is not searched if its
// evaluation, or else a shallow search, predicts a score well outside the window.

// pruning is how to save work at a node of some depth and number of empty squares.
type pruning struct {
	static, shallow cutMargin
	shallowDepth    int  // 0 for no shallow search
	solves          bool // the solver is asked in place of a search
}

// pruningTable is indexed by depth, and then by empty squares.
type pruningTable [solveDepth][61]pruning

func newPruningTable(at func(depth, empties int) pruning) *pruningTable {
	t := new(pruningTable)
	for depth := range t {
		for empties := range t[depth] {
			t[depth][empties] = at(depth, empties)
		}
	}
	return t
}

// cutMargin is how far below or above beta a prediction must be to cut a node off,
// as offsets from beta.
type cutMargin struct{ below, above int }

// cutsOff returns the bound that the prediction makes likely, if that settles a null window below beta.
func (m cutMargin) cutsOff(predicted, beta int) (score int, ok bool) {
	if predicted >= beta+m.above {
		return predicted - m.above, true
	}
	return predicted - m.below, predicted < beta+m.below
}

// probCut tries to cut n off with a shallow null-window search, on the side of
// beta where the static evaluation lies.
func (s *Searcher) probCut(n node, m cutMargin, depth, beta int) (score int, ok bool) {
	if int(n.static) >= beta {
		bound := beta + m.above
		return beta, bound < 64*eval.Disc && s.search(n, depth, bound-1, bound) >= bound
	}
	bound := beta + m.below
	return beta - 1, bound > -64*eval.Disc && s.search(n, depth, bound-1, bound) < bound
}

// stageOf returns the stage to interpolate from, and how many tenths of the way to the next. There are six stages of
// ten empty squares, and a stage's figures hold at its middle count.
func stageOf(empties int) (stage, tenths int) {
	at := min(max(empties-5, 0), 49)
	return at / 10, at % 10
}

func between(from, to, tenths int) int { return from + (to-from)*tenths/10 }
