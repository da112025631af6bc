// Package tournament is the pure logic of a tournament: what its events mean,
// which pairs it needs, and what its games add up to.
package tournament

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/spec"
)

// Event is a decision about a tournament, as the log stores it. One field is set.
type Event struct {
	// Started begins a new run. The other events concern the latest one.
	Started *spec.Tournament `json:"started,omitempty"`
	// Bound fixes the builds of programs that only workers have, by engine.
	Bound map[int]spec.Build `json:"bound,omitempty"`
	// Withdrawn gives the reason for each engine that cannot start.
	Withdrawn map[int]string `json:"withdrawn,omitempty"`
	// Warned has what workers have found that the submitter could not.
	Warned []string `json:"warned,omitempty"`
	// Reopened takes a run up again, withdrawn engines included.
	Reopened *Reopened `json:"reopened,omitempty"`
	Ended    *Ended    `json:"ended,omitempty"`
}

// Reopened carries the config's present directory.
type Reopened struct {
	Dir string `json:"dir"`
}

// Ended says how a run ended.
type Ended struct {
	State  report.State `json:"state"`
	Reason string       `json:"reason,omitempty"`
}

// Run is one config's go at a tournament. Applying an event makes a new Run,
// so one can be read from other goroutines.
type Run struct {
	Number int
	// Spec has the builds that have been bound; Submitted is its fingerprint
	// from before that.
	Spec      spec.Tournament
	Submitted string
	State     report.State
	Reason    string
	Withdrawn map[int]string
	Warnings  []string
	// Revision counts the events that have changed what is to be played.
	Revision int
	// From and Until are the log positions at which it and the next run
	// started. Until is 0 for the latest.
	From, Until uint64
}

// Active reports whether the run has such an engine, and has not withdrawn it.
func (r *Run) Active(engine int) bool {
	_, withdrawn := r.Withdrawn[engine]
	return !withdrawn && engine >= 0 && engine < len(r.Spec.Engines)
}

// Plays reports whether both engines of a pairing are still in the run.
func (r *Run) Plays(p Pairing) bool { return r.Active(p.Engines[0]) && r.Active(p.Engines[1]) }

// PlannedPairs leaves out the pairings of withdrawn engines.
func (r *Run) PlannedPairs() int64 {
	return spec.Pairings(len(r.Spec.Engines)-len(r.Withdrawn)) * r.Spec.Pairs()
}

// Bound reports whether every engine's build is known, so that play can begin.
func (r *Run) Bound() bool {
	for i := range r.Spec.Engines {
		if r.Active(i) && !r.Spec.Engines[i].Bound() {
			return false
		}
	}
	return true
}

// History is a tournament's runs, oldest first.
type History []*Run

// Latest is nil before the first event.
func (h History) Latest() *Run {
	if len(h) == 0 {
		return nil
	}
	return h[len(h)-1]
}

// Apply folds in the event at a position of the log.
func (h History) Apply(e Event, position uint64) (History, error) {
	h = slices.Clone(h)
	var run *Run
	if len(h) > 0 {
		run = new(*h.Latest())
		h[len(h)-1] = run
	}
	if e.Started != nil {
		if run != nil {
			run.Until = position
		}
		next := &Run{Number: len(h) + 1, Spec: *e.Started, Submitted: e.Started.Fingerprint(), State: report.Running, From: position}
		return append(h, next), e.Started.Check()
	}
	if run == nil {
		return nil, fmt.Errorf("event %d comes before any run", position)
	}
	return h, run.apply(e)
}

func (r *Run) apply(e Event) error {
	if e.Warned != nil {
		r.Warnings = slices.Concat(r.Warnings, e.Warned)
		return nil
	}
	r.Revision++
	for _, engine := range slices.AppendSeq(slices.Collect(maps.Keys(e.Bound)), maps.Keys(e.Withdrawn)) {
		if engine < 0 || engine >= len(r.Spec.Engines) {
			return fmt.Errorf("the run has no engine %d", engine)
		}
	}
	switch {
	case e.Bound != nil:
		r.Spec.Engines = slices.Clone(r.Spec.Engines)
		for engine, build := range e.Bound {
			r.Spec.Engines[engine].Build = build
		}
	case e.Withdrawn != nil:
		all := maps.Clone(e.Withdrawn)
		maps.Copy(all, r.Withdrawn)
		r.Withdrawn = all
	case e.Reopened != nil:
		r.State, r.Reason, r.Withdrawn, r.Spec.Dir = report.Running, "", nil, e.Reopened.Dir
	case e.Ended != nil:
		r.State, r.Reason = e.Ended.State, e.Ended.Reason
	default:
		return errors.New("an event of an unknown kind; it needs a later Outflank")
	}
	return nil
}

// Submit gives the events with which a config joins, reopens or replaces the
// latest run, which has so many pairs.
func (h History) Submit(t *spec.Tournament, played int64) []Event {
	run := h.Latest()
	switch {
	case run == nil:
		return []Event{{Started: t}}
	case run.Submitted != t.Fingerprint() && run.State == report.Running:
		replaced := &Ended{report.Cancelled, "replaced by " + spec.RunName(t.Name, run.Number+1)}
		return []Event{{Ended: replaced}, {Started: t}}
	case run.Submitted != t.Fingerprint():
		return []Event{{Started: t}}
	case len(run.Withdrawn) > 0:
	case run.State == report.Finished && played == run.PlannedPairs(), run.State == report.Running && run.Spec.Dir == t.Dir:
		return nil
	}
	// Whatever stopped it or its engines may have been put right since. A
	// finished run lacks games only if the store has lost some.
	return []Event{{Reopened: &Reopened{t.Dir}}}
}

// Withdraw gives the event for engines that can start nowhere.
func (r *Run) Withdraw(reasons map[int]string) Event {
	if len(r.Spec.Engines)-len(r.Withdrawn)-len(reasons) >= 2 {
		return Event{Withdrawn: reasons}
	}
	return Event{Ended: &Ended{report.Failed, strings.Join(slices.Sorted(maps.Values(reasons)), "; ")}}
}
