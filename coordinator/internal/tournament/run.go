package tournament

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/recheck"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Block is a planned block, and its position in the log.
type Block struct {
	format.Block
	At uint64
}

// Run is a tournament played under one config. A Run never changes, since applying an event makes a copy,
// so any goroutine may read it. Snapshots store it by its fields' names.
type Run struct {
	Number int
	// Spec is the config, with the builds that workers have reported.
	Spec spec.Tournament
	// Submitted is the fingerprint of the config as it was submitted, without those builds.
	Submitted string
	State     report.State
	Reason    string
	Withdrawn map[int]string
	Warnings  []string
	Rechecks  recheck.Record
	Blocks    []Block
	Decision  Decision
	// Outputs has, by engine, the stderr of those that could not start.
	Outputs map[int]string
	// AtTokenCap is true while the run is paused for having used up its token_cap.
	AtTokenCap bool
	// Halted keeps a repeating tournament from starting its next run.
	Halted bool
	// Followed is nil until the config of the key then has been started or refused.
	Followed *Followed
	// Unbound has, by engine, the submitted build that a worker's build has replaced in Spec.
	Unbound map[int]spec.Build
	// Voided has, by worker name, the log position before which that worker's games do not count.
	Voided map[string]uint64
	// VoidedForfeits has, by engine name, the log position before which a pair does not count if that engine
	// forfeited a game of it. The empty name stands for every engine.
	VoidedForfeits map[string]uint64
	// Barred has the ids of the worker processes whose results are dropped.
	Barred []string
	// Recount is the position of the last event that changed which stored games count.
	Recount uint64
	// Revision counts the events that have changed what is to be played.
	Revision int
	// From is the log position at which the run started. Until is where the next run started, or 0 for the
	// latest run.
	From, Until uint64
}

// Active reports whether the run has an engine with this index, and has not withdrawn the engine.
func (r *Run) Active(engine int) bool {
	_, withdrawn := r.Withdrawn[engine]
	return !withdrawn && engine >= 0 && engine < len(r.Spec.Engines)
}

// Plays reports whether both engines of a pairing are still in the run.
func (r *Run) Plays(p schedule.Pairing) bool { return r.Active(p.Engines[0]) && r.Active(p.Engines[1]) }

// BuildsKnown reports whether every engine's build is known, so that play can begin.
func (r *Run) BuildsKnown() bool {
	for i := range r.Spec.Engines {
		if r.Active(i) && !r.Spec.Engines[i].BuildKnown() {
			return false
		}
	}
	return true
}

// GamesAfter returns the log position before which no game can belong to the run. Each occurrence of a
// repeating tournament has its own seed, and so shares no games with earlier runs.
func (r *Run) GamesAfter() uint64 {
	if r.Spec.Occasion.ConfigSeed != nil {
		return r.From
	}
	return 0
}

func (r *Run) apply(e Event, position uint64) error {
	if e.Warned == nil && e.Planned == nil && e.Priority == 0 && e.Halted == nil && e.TokenCap == nil && e.Note == "" && e.Then == nil && e.Followed == nil {
		r.Revision++
	}
	for _, engine := range e.engines() {
		if engine < 0 || engine >= len(r.Spec.Engines) {
			return fmt.Errorf("the run has no engine %d", engine)
		}
	}
	if len(e.Outputs) > 0 {
		r.Outputs = maps.Collect(maps.All(r.Outputs))
		maps.Copy(r.Outputs, e.Outputs)
	}
	switch {
	case e.ConfigWarnings != nil:
		r.Spec.Warnings = *e.ConfigWarnings
	case e.Warned != nil:
		r.Warnings = slices.Concat(r.Warnings, e.Warned)
		r.Rechecks = r.Rechecks.With(e.Rechecked, position)
	case e.Halted != nil:
		r.Halted = *e.Halted
	case e.Note != "":
		r.Spec.Note = e.Note
	case e.Then != nil:
		r.Spec.Then, r.Followed = *e.Then, nil
	case e.Followed != nil:
		r.Followed = e.Followed
	case e.Priority > 0:
		r.Spec.Priority = e.Priority
	case e.TokenCap != nil:
		r.Spec.TokenCap = *e.TokenCap
		if r.AtTokenCap {
			return r.apply(Event{Reopened: &Reopened{r.Spec.Dir}}, position)
		}
	case e.Planned != nil:
		r.Blocks = append(r.Blocks, Block{*e.Planned, position}) // safe to share: earlier copies of the run never look past their own length
	case e.Rewound > 0:
		r.Blocks, r.Recount = slices.Clip(r.Blocks[:min(e.Rewound, len(r.Blocks))]), position
	case e.Voided != nil:
		r.Voided, r.Barred = maps.Collect(maps.All(r.Voided)), slices.Concat(r.Barred, e.Voided.Barred)
		r.Voided[e.Voided.Worker] = position
		r.decideAgain(position)
	case e.VoidedForfeits != nil:
		r.VoidedForfeits = maps.Collect(maps.All(r.VoidedForfeits))
		r.VoidedForfeits[e.VoidedForfeits.Engine] = position
		r.decideAgain(position)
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
		r.State, r.Reason, r.Spec.Dir, r.Halted, r.AtTokenCap = report.Running, "", e.Reopened.Dir, false, false
		if !r.Spec.ReusesNoGames() {
			r.Withdrawn = nil
		}
		r.Outputs = maps.Clone(r.Outputs)
		maps.DeleteFunc(r.Outputs, func(engine int, _ string) bool { return r.Active(engine) })
	case e.Ended != nil:
		r.State, r.Reason, r.Decision, r.AtTokenCap = e.Ended.State, e.Ended.Reason, e.Ended.Decision, e.Ended.AtTokenCap
	default:
		return errors.New("an event of an unknown kind; it needs a later Outflank")
	}
	return nil
}

// decideAgain drops the run's verdict and reopens it if it had finished or used up its tokens, after games
// were voided at a position.
func (r *Run) decideAgain(position uint64) {
	r.Recount, r.Decision = position, Decision{}
	if r.State == report.Finished || r.AtTokenCap {
		r.State, r.Reason, r.AtTokenCap = report.Running, "", false
	}
}
