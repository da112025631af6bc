package cores

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func TestNoCoreIsHeldTwice(t *testing.T) {
	share := NewShare(4, []int{0, 1, 2, 3})
	var holders [4]atomic.Int32
	var all sync.WaitGroup
	for home := range 4 {
		all.Go(func() {
			claim, rng := share.Claim(home), rand.New(rand.NewPCG(1, uint64(home)))
			defer claim.Release()
			for range 2000 {
				n := 1 + rng.IntN(4)
				if err := claim.Hold(t.Context(), n); err != nil || len(claim.Cores) != n {
					t.Errorf("asked for %d and got %v, %v", n, claim.Cores, err)
				}
				for _, step := range []int32{1, -1} {
					for _, core := range claim.Cores {
						if holders[core].Add(step) > 1 {
							t.Errorf("core %d is held twice", core)
						}
					}
				}
			}
		})
	}
	all.Wait()
}

func TestAClaimPrefersItsHomeAndGivesUpWithItsContext(t *testing.T) {
	share := NewShare(3, []int{4, 6})
	first := share.Claim(1)
	if err := first.Hold(t.Context(), 1); err != nil || !slices.Equal(first.Cores, []int{6}) {
		t.Errorf("got %v, %v", first.Cores, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if share.Claim(0).Hold(ctx, 3) == nil {
		t.Error("got three of two free slots")
	}
}
