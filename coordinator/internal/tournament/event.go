package tournament

import (
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/recheck"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Event is a decision about a tournament, as the log stores it. One field is set, with any that come with it.
type Event struct {
	// Started begins a new run. All other events concern the latest run.
	Started *spec.Tournament `json:"started,omitempty"`
	// Bound records, by engine, the builds of programs that only workers have.
	Bound map[int]spec.Build `json:"bound,omitempty"`
	// Withdrawn gives the reason for each engine that cannot start.
	Withdrawn map[int]string `json:"withdrawn,omitempty"`
	// Outputs has the stderr of engines that cannot start. It comes with Withdrawn, or with the Ended that they cause.
	Outputs map[int]string `json:"outputs,omitempty"`
	// ConfigWarnings replaces the warnings in the run's config. Like Rechecked, it comes with an empty Warned.
	ConfigWarnings *[]string `json:"config_warnings,omitempty"`
	// Warned has warnings from workers, about things that could not be checked at submission.
	Warned []string `json:"warned,omitzero"`
	// Rechecked adds to the run's rechecks. It comes with an empty Warned, so that earlier releases pass over it.
	Rechecked *recheck.Record `json:"rechecked,omitempty"`
	// Planned adds a round or a block to the run.
	Planned *format.Block `json:"planned,omitempty"`
	// Rewound keeps only this many blocks, because the later ones were planned from games that are now
	// void.
	Rewound int     `json:"rewound,omitempty"`
	Voided  *Voided `json:"voided,omitempty"`
	// VoidedForfeits is a kind of its own, so that a release that lacks it cannot take it for Voided.
	VoidedForfeits *VoidedForfeits `json:"voided_forfeits,omitempty"`
	// Priority replaces the priority in the run's config.
	Priority int `json:"priority,omitempty"`
	// TokenCap replaces the cap in the run's config, where 0 is none. A run that its cap had paused goes on.
	TokenCap *int64 `json:"token_cap,omitempty"`
	// Note replaces the note in the run's config.
	Note string `json:"note,omitempty"`
	// Then replaces the config that follows the run, or with a zero value removes it. It is then yet to be started.
	Then *spec.Then `json:"then,omitempty"`
	// Followed records what came of starting that config.
	Followed *Followed `json:"followed,omitempty"`
	// Halted stops a repeating tournament from starting further runs (true), or lets it go on (false).
	Halted *bool `json:"halted,omitempty"`
	// Reopened sets the run going again, with its withdrawn engines if the format allows.
	Reopened *Reopened `json:"reopened,omitempty"`
	Ended    *Ended    `json:"ended,omitempty"`
}

// Reopened has the directory that the config is in now, which may have moved.
type Reopened struct {
	Dir string `json:"dir"`
}

// Followed has the run that a config's key then has started, or else why it was refused.
type Followed struct {
	Name    string `json:"name,omitempty"`
	Run     int    `json:"run,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

// Voided annuls the games that a worker has played so far, for this run and later ones.
type Voided struct {
	Worker string `json:"worker"`
	// Barred has the ids under which the worker is connected. Their further results are dropped.
	Barred []string `json:"barred,omitempty"`
}

// VoidedForfeits annuls the pairs so far that have a forfeit, for this run and later ones.
type VoidedForfeits struct {
	// Engine names the engine whose forfeits are meant, or is empty for every engine's.
	Engine string `json:"engine,omitempty"`
}

// Decision is where a sequential test stopped.
type Decision struct {
	Pairs   int64  `json:"pairs"`
	Verdict string `json:"verdict"`
}

// Ended says how a run ended, or that the run is paused.
type Ended struct {
	State    report.State `json:"state"`
	Reason   string       `json:"reason,omitempty"`
	Decision Decision     `json:"decision,omitzero"`
	// AtTokenCap marks a pause that the run's token_cap caused.
	AtTokenCap bool `json:"at_token_cap,omitempty"`
}

// engines returns every engine index that the event mentions.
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
