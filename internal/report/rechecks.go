package report

import (
	"fmt"
	"slices"
	"strings"
)

// Rechecks is what came of playing some of a run's pairs again on other workers.
type Rechecks struct {
	// Games counts the games that were compared, and DifferentGames those that came out differently.
	Games          int64 `json:"games"`
	DifferentGames int64 `json:"different_games"`
	// Differences has one example of each thing that was found.
	Differences []Difference `json:"differences,omitempty"`
}

// The causes of a Difference.
const (
	// UnsteadyEngine means that the engine does not repeat its moves.
	UnsteadyEngine = "engine"
	// FalseWorker means that the Outlier is at fault or, without one, either of the two workers.
	FalseWorker = "worker"
	// UnknownCause means that the replays have not told the two apart.
	UnknownCause = "unknown"
)

// Difference is the first point at which two workers' records of one game part.
type Difference struct {
	// Game is the game's id, and Workers has first the worker whose game was stored.
	Game    string    `json:"game"`
	Workers [2]string `json:"workers"`
	// Engine was to make the game's Move, counted from 1 without passes. Both are left out if only the margin of an
	// adjudicated game differs.
	Engine string `json:"engine,omitempty"`
	Move   int    `json:"move,omitempty"`
	// Played has, by worker, a square, or how the game ended there.
	Played [2]string `json:"played"`
	Cause  string    `json:"cause"`
	// Outlier is the one of Workers that every other replay contradicts, if there is one.
	Outlier string `json:"outlier,omitempty"`
}

// Suspects returns the workers that may be false, if the cause is known to be a worker.
func (d *Difference) Suspects() []string {
	if d.Cause != FalseWorker {
		return nil
	} else if d.Outlier != "" {
		return []string{d.Outlier}
	}
	return d.Workers[:]
}

// Warning names the difference and its cause, and says what to do about it in a tournament.
func (d *Difference) Warning(tournament string) string {
	what := fmt.Sprintf("the adjudicated margin of game %s", d.Game)
	if d.Engine != "" {
		what = fmt.Sprintf("move %d of game %s, by engine %q,", d.Move, d.Game, d.Engine)
	}
	what += fmt.Sprintf(" was %s on worker %q but %s on worker %q", d.Played[0], d.Workers[0], d.Played[1], d.Workers[1])
	void := func(worker string) string {
		return fmt.Sprintf("have its games played again with: outflank void %s --worker %s", shellWord(tournament), shellWord(worker))
	}
	switch {
	case d.Cause == UnsteadyEngine:
		return fmt.Sprintf("engine %q is unsteady: %s, and further replays differ too. Its games count, but are no longer rechecked; "+
			"to make them repeat, have it clear its hash table for each game or set restart: true, and give it {seed}", d.Engine, what)
	case d.Cause == FalseWorker && d.Outlier != "":
		return fmt.Sprintf("worker %q gives false results: %s, and further replays contradict it. Check its machine and its build, and %s", d.Outlier, what, void(d.Outlier))
	case d.Cause == FalseWorker:
		return fmt.Sprintf("worker %q or %q gives false results: %s, and the engine is not the cause. A third worker would tell which; then %s",
			d.Workers[0], d.Workers[1], what, void("WORKER"))
	case d.Outlier != "":
		return fmt.Sprintf("a recheck differs: %s. Either the engine is unsteady now and then, or worker %q is false; if so, %s", what, d.Outlier, void(d.Outlier))
	}
	return fmt.Sprintf("a recheck differs: %s. Either the engine is unsteady, or one of the workers is false; if so, %s", what, void("WORKER"))
}

// shellWord quotes a name for a command that the reader may paste.
func shellWord(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-", r)
	}) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

// Warnings returns the Warning of each difference. r may be nil.
func (r *Rechecks) Warnings(tournament string) (warnings []string) {
	for i := 0; r != nil && i < len(r.Differences); i++ {
		warnings = append(warnings, r.Differences[i].Warning(tournament))
	}
	return warnings
}

// AddSuspects appends the suspect workers that a list lacks. r may be nil.
func (r *Rechecks) AddSuspects(workers []string) []string {
	for i := 0; r != nil && i < len(r.Differences); i++ {
		for _, worker := range r.Differences[i].Suspects() {
			if !slices.Contains(workers, worker) {
				workers = append(workers, worker)
			}
		}
	}
	return workers
}

// Text writes the counts as a line, which is empty if r is nil or has none.
func (r *Rechecks) Text() string {
	switch {
	case r == nil || r.Games == 0:
		return ""
	case r.DifferentGames == 0:
		return fmt.Sprintf("Rechecked on another worker: %s, with no difference\n", Plural(r.Games, "game"))
	}
	return fmt.Sprintf("Rechecked on another worker: %s, of which %s differed\n", Plural(r.Games, "game"), Count(r.DifferentGames))
}
