package search

import (
	"sync"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// method is an evaluation, with the ProbCut margins that suit it.
type method struct {
	evaluation eval.Evaluation
	margins    *marginTable // nil in a full-width search
}

// A search to a set depth gains nothing from the nodes that it saves, so it cuts off only where it is surer.
var (
	forDepth  = confidences{lastPlies: 100, static: 180, shallow: 100}
	forBudget = confidences{lastPlies: 70, static: 130, shallow: 75}
)

var (
	depthMethod  = sync.OnceValue(func() method { return method{eval.BuiltinNetwork(), newMargins(&networkFits, forDepth)} })
	budgetMethod = sync.OnceValue(func() method { return method{eval.BuiltinNetwork(), newMargins(&networkFits, forBudget)} })
	// patternMethod must not change: the levels are a ruler, and play by it.
	patternMethod = sync.OnceValue(func() method { return method{eval.Builtin(), newMargins(&patternFits, forDepth)} })
)
