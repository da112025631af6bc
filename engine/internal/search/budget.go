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

// Budget counts one move's nodes against its limit.
type Budget struct {
	ctx      context.Context
	deadline time.Time
	// halfway is set if the time is a share of a clock, which keeps what is not used.
	halfway time.Time
	left    int64
	every   int64
	spent   bool
}

// NewBudget starts the clock. It is read only once in `every` nodes, which
// must be a power of two.
func NewBudget(ctx context.Context, limit Limit, every int64) Budget {
	b := Budget{ctx: ctx, left: limit.Nodes, every: every}
	if b.left == 0 {
		b.left = 1<<63 - 1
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

// Spend takes one node, and reports whether there was one to take.
func (b *Budget) Spend() bool {
	if b.left&(b.every-1) == 0 {
		b.check()
	}
	b.left--
	return !b.spent
}

func (b *Budget) check() {
	b.spent = b.spent || b.left <= 0 || b.ctx.Err() != nil || !b.deadline.IsZero() && time.Now().After(b.deadline)
}

// ignoreTime leaves only the bound on nodes. It is for before any are spent.
func (b *Budget) ignoreTime() { *b = Budget{ctx: context.Background(), left: b.left, every: b.every} }

// take is Spend for many nodes at once.
func (b *Budget) take(nodes int64) {
	before := b.left
	b.left -= nodes
	if b.left <= 0 || before^b.left >= b.every {
		b.check()
	}
}

// pastHalfway reports whether a new pass, which takes longer than all before it,
// would only waste the clock.
func (b *Budget) pastHalfway() bool { return !b.halfway.IsZero() && time.Now().After(b.halfway) }
