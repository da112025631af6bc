package worker

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	stallCheckEvery = 50 * time.Millisecond
	minStall        = 250 * time.Millisecond
)

// stallDetector notices when the whole worker stood still, as under SIGSTOP or in a paused virtual machine. No
// engine should lose on time because of a stall. Its times are from elapsed.
type stallDetector struct{ lastTick, resumed atomic.Int64 }

func (d *stallDetector) start(ctx context.Context) {
	d.lastTick.Store(int64(elapsed()))
	go func() {
		tick := time.NewTicker(stallCheckEvery)
		defer tick.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			now := elapsed()
			if d.tickOverdue(now) {
				d.resumed.Store(int64(now))
			}
			d.lastTick.Store(int64(now))
		}
	}()
}

func (d *stallDetector) tickOverdue(now time.Duration) bool {
	return now-time.Duration(d.lastTick.Load()) > minStall
}

// stalledSince reports whether the worker has stalled since start. It is true right after a stall too, before the
// ticker has run again.
func (d *stallDetector) stalledSince(start time.Duration) bool {
	return d.tickOverdue(elapsed()) || time.Duration(d.resumed.Load()) > start
}
