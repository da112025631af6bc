package driver

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
)

// StartRepeats starts each repeating tournament's next run when that is due, until the Set is closed. It
// looks at the clock often instead of sleeping until a time, since the clock may be set meanwhile.
func (s *Set) StartRepeats() {
	for retry.Sleep(s.ctx, checkEvery) == nil {
		for _, d := range s.started() {
			if v := d.View(); v != nil && v.Progress.State.Over() && !v.NextRun.IsZero() && !v.NextRun.After(time.Now()) {
				// A failure shows in the view, and the next round tries again.
				_, _ = d.change(func() ([]tournament.Event, error) { return d.state.History.Latest().NextOccurrence(time.Now()), nil })
			}
		}
	}
}
