package search

import (
	"sync"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// method is an evaluation, with the way of searching that suits it.
type method struct {
	evaluation eval.Evaluation
	pruning    *pruningTable
	// basic orders moves by shallow searches, counts a forced move as a ply, and lets a cut-off by the evaluation tell
	// only which side of the window a score is on. Each of those costs strength, but the levels must keep them.
	basic bool
}

var (
	budgetMethod = sync.OnceValue(func() method { return networkMethod(100) })
	// A search to a set depth gains nothing from the nodes that it saves, so it cuts off only where it is surer.
	depthMethod = sync.OnceValue(func() method { return networkMethod(175) })
	// patternMethod must not change: the first ten levels are a ruler, and play by it.
	patternMethod = sync.OnceValue(func() method { return method{eval.Builtin(), newPruningTable(patternPruning), true} })
)

func networkMethod(caution int) method {
	return method{evaluation: eval.BuiltinNetwork(), pruning: newPruningTable(func(depth, empties int) pruning {
		return networkPruning(depth, empties, caution)
	})}
}
