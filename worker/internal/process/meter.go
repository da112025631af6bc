package process

import (
	"context"
	"errors"
	"time"
)

// ErrLate means that a program has used up the time that it was allowed.
var ErrLate = errors.New("out of time")

// The worker polls for a program's answer at intervals, which are short if the program plays under a time limit.
const (
	timedPollInterval   = 2 * time.Millisecond
	untimedPollInterval = 50 * time.Millisecond
)

var epoch = time.Now()

// meter measures a program's thinking time. It charges only the time in which the program is known not to have
// answered, plus one poll interval. If the worker polls late and finds the answer waiting, the delay may have been
// the worker's, and is not charged.
type meter struct {
	ctx                 context.Context
	limit, pollInterval time.Duration
	// The times below count from epoch. The program is charged from start to chargedUntil,
	// so moving start forward excuses a delay of the worker's.
	start, chargedUntil, lastPoll time.Duration
}

// Allow restarts the meter, as Process.Allow describes.
func (m *meter) Allow(ctx context.Context, limit time.Duration, timed bool) {
	now := time.Since(epoch)
	*m = meter{ctx, limit, untimedPollInterval, now, now, now}
	if timed {
		m.pollInterval = timedPollInterval
	}
}

// Used is the time that has been charged since Allow.
func (m *meter) Used() time.Duration { return m.chargedUntil - m.start }

// charge must be called after each poll, with whether the program was ready.
func (m *meter) charge(ready bool) error { return m.chargeAt(time.Since(epoch), ready) }

func (m *meter) chargeAt(now time.Duration, ready bool) error {
	if ready {
		m.start += max(0, now-m.chargedUntil-m.pollInterval)
		m.chargedUntil = now
	} else {
		m.chargedUntil = min(now, m.lastPoll+m.pollInterval)
	}
	m.lastPoll = now
	if m.Used() > m.limit {
		return ErrLate
	}
	return m.ctx.Err()
}
