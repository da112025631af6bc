package coordinator

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
)

// keepSchedules looks at the clock often instead of sleeping until a time, as the clock may be set meanwhile.
func (c *Coordinator) keepSchedules() {
	for retry.Sleep(c.ctx, patrolEvery) == nil {
		for _, d := range c.allDrivers() {
			if v := d.view.Load(); v != nil && v.progress.State.Over() && !v.nextRun.IsZero() && !v.nextRun.After(time.Now()) {
				// A failure is shown, and tried again.
				_, _ = d.change(func() ([]tournament.Event, error) { return d.fold.History.Latest().NextOccurrence(time.Now()), nil })
			}
		}
	}
}
