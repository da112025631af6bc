package dispatch

import (
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Inherit takes over the jobs that workers are playing for the tournament's previous window, as far as this run wants
// all their pairs, and returns their ids. That window's queue has been taken up to a position. Without this, a run that
// is replaced more often than a pair takes would never finish one. Inherit must come before the first Fill.
func (w *Window) Inherit(previous *Window, taken uint64) (ids []uint64) {
	now, before := w.score.Run(), previous.score.Run()
	if !canInherit(&now.Spec) || !canInherit(&before.Spec) || now.Spec.Timeouts != before.Spec.Timeouts || len(now.Barred) != len(before.Barred) {
		return nil
	}
	w.inherited = pending{}
	for id, old := range previous.out {
		spans := w.renumbered(old.spans)
		if old.position > taken || old.copied || spans == nil {
			continue
		}
		j := *old
		j.spans, j.position, j.inherited = spans, 0, true // it is in no queue any more
		w.out[id], ids = &j, append(ids, id)
		for _, span := range spans {
			w.inherited[span.Key] = append(w.inherited[span.Key], span)
			last, _ := w.score.TurnOf(&referee.Pair{Key: span.Key, Rep: span.To - 1})
			w.inheritedUntil = max(w.inheritedUntil, last+int64(len(w.plan.Pairings))) // a repetition may go out in another order
		}
	}
	slices.Sort(ids)
	return ids
}

// canInherit leaves out sequential tests, whose slow jobs are copied, and formats that count no game of another run.
func canInherit(t *spec.Tournament) bool { return !t.ReusesNoGames() && !t.Sequential() }

// InPlay returns the spans of the jobs that Overdue has seen leave the queue, in the order in which they went out.
func (w *Window) InPlay() (spans []wire.Span) {
	for _, id := range slices.Sorted(maps.Keys(w.out)) {
		if j := w.out[id]; !j.taken.IsZero() && !j.copied {
			spans = append(spans, j.spans...)
		}
	}
	return spans
}

// renumbered returns another run's spans with this run's indexes of their engines, or nil if it does not want them all.
func (w *Window) renumbered(spans []wire.Span) []wire.Span {
	spans = slices.Clone(spans)
	for i, span := range spans {
		at, ok := w.plan.Index(span.Key)
		if !ok || !w.score.Run().Plays(w.plan.Pairings[at]) {
			return nil
		}
		for pair := (&referee.Pair{Key: span.Key, Rep: span.From}); pair.Rep < span.To; pair.Rep++ {
			if _, scheduled := w.score.TurnOf(pair); !scheduled {
				return nil
			}
		}
		spans[i].Engines = w.plan.Pairings[at].Engines
	}
	return spans
}

// HasOwnJobs reports whether any job is out that was not inherited.
func (w *Window) HasOwnJobs() bool {
	for _, j := range w.out {
		if !j.inherited {
			return true
		}
	}
	return false
}
