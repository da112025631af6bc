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
	slots := NewSlots(4, []int{0, 1, 2, 3})
	var holders [4]atomic.Int32
	var all sync.WaitGroup
	for preferred := range 4 {
		all.Go(func() {
			claim, rng := slots.Claim(preferred), rand.New(rand.NewPCG(1, uint64(preferred)))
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

func TestAClaimTakesItsPreferredSlotAndGivesUpWithItsContext(t *testing.T) {
	slots := NewSlots(3, []int{4, 6})
	first := slots.Claim(1)
	if err := first.Hold(t.Context(), 1); err != nil || !slices.Equal(first.Cores, []int{6}) {
		t.Errorf("got %v, %v", first.Cores, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if slots.Claim(0).Hold(ctx, 3) == nil {
		t.Error("got three of two free slots")
	}
}
