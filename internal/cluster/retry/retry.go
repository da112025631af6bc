// Package retry repeats work that may fail for a while, and waits between tries.
package retry

import (
	"cmp"
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Policy says which failures are tried again, and for how long.
type Policy struct {
	// If reports whether another try may succeed. Nil means that it always may.
	If func(error) bool
	// Within and Tries each end the retries. Zero is no limit.
	Within time.Duration
	Tries  uint
	// Every is the wait between tries, 100 ms by default. It does not grow,
	// since a longer wait would only delay the end of a failover.
	Every time.Duration
}

// Do calls try until it succeeds or the policy gives up, and returns its last
// error. If ctx ends between tries, Do returns the cause.
func (p Policy) Do(ctx context.Context, try func() error) error {
	// A final error is kept here, because backoff.Permanent can leak to an enclosing Do and stop that too.
	var final error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := try()
		if err != nil && p.If != nil && !p.If(err) {
			final, err = err, nil
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(cmp.Or(p.Every, 100*time.Millisecond))),
		backoff.WithMaxElapsedTime(p.Within), backoff.WithMaxTries(p.Tries))
	return cmp.Or(final, err)
}

// Sleep waits for d. If ctx ends first, it returns the cause.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
