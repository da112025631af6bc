package solve

import (
	"context"
	"math/bits"
	"sync"
)

// solverPools keeps idle solvers by the size of their table. Each size serves
// three more empty squares than the size before.
var solverPools [4]sync.Pool

// Margin returns the exact score, using a pooled Solver. It is safe for concurrent
// use, and fails only if ctx ends.
func Margin(ctx context.Context, mover, other uint64) (score int, ok bool) {
	size := min(max(bits.OnesCount64(^(mover|other))-14, 0)/3, len(solverPools)-1)
	s, _ := solverPools[size].Get().(*Solver)
	if s == nil {
		s = New(1 << (18 + 2*size))
	}
	defer solverPools[size].Put(s)
	s.Reset()
	return s.Score(ctx, mover, other, -64, 64, 0)
}
