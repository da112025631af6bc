package worker

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/monitor"
)

var epoch = time.Now()

// elapsed returns the time since epoch. It reads only the monotonic clock, at half the cost of time.Now.
func elapsed() time.Duration { return time.Since(epoch) }

// stopwatch is a slot's referee.Stopwatch. It reads the clock once for each move.
type stopwatch struct {
	started, last time.Duration // when the game began and its last move ended, from elapsed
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
