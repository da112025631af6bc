package tournament

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/report"
)

// repeats gives the run's schedule, unless it has none or an admin has stopped it.
func (r *Run) repeats() (cron.Schedule, bool) {
	if r.Spec.Repeat == nil || r.Halted || r.State == report.Paused || r.State == report.Cancelled {
		return cron.Schedule{}, false
	}
	s, err := r.Spec.Repeat.Schedule()
	return s, err == nil
}

// NextRun is when the latest run's successor is due, or zero.
func (r *Run) NextRun() time.Time {
	if s, ok := r.repeats(); ok && r.Until == 0 {
		return s.Next(r.Spec.Occasion.At)
	}
	return time.Time{}
}

// Recur gives the event that starts the next occurrence, if that is due and the
// run has ended. Each is later than the last in the log, so none starts twice
// whatever the clock does. Of several that were missed, only the last is played.
func (r *Run) Recur(now time.Time) []Event {
	if s, ok := r.repeats(); ok && r.State.Over() {
		if at := s.Due(r.Spec.Occasion.At, now); !at.IsZero() {
			// Workers bind each run's builds anew.
			next := r.Spec.Occurrence(at)
			next.Engines = slices.Clone(next.Engines)
			for engine, build := range r.Unbound {
				next.Engines[engine].Build = build
			}
			return []Event{{Started: next}}
		}
	}
	return nil
}

// First is the log position before which the run has no games.
func (r *Run) First() uint64 {
	if r.Spec.Occasion.ConfigSeed != nil {
		return r.From
	}
	return 0
}
