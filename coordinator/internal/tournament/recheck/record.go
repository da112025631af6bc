// Package recheck compares the games that workers played for one pair, works out why they differ, and keeps what
// was found. Package dispatch chooses the pairs and has them played.
package recheck

import (
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// maxFindings bounds a run's findings, so that many engines or workers cannot bury its report.
const maxFindings = 20

// Record is a run's rechecks. As an event, it has what is to be added to them. Snapshots store it by its
// fields' names.
type Record struct {
	Games          int64     `json:"games,omitempty"`
	DifferentGames int64     `json:"different_games,omitempty"`
	Findings       []Finding `json:"findings,omitempty"`
}

// Finding is a difference in a game of the pairing with a key.
type Finding struct {
	report.Difference
	Key spec.Key `json:"key"`
	// At is the finding's position in the log.
	At uint64 `json:"-"`
}

// With returns the record after an event at a position of the log, and leaves r unchanged. more may be nil.
func (r Record) With(more *Record, position uint64) Record {
	if more == nil {
		return r
	}
	r.Games, r.DifferentGames = r.Games+more.Games, r.DifferentGames+more.DifferentGames
	for _, f := range more.Findings {
		f.At = position
		r.Findings = append(slices.DeleteFunc(slices.Clone(r.Findings), f.replaces), f)
		if len(r.Findings) > maxFindings {
			// A false worker matters most, so the oldest of the other findings goes first.
			oldest := max(0, slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Cause != report.FalseWorker }))
			r.Findings = slices.Delete(r.Findings, oldest, oldest+1)
		}
	}
	return r
}

// ForNextRun keeps the findings, since the next run may take over the games that they are about.
func (r Record) ForNextRun() Record { return Record{Findings: r.Findings} }

// replaces reports whether f says all that an earlier finding did.
func (f *Finding) replaces(old Finding) bool {
	sameWorkers := f.Workers == old.Workers || f.Workers == [2]string{old.Workers[1], old.Workers[0]}
	switch {
	case f.Game == old.Game:
		return true
	case f.Cause == report.UnsteadyEngine:
		return old.Cause != report.FalseWorker && old.Engine == f.Engine
	case f.Cause == report.UnknownCause:
		return old.Cause == f.Cause && old.Engine == f.Engine && old.Outlier == f.Outlier && (sameWorkers || f.Outlier != "")
	case f.Outlier != "":
		return old.Cause != report.UnsteadyEngine && (old.Outlier == f.Outlier || old.Outlier == "" && slices.Contains(old.Workers[:], f.Outlier))
	}
	return sameWorkers && old.Cause != report.UnsteadyEngine && old.Outlier == ""
}

// Current returns the differences that still bear on a run: those in pairings that it has, and whose possible
// culprits have not had their games voided since. voided has positions by worker.
func (r Record) Current(has func(spec.Key) bool, voided map[string]uint64) (differences []report.Difference) {
	for _, f := range r.Findings {
		culprits := f.Workers[:]
		if f.Cause == report.UnsteadyEngine {
			culprits = nil
		} else if f.Outlier != "" {
			culprits = []string{f.Outlier}
		}
		if has(f.Key) && !slices.ContainsFunc(culprits, func(worker string) bool { return voided[worker] > f.At }) {
			differences = append(differences, f.Difference)
		}
	}
	return differences
}
