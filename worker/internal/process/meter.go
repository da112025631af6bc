package process

import (
	"context"
	"errors"
	"time"
)

// ErrLate means that a program has used up the time that it was allowed.
var ErrLate = errors.New("out of time")

// We wait for a program in slices, which are short when its time counts.
const (
	timedSlice   = 2 * time.Millisecond
	untimedSlice = 50 * time.Millisecond
)

var epoch = time.Now()

// meter charges a program only for time in which it is known not to have
// answered, and for one slice more. If we come late and find the answer there,
// the delay may have been ours, and is not counted.
type meter struct {
	ctx          context.Context
	limit, slice time.Duration
	// These are readings of the monotonic clock. Delays of ours move start
	// forward. Up to sure the program had not answered, and last is the latest.
	start, sure, last time.Duration
}

// Allow starts the meter. Sending and reading then fail with ErrLate past the
// limit, or with ctx's error.
func (m *meter) Allow(ctx context.Context, limit time.Duration, timed bool) {
	now := time.Since(epoch)
	if *m = (meter{ctx, limit, untimedSlice, now, now, now}); timed {
		m.slice = timedSlice
	}
}

// Used is the time that has been charged since Allow.
func (m *meter) Used() time.Duration { return m.sure - m.start }

// tick follows each wait of up to a slice, and is told whether the program was ready.
func (m *meter) tick(ready bool) error { return m.tickAt(time.Since(epoch), ready) }

func (m *meter) tickAt(now time.Duration, ready bool) error {
	if ready {
		m.start += max(0, now-m.sure-m.slice)
		m.sure = now
	} else {
		m.sure = min(now, m.last+m.slice)
	}
	if m.last = now; m.Used() > m.limit {
		return ErrLate
	}
	return m.ctx.Err()
}
