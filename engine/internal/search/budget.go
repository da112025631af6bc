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
	left     int64
	every    int64
	spent    bool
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
		b.deadline = deadline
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
