package tournament

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/report"
)

// cronSchedule returns the times at which the tournament repeats, or false if it does not repeat or an
// admin has stopped it.
func (r *Run) cronSchedule() (cron.Schedule, bool) {
	if r.Spec.Repeat == nil || r.Halted || r.State == report.Paused || r.State == report.Cancelled {
		return cron.Schedule{}, false
	}
	s, err := r.Spec.Repeat.Schedule()
	return s, err == nil
}

// NextRun returns when the next run is due, or zero if none is or if r is not the latest run.
func (r *Run) NextRun() time.Time {
	if s, ok := r.cronSchedule(); ok && r.Until == 0 {
		return s.Next(r.Spec.Occasion.At)
	}
	return time.Time{}
}

// NextOccurrence returns the event that starts a repeating tournament's next run, if that is due and r has
// ended. Each occurrence is later than the last in the log, so none starts twice whatever the clock does.
// Of several that were missed, only the last is played.
func (r *Run) NextOccurrence(now time.Time) []Event {
	if s, ok := r.cronSchedule(); ok && r.State.Over() {
		if at := s.Due(r.Spec.Occasion.At, now); !at.IsZero() {
			// Workers report the builds afresh for each run.
			next := r.Spec.ScheduledAt(at)
			next.Engines = slices.Clone(next.Engines)
			for engine, build := range r.Unbound {
				next.Engines[engine].Build = build
			}
			return []Event{{Started: next}}
		}
	}
	return nil
}
