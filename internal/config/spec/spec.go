// Package spec describes a tournament with every default filled in, and
// derives the identities and seeds that make a game a function of its id.
//
// These types are stored in the log and hashed. A new field must be left out
// of the JSON at its default, or every stored game would be played again. Its
// "need" tag names its config key, so that a release that lacks it refuses by name.
package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// Bounds on a tournament.
const (
	MaxEngines     = 1000
	MaxGames       = 1_000_000_000 // in all pairings together
	MaxRandomPlies = 50
	MaxAdjudicated = 20 // empty squares
	MaxPriority    = 1000
	MaxNameLength  = 64
	MaxNoteLength  = 500
	MaxWarnings    = 100       // of a config, as they are stored
	MaxSize        = 768 << 10 // as JSON, so that it fits one NATS message
)

// Tournament is what a config asks for.
type Tournament struct {
	Name     string      `json:"name"`
	Format   string      `json:"format"`
	Rules    board.Rules `json:"rules"`
	Games    int64       `json:"games"` // each time that two engines meet; 0 for no cap
	Seed     int64       `json:"seed"`
	Openings Openings    `json:"openings"`
	Timeouts Timeouts    `json:"timeouts"`
	Engines  []Engine    `json:"engines"`
	// Adjudicate ends a game by an exact solve at so many empty squares.
	Adjudicate int `json:"adjudicate,omitempty"`
	// ScaleTime has each worker scale time limits by its speed.
	ScaleTime bool `json:"scale_time,omitempty"`
	// Repeat, if set, has a coordinator play the tournament on a schedule.
	Repeat *Repeat `json:"schedule,omitempty"`

	// The next five are each for some formats only.
	SPRT     *sprt.Test        `json:"sprt,omitempty"`
	Rounds   int               `json:"rounds,omitempty"`
	Adaptive *AdaptiveSettings `json:"adaptive,omitempty"`
	Tune     *Tuning           `json:"tune,omitempty"`
	Screen   *ScreenMethod     `json:"screen,omitempty" need:"format: screen"`
	// Steps has the training step of each engine that is a checkpoint, by name.
	Steps map[string]int64 `json:"steps,omitempty"`
	// Watched marks a tournament that grows as a glob finds new matches. It keeps the engines whose files have gone,
	// and as an adaptive pool it has its budget for each engine, not for each run.
	Watched bool `json:"watched,omitempty" need:"--watch"`
	// Contest is nil unless the config takes entries.
	Contest *Contest `json:"contest,omitempty" need:"contest"`

	Circumstances
}

// Circumstances holds the fields that Fingerprint leaves out, so that changing
// them starts no new run. Snapshots store this name as a field's.
type Circumstances struct {
	// Dir is where commands run.
	Dir string `json:"dir,omitempty"`
	// OpeningCount is the number of different openings; 0 if unknown or too many to count.
	OpeningCount int `json:"opening_count,omitempty"`
	// Priority weighs the tournament's share of the slots; 0 counts as 1.
	Priority int `json:"priority,omitempty"`
	// TokenCap pauses the run once models have used so many tokens in its games; 0 is no cap.
	TokenCap int64 `json:"token_cap,omitempty" need:"token_cap"`
	// Note says why the tournament is played.
	Note string `json:"note,omitempty" need:"note"`
	// Warnings are those that reading the config gave. They have no need tag, as a release may drop them and play the same.
	Warnings []string `json:"warnings,omitempty"`
	// Author is the name of the token that submitted the run, or empty. Only a coordinator sets it.
	Author string `json:"author,omitempty" need:"author"`
	// Then is played once a run of this config has passed.
	Then Then `json:"then,omitzero" need:"then"`
	// Bisecting marks one of the many matches of a bisect, whose ends are not worth a notification each.
	Bisecting bool `json:"bisecting,omitempty" need:"bisect"`
	// OfContest names the contest that plays this tournament. Only that contest's host may read it.
	OfContest string `json:"of_contest,omitempty" need:"contest"`
	// Limited is true if the config set any limit.
	Limited bool `json:"limited,omitempty"`
	// Occasion is the run's place in the schedule, and zero without a schedule.
	Occasion ScheduledRun `json:"occasion,omitzero"`
	// UnmetNeeds has the keys that a later release's config needs and this build lacks.
	UnmetNeeds []string `json:"-"`
}

// Openings is a book, a number of random plies, or neither.
type Openings struct {
	Book   string `json:"book,omitempty"` // the hash of the book's lines
	Random int    `json:"random,omitempty"`
	// Positions is true of a book with openings that begin on another board than the rules' own.
	Positions bool `json:"positions,omitempty"`
	// Name and Version are set for a book that comes with Outflank.
	Name    string `json:"name,omitempty"`
	Version int    `json:"version,omitempty"`
	// Default marks a choice that the config left to Outflank.
	Default bool `json:"default,omitempty"`
	// Shared, unless it is 0, chooses the openings in place of each pairing's own key. ShareOpenings sets it.
	Shared Key `json:"shared,omitempty" need:"shared_openings"`
}

// DefaultBuildTimeout is how long an engine's build may take unless the config says otherwise.
const DefaultBuildTimeout = 10 * time.Minute

// Timeouts bound how long an engine may take to start, and to make one move.
type Timeouts struct {
	Start time.Duration `json:"start"`
	Move  time.Duration `json:"move"`
	// Build bounds an engine's build, and is 0 for DefaultBuildTimeout.
	Build time.Duration `json:"build,omitempty" need:"timeouts.build"`
}

// Pairs is the most pairs that two engines play each time that they meet.
func (t *Tournament) Pairs() int64 { return cmp.Or(t.Games, MaxGames) / 2 }

// ForWorkers returns the tournament without what only a coordinator uses, so that a worker need not know those keys.
func (t Tournament) ForWorkers() *Tournament {
	t.Note, t.Author, t.Then, t.Bisecting, t.OfContest, t.Warnings = "", "", Then{}, false, "", nil
	t.Watched = t.Watched && len(t.Engines) > MaxAdaptive // only a watched pool may be so large
	return &t
}

// ShareOpenings has every pairing take the openings in one order, which only the seed decides.
func (t *Tournament) ShareOpenings() { t.Openings.Shared = Key(Mix(uint64(t.Seed)) | 1) }

// Reseed replaces the seed by one that follows from it and a salt, and so gives other games.
func (t *Tournament) Reseed(salt uint64) { t.setSeed(int64(Mix(Mix(uint64(t.Seed))+salt) >> 11)) }

// setSeed changes the seed, and with it the order of shared openings.
func (t *Tournament) setSeed(seed int64) {
	t.Seed = seed
	if t.Openings.Shared != 0 {
		t.ShareOpenings()
	}
}

// KeepOpenings takes over the openings of the tournament's last run where both
// configs left the choice to Outflank, whose choice may have changed since. It
// reports whether that made a difference.
func (t *Tournament) KeepOpenings(last *Tournament) bool {
	now, then := t.Openings, last.Openings
	if t.Rules == last.Rules && (now.Default && then.Default || now.Name != "" && now.Name == then.Name) {
		t.Openings, t.Openings.Default, t.Openings.Shared = then, now.Default, now.Shared
	}
	return t.Openings != now
}

// Pairings counts the pairings among n engines.
func Pairings(n int) int64 { return int64(n) * int64(n-1) / 2 }

// CheckStored returns an error if this build cannot score the tournament's games. It is for a config that some
// release has accepted, and so must never grow stricter, as Check may.
func (t *Tournament) CheckStored() error {
	switch {
	case len(t.UnmetNeeds) > 0:
		return t.needsError()
	case !slices.Contains(Formats(), t.Format):
		return fmt.Errorf("unknown format %q", t.Format)
	case !slices.Contains(RuleSets(), t.Rules):
		return fmt.Errorf("unknown rules %q", t.Rules)
	case len(t.Engines) == 0, len(t.Engines) == 1 && t.Contest == nil:
		return fmt.Errorf("a %s cannot have %d engines", t.Format, len(t.Engines))
	case t.Format == Adaptive && t.Adaptive == nil, t.Format == Tune && t.Tune == nil, t.Format == Screen && t.Screen == nil:
		return fmt.Errorf("its settings do not suit a %s", t.Format)
	}
	return nil
}

// Check returns an error if the tournament is malformed, or needs a later release. It guards against one that
// did not come from a config file; package config gives better messages.
func (t *Tournament) Check() error {
	if err := t.CheckStored(); err != nil {
		return err
	} else if t.Contest != nil {
		return t.checkContest()
	}
	n := len(t.Engines)
	switch {
	case t.Name == "":
		return errors.New("it has no name")
	case n > MaxEngines || t.HeadToHead() && n != 2 || t.Format == Adaptive && n > MaxAdaptive && !t.Watched:
		return fmt.Errorf("a %s cannot have %d engines", t.Format, n)
	case utf8.RuneCountInString(t.Note) > MaxNoteLength:
		return fmt.Errorf("its note has more than %d characters", MaxNoteLength)
	case !t.formatSettingsValid():
		return fmt.Errorf("its settings do not suit a %s", t.Format)
	case t.Games < 0 || t.Games%2 != 0 || t.Games > MaxGames/t.Meetings(n):
		return fmt.Errorf("cannot play %d games a pairing", t.Games)
	case t.Openings.Random < 0 || t.Openings.Random > MaxRandomPlies:
		return fmt.Errorf("cannot play %d random plies", t.Openings.Random)
	case t.Adjudicate < 0 || t.Adjudicate > MaxAdjudicated:
		return fmt.Errorf("cannot adjudicate at %d empty squares", t.Adjudicate)
	case t.Adjudicate > 0 && t.Rules == board.AntiOthello:
		return ErrAntiAdjudication
	case t.TokenCap < 0:
		return errors.New("its token_cap is below zero")
	case t.Timeouts.Start <= 0 || t.Timeouts.Move <= 0:
		return errors.New("its timeouts must be above zero")
	}
	if t.Repeat != nil {
		if _, err := t.Repeat.Schedule(); err != nil {
			return err
		}
	}
	names := make(map[string]bool, n)
	for _, e := range t.Engines {
		if e.Name == "" || names[e.Name] {
			return fmt.Errorf("engine %q needs a name of its own", e.Name)
		}
		if err := e.check(); err != nil {
			return fmt.Errorf("engine %q %w", e.Name, err)
		}
		if err := e.CheckRules(t.Rules); err != nil {
			return err
		}
		names[e.Name] = true
	}
	return cmp.Or(t.checkScreen(), t.checkThen())
}
