package worker

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/monitor"
)

var epoch = time.Now()

// elapsed reads only the monotonic clock, at half the cost of time.Now.
func elapsed() time.Duration { return time.Since(epoch) }

// stopwatch times a slot's moves with one reading of the clock each.
type stopwatch struct {
	started, last time.Duration
	moves         monitor.Durations
}

func (s *stopwatch) Start() {
	s.started = elapsed()
	s.last = s.started
}

func (s *stopwatch) Lap(own time.Duration) time.Duration {
	now := elapsed()
	lap := now - s.last
	if own > 0 {
		lap = own
	}
	s.last = now
	s.moves.Observe(lap)
	return lap
}

const (
	pulseEvery = 50 * time.Millisecond
	stall      = 250 * time.Millisecond
)

// pulse notices when the whole worker stood still, as under SIGSTOP or a
// paused virtual machine. No engine should lose on time for that.
type pulse struct{ beat, resumed atomic.Int64 }

func (p *pulse) start(ctx context.Context) {
	p.beat.Store(int64(elapsed()))
	go func() {
		tick := time.NewTicker(pulseEvery)
		defer tick.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			now := elapsed()
			if p.late(now) {
				p.resumed.Store(int64(now))
			}
			p.beat.Store(int64(now))
		}
	}()
}

func (p *pulse) late(now time.Duration) bool { return now-time.Duration(p.beat.Load()) > stall }

// stalledSince also holds just after a stall, before the pulse has caught up.
func (p *pulse) stalledSince(start time.Duration) bool {
	return p.late(elapsed()) || time.Duration(p.resumed.Load()) > start
}
