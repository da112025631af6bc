package worker

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
)

// buildCores keeps builds from taking CPU time from games under a time limit. While the worker has both, all its
// builds share the cores that no slot uses, or else a quarter of the slots. Other games only get slower beside a
// build, so they give up nothing.
type buildCores struct {
	// allowed lists the worker's cores, where the system can pin. spare counts those beyond its slots.
	allowed      []int
	spare, slots int
	// confined has the cores that builds must keep to for now, if any.
	confined atomic.Pointer[[]int]

	// mu is held while waiting for the slots, so that neither a build nor a timed run begins without them.
	mu                sync.Mutex
	claim             *cores.Claim
	builds, timedRuns int
}

// reserve is for player.PrepareOptions.
func (b *buildCores) reserve(ctx context.Context) (_ func() []int, release func(), err error) {
	release, err = b.add(ctx, &b.builds)
	return b.current, release, err
}

// addTimedRun must return before the run's first game.
func (b *buildCores) addTimedRun(ctx context.Context) (remove func(), err error) {
	return b.add(ctx, &b.timedRuns)
}

func (b *buildCores) current() []int {
	if confined := b.confined.Load(); confined != nil {
		return *confined
	}
	return nil
}

func (b *buildCores) add(ctx context.Context, count *int) (remove func(), err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*count++
	if b.builds > 0 && b.timedRuns > 0 {
		if err := b.confine(ctx); err != nil {
			*count--
			return nil, err
		}
	}
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		*count--
		if *count == 0 {
			b.confined.Store(nil)
			b.claim.Release()
		}
	}, nil
}

func (b *buildCores) confine(ctx context.Context) error {
	share := b.spare
	if share < 1 {
		share = max(1, b.slots/4)
		if err := b.claim.Hold(ctx, share); err != nil {
			return err
		}
	}
	confined := b.claim.Cores
	if len(confined) == 0 {
		confined = b.allowed[max(0, len(b.allowed)-share):] // pinned slots take the first cores
	}
	b.confined.Store(&confined)
	return nil
}
