package solve

import (
	"context"
	"math/bits"
	"sync"
)

// Each size of table serves three more empty squares than the last.
var pools [4]sync.Pool

// Margin is Score for a caller that keeps no Solver. It fails only if ctx ends.
func Margin(ctx context.Context, mover, other uint64) (score int, ok bool) {
	size := min(max(bits.OnesCount64(^(mover|other))-14, 0)/3, len(pools)-1)
	s, _ := pools[size].Get().(*Solver)
	if s == nil {
		s = New(1 << (18 + 2*size))
	}
	defer pools[size].Put(s)
	s.Reset()
	return s.Score(ctx, mover, other, -64, 64, 0)
}
