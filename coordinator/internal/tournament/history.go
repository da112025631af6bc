// Package tournament is the pure logic of a tournament: what its events mean,
// which pairs it needs, and what its games add up to.
package tournament

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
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
	// Planned adds a round or a block, and Rewound keeps only so many, as the
	// others followed from games that have been voided.
	Planned *format.Block `json:"planned,omitempty"`
	Rewound int           `json:"rewound,omitempty"`
	Voided  *Voided       `json:"voided,omitempty"`
	// Priority replaces the config's.
	Priority int `json:"priority,omitempty"`
	// Halted stops a finished run's schedule, or lets it go on.
	Halted *bool `json:"halted,omitempty"`
	// Reopened takes a run up again, withdrawn engines included where the format allows.
	Reopened *Reopened `json:"reopened,omitempty"`
	Ended    *Ended    `json:"ended,omitempty"`
}

// Reopened carries the config's present directory.
type Reopened struct {
	Dir string `json:"dir"`
}

// Voided annuls the games that a worker has played so far, for this run and later ones.
type Voided struct {
	Worker string `json:"worker"`
	// Barred has the ids under which it is connected.
	Barred []string `json:"barred,omitempty"`
}

// Decision is where a sequential test stopped.
type Decision struct {
	Pairs   int64  `json:"pairs"`
	Verdict string `json:"verdict"`
}

// Block is a planned block, and its position in the log.
type Block struct {
	format.Block
	At uint64
}

// Ended says how a run ended, or that it is paused.
type Ended struct {
	State    report.State `json:"state"`
	Reason   string       `json:"reason,omitempty"`
	Decision Decision     `json:"decision,omitzero"`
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
	Blocks    []Block
	Decision  Decision
	Halted    bool
	// Unbound has the builds that were submitted, of the engines whose builds workers have bound.
	Unbound map[int]spec.Build
	// Voided has the position before which each worker's games do not count.
	Voided map[string]uint64
	Barred []string
	// Recount is the position of the last event that changed which stored games count.
	Recount uint64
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
		next := &Run{Number: len(h) + 1, Spec: *e.Started, Submitted: e.Started.AsSubmitted().Fingerprint(), State: report.Running, From: position, Recount: position}
		if run != nil {
			run.Until, next.Voided, next.Barred = position, run.Voided, run.Barred
		}
		return append(h, next), e.Started.Check()
	}
	if run == nil {
		return nil, fmt.Errorf("event %d comes before any run", position)
	}
	return h, run.apply(e, position)
}

func (e Event) engines() []int {
	engines := slices.AppendSeq(slices.Collect(maps.Keys(e.Bound)), maps.Keys(e.Withdrawn))
	if e.Planned != nil {
		engines = append(engines, e.Planned.Byes...)
		for _, bout := range e.Planned.Bouts {
			engines = append(engines, bout.Engines[:]...)
		}
	}
	return engines
}

func (r *Run) apply(e Event, position uint64) error {
	if e.Warned == nil && e.Planned == nil && e.Priority == 0 && e.Halted == nil {
		r.Revision++
	}
	for _, engine := range e.engines() {
		if engine < 0 || engine >= len(r.Spec.Engines) {
			return fmt.Errorf("the run has no engine %d", engine)
		}
	}
	switch {
	case e.Warned != nil:
		r.Warnings = slices.Concat(r.Warnings, e.Warned)
	case e.Halted != nil:
		r.Halted = *e.Halted
	case e.Priority > 0:
		r.Spec.Priority = e.Priority
	case e.Planned != nil:
		r.Blocks = append(r.Blocks, Block{*e.Planned, position}) // earlier copies never look past their own length
	case e.Rewound > 0:
		r.Blocks, r.Recount = slices.Clip(r.Blocks[:min(e.Rewound, len(r.Blocks))]), position
	case e.Voided != nil:
		r.Voided, r.Barred = maps.Collect(maps.All(r.Voided)), slices.Concat(r.Barred, e.Voided.Barred)
		r.Voided[e.Voided.Worker], r.Recount = position, position
		if r.Decision = (Decision{}); r.State == report.Finished {
			r.State, r.Reason = report.Running, ""
		}
	case e.Bound != nil:
		r.Spec.Engines, r.Recount = slices.Clone(r.Spec.Engines), position
		r.Unbound = maps.Collect(maps.All(r.Unbound))
		for engine, build := range e.Bound {
			if _, again := r.Unbound[engine]; !again {
				r.Unbound[engine] = r.Spec.Engines[engine].Build
			}
			r.Spec.Engines[engine].Build = build
		}
	case e.Withdrawn != nil:
		all := maps.Clone(e.Withdrawn)
		maps.Copy(all, r.Withdrawn)
		r.Withdrawn = all
	case e.Reopened != nil:
		if r.State, r.Reason, r.Spec.Dir, r.Halted = report.Running, "", e.Reopened.Dir, false; !r.Spec.Anew() {
			r.Withdrawn = nil
		}
	case e.Ended != nil:
		r.State, r.Reason, r.Decision = e.Ended.State, e.Ended.Reason, e.Ended.Decision
	default:
		return errors.New("an event of an unknown kind; it needs a later Outflank")
	}
	return nil
}

// Submit gives the events with which a config joins, reopens or replaces the
// latest run, which is whole if it has all the pairs that it has planned.
func (h History) Submit(t *spec.Tournament, whole bool) []Event {
	run := h.Latest()
	switch {
	case run == nil:
		return []Event{{Started: t}}
	case run.Submitted != t.Fingerprint() && !run.State.Over():
		replaced := &Ended{State: report.Cancelled, Reason: "replaced by " + spec.RunName(t.Name, run.Number+1)}
		return []Event{{Ended: replaced}, {Started: t}}
	case run.Submitted != t.Fingerprint():
		return []Event{{Started: t}}
	case max(1, run.Spec.Priority) != max(1, t.Priority):
		same := *t
		same.Priority = run.Spec.Priority
		return append(h.Submit(&same, whole), Event{Priority: max(1, t.Priority)})
	case run.State == report.Paused:
		return nil
	case run.Halted:
		return []Event{{Halted: new(false)}}
	case len(run.Withdrawn) > 0 && !t.Anew():
	case run.State == report.Finished && whole, run.State == report.Running && run.Spec.Dir == t.Dir:
		return nil
	}
	// Whatever stopped it or its engines may have been put right since. A
	// finished run lacks games only if the store has lost some.
	return []Event{{Reopened: &Reopened{t.Dir}}}
}

// Become gives the events that pause, resume or cancel the run. Asking twice does no harm.
func (r *Run) Become(state report.State) ([]Event, error) {
	switch {
	case r.State == report.Finished && r.Spec.Repeat != nil && slices.Contains([]report.State{report.Running, report.Paused, report.Cancelled}, state),
		r.State == report.Failed && r.Spec.Repeat != nil && (state == report.Paused || state == report.Cancelled):
		return []Event{{Halted: new(state != report.Running)}}, nil
	case state == r.State:
		return nil, nil
	case r.State == report.Finished || r.State.Over() && state != report.Running:
		return nil, fmt.Errorf("it is %s", r.State)
	case state == report.Running:
		return []Event{{Reopened: &Reopened{r.Spec.Dir}}}, nil
	case state == report.Paused:
		return []Event{{Ended: &Ended{State: state, Reason: `paused until "outflank resume"`}}}, nil
	case state == report.Cancelled:
		return []Event{{Ended: &Ended{State: state, Reason: "cancelled by an admin"}}}, nil
	}
	return nil, fmt.Errorf("no run can be made %.20q", state)
}

// Withdraw gives the event for engines that can start nowhere.
func (r *Run) Withdraw(reasons map[int]string) Event {
	_, first := reasons[0]
	if len(r.Spec.Engines)-len(r.Withdrawn)-len(reasons) >= 2 && (!first || r.Spec.Format != spec.Gauntlet) {
		return Event{Withdrawn: reasons}
	}
	return Event{Ended: &Ended{State: report.Failed, Reason: strings.Join(slices.Sorted(maps.Values(reasons)), "; ")}}
}
