// Package tournament says what a tournament's events mean: its history is the runs that result from
// applying them in order. Like the packages beneath it, it does no IO and reads no clock.
//
// schedule says which pairs a run needs, scoring adds up their games and decides what follows, and format
// plans the rounds that depend on results. distinct and suspect are statistics that scoring keeps.
package tournament

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// History is a tournament's runs, oldest first.
type History []*Run

// ContestRunsKept is how many runs of a contest's tournament keep their engines in a History. The standings have a run
// for every few entries, and each lists every entrant.
const ContestRunsKept = 20

// Latest returns the newest run, or nil before the first event.
func (h History) Latest() *Run {
	if len(h) == 0 {
		return nil
	}
	return h[len(h)-1]
}

// Find returns the run with a number, or the latest run for 0. It may be Trimmed. The tournament's name is for the error.
func (h History) Find(name string, number int) (*Run, error) {
	if len(h) == 0 || number > len(h) {
		return nil, input.Errorf("tournament %q has no run %d; it has %s", name, max(1, number), report.Plural(int64(len(h)), "run"))
	}
	return h[cmp.Or(number, len(h))-1], nil
}

// Trimmed reports whether the run is one of a contest's old ones, whose engines only the log has.
func (r *Run) Trimmed() bool { return r.Spec.OfContest != "" && r.Spec.Engines == nil }

// WithEnginesOf returns a copy of the run with another's engines, and all that is said of them.
func (r *Run) WithEnginesOf(other *Run) *Run {
	r = new(*r)
	r.Spec.Engines, r.Unbound, r.Withdrawn, r.Warnings = other.Spec.Engines, other.Unbound, other.Withdrawn, other.Warnings
	r.Outputs = other.Outputs
	return r
}

// Apply returns the history after the event at a position of the log. It leaves h and its runs unchanged.
func (h History) Apply(e Event, position uint64) (History, error) {
	h = slices.Clone(h)
	var run *Run
	if len(h) > 0 {
		run = new(*h.Latest())
		h[len(h)-1] = run
	}
	if e.Started != nil {
		next := &Run{Number: len(h) + 1, Spec: *e.Started, Submitted: e.Started.AsSubmitted().Fingerprint(), State: report.Running, From: position, Recount: position}
		if run != nil {
			run.Until, next.Voided, next.VoidedForfeits, next.Barred = position, run.Voided, run.VoidedForfeits, run.Barred
			next.Rechecks = run.Rechecks.ForNextRun()
		}
		if old := len(h) - ContestRunsKept; old >= 0 && h[old].Spec.OfContest != "" {
			h[old] = h[old].WithEnginesOf(new(Run))
		}
		// The config was checked when it was submitted. Today's rules may be stricter, and must not lose its games.
		return append(h, next), e.Started.CheckStored()
	}
	if run == nil {
		return nil, fmt.Errorf("event %d comes before any run", position)
	}
	return h, run.apply(e, position)
}
