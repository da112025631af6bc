package tournament

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Submit returns the events with which a submitted config joins, reopens or replaces the latest run.
// complete says whether that run has all the pairs that it has planned.
func (h History) Submit(t *spec.Tournament, complete bool) []Event {
	run := h.Latest()
	switch {
	case run == nil:
		return []Event{{Started: t}}
	case run.Submitted != t.Fingerprint() && !run.State.Over():
		replaced := &Ended{State: report.Cancelled, Reason: "replaced by " + spec.RunName(t.Name, run.Number+1)}
		return append([]Event{{Ended: replaced}}, run.startNext(t)...)
	case run.Submitted != t.Fingerprint():
		return run.startNext(t)
	case max(1, run.Spec.Priority) != max(1, t.Priority):
		same := *t
		same.Priority = run.Spec.Priority
		return append(h.Submit(&same, complete), Event{Priority: max(1, t.Priority)})
	case run.Spec.TokenCap != t.TokenCap:
		same := *t
		same.TokenCap = run.Spec.TokenCap
		return append(h.Submit(&same, complete), Event{TokenCap: new(t.TokenCap)})
	case run.State == report.Paused:
		return nil
	case run.Halted:
		return []Event{{Halted: new(false)}}
	case len(run.Withdrawn) > 0 && !t.ReusesNoGames():
	case run.State == report.Finished && complete, run.State == report.Running && run.Spec.Dir == t.Dir:
		return nil
	}
	// Whatever stopped the run or its engines may have been put right since. A finished run lacks games
	// only if the store has lost some.
	return []Event{{Reopened: &Reopened{t.Dir}}}
}

// startNext returns the events that start the run after r. They say why a config that may not have changed is played
// again, if one of its built-ins or a screen's method has.
func (r *Run) startNext(t *spec.Tournament) []Event {
	again := func(what string, now, before int) []Event {
		why := fmt.Sprintf("%s is now version %d, and its games of version %d are played again; those stay in %s", what, now, before, spec.RunName(t.Name, r.Number))
		return []Event{{Started: t}, {Warned: []string{why}}}
	}
	if last := r.Spec.Screen; last != nil && t.Screen != nil && last.Version != t.Screen.Version {
		return again("format: screen", t.Screen.Version, last.Version)
	}
	for _, e := range t.Engines {
		at := slices.IndexFunc(r.Spec.Engines, func(last spec.Engine) bool {
			return e.Builtin != "" && last.Name == e.Name && last.Builtin == e.Builtin && last.Level == e.Level && last.Version != e.Version
		})
		if at >= 0 {
			return again("the built-in "+e.Builtin, e.Version, r.Spec.Engines[at].Version)
		}
	}
	return []Event{{Started: t}}
}

// ChangeState returns the events that pause, resume or cancel the run. Asking twice does no harm.
// by is the name of whoever asks, or empty for an admin without one.
func (r *Run) ChangeState(state report.State, by string) ([]Event, error) {
	paused := []Event{{Ended: &Ended{State: report.Paused, Reason: `paused until "outflank resume"`}}}
	switch {
	case r.State == report.Finished && r.Spec.Repeat != nil && slices.Contains([]report.State{report.Running, report.Paused, report.Cancelled}, state),
		r.State == report.Failed && r.Spec.Repeat != nil && (state == report.Paused || state == report.Cancelled):
		return []Event{{Halted: new(state != report.Running)}}, nil
	case state == r.State:
		return nil, nil
	case r.State == report.Finished && state == report.Paused && r.Spec.OfContest == r.Spec.Name:
		return paused, nil // a contest's standings go on with the next entry
	case r.State == report.Finished || r.State.Over() && state != report.Running:
		return nil, fmt.Errorf("it is %s", r.State)
	case state == report.Running && r.AtTokenCap:
		return nil, errors.New(r.Reason)
	case state == report.Running:
		return []Event{{Reopened: &Reopened{r.Spec.Dir}}}, nil
	case state == report.Paused:
		return paused, nil
	case state == report.Cancelled:
		return []Event{{Ended: &Ended{State: state, Reason: "cancelled by " + cmp.Or(by, "an admin")}}}, nil
	}
	return nil, fmt.Errorf("no run can be made %.20q", state)
}

// Withdraw returns the event that withdraws engines, given why each cannot start. The event fails the run
// instead if fewer than two engines, or a gauntlet without its first engine, would be left. A contest's run never
// fails for that, since its contest has to know which engines they were.
func (r *Run) Withdraw(reasons map[int]string) Event {
	_, first := reasons[0]
	if r.Spec.OfContest != "" || len(r.Spec.Engines)-len(r.Withdrawn)-len(reasons) >= 2 && (!first || r.Spec.Format != spec.Gauntlet) {
		return Event{Withdrawn: reasons}
	}
	return Event{Ended: &Ended{State: report.Failed, Reason: strings.Join(slices.Sorted(maps.Values(reasons)), "; ")}}
}
