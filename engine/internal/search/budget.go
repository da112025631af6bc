package search

import (
	"context"
	"time"
)

// Limit bounds the work for one move. A zero field sets no bound.
type Limit struct {
	Depth    int
	Nodes    int64
	MoveTime time.Duration
}

// Budget tracks the nodes and time that one move has left under its Limit.
type Budget struct {
	ctx      context.Context
	deadline time.Time
	// halfway is the middle of the time allowed. It is set only if the deadline is the
	// context's, which stands for a game clock, where unused time is kept.
	halfway    time.Time
	nodesLeft  int64
	checkEvery int64
	spent      bool // a limit has been reached
}

// NewBudget starts the time for a move. The clock and ctx are checked only once in
// checkEvery nodes, which must be a power of two.
func NewBudget(ctx context.Context, limit Limit, checkEvery int64) Budget {
	b := Budget{ctx: ctx, nodesLeft: limit.Nodes, checkEvery: checkEvery}
	if b.nodesLeft == 0 {
		b.nodesLeft = 1<<63 - 1
	}
	if limit.MoveTime > 0 {
		b.deadline = time.Now().Add(limit.MoveTime)
	}
	// The context's own timer can be late when every core is searching.
	if deadline, ok := ctx.Deadline(); ok && (b.deadline.IsZero() || deadline.Before(b.deadline)) {
		b.deadline, b.halfway = deadline, deadline.Add(-time.Until(deadline)/2)
	}
	return b
}

// Spend counts one node, and reports whether the budget still allowed it.
func (b *Budget) Spend() bool {
	if b.nodesLeft&(b.checkEvery-1) == 0 {
		b.checkLimits()
	}
	b.nodesLeft--
	return !b.spent
}

func (b *Budget) checkLimits() {
	b.spent = b.spent || b.nodesLeft <= 0 || b.ctx.Err() != nil || !b.deadline.IsZero() && time.Now().After(b.deadline)
}

// ignoreTime drops the deadline and the context, and keeps the bound on nodes.
// Call it before any node is spent.
func (b *Budget) ignoreTime() {
	*b = Budget{ctx: context.Background(), nodesLeft: b.nodesLeft, checkEvery: b.checkEvery}
}

// spendMany is Spend for many nodes at once.
func (b *Budget) spendMany(nodes int64) {
	before := b.nodesLeft
	b.nodesLeft -= nodes
	if b.nodesLeft <= 0 || before^b.nodesLeft >= b.checkEvery {
		b.checkLimits()
	}
}

// pastHalfway reports whether half the time is gone. A new iteration takes longer
// than all those before it, so starting one then would waste the clock.
func (b *Budget) pastHalfway() bool { return !b.halfway.IsZero() && time.Now().After(b.halfway) }
