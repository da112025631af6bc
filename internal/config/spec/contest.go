package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/deadline"
)

// Bounds on a contest.
const (
	// MaxContestGames bounds a contest's games, its final_games and a mark's games.
	MaxContestGames       = 2000
	MaxInstructionsLength = 20_000
)

// Contest holds the settings of a config that takes entries. The config's Engines are then the house's. Such a
// config is never played itself: a coordinator makes tournaments from it, which have OfContest set.
type Contest struct {
	// Entry has the settings of every entry, which adds its name and its files. It is a module, or else sandboxed.
	// Its own Files, if any, are the host's, which every entry gets.
	Entry Engine `json:"entry"`
	// Starter is the hash of the list of the files that entrants begin with, or empty.
	Starter string `json:"starter,omitempty"`
	// Closes is zero if only the host closes the contest. TimeZone is the name of the zone that times are shown in.
	Closes   time.Time `json:"closes,omitzero"`
	TimeZone string    `json:"time_zone,omitempty"`
	Marks    []Mark    `json:"marks,omitempty"`
	// Table is one of TableNames, TableAliases and TableHidden.
	Table string `json:"table"`
	// FinalGames is how many games each two engines play in the final, or in an adaptive pool each engine.
	FinalGames int64 `json:"final_games"`
	// Instructions is plain text for the entrants' pages.
	Instructions string `json:"instructions,omitempty"`
}

// How a contest's table is shown to anyone but its host.
const (
	TableNames   = "names"
	TableAliases = "aliases"
	TableHidden  = "hidden"
)

// Tables lists the ways to show a contest's table, the default first.
func Tables() []string { return []string{TableNames, TableAliases, TableHidden} }

// ContestFormats lists the formats in which a new entry leaves the other entries' games as they are.
func ContestFormats() []string { return []string{RoundRobin, Adaptive} }

// Zone returns the zone that the contest's times are shown in.
func (c *Contest) Zone() *time.Location {
	zone, err := deadline.Zone(c.TimeZone)
	if err != nil {
		return time.UTC // a later database of zones has dropped the name
	}
	return zone
}

// EntryEngine returns the engine of an entry, given the hash of its list of files.
func (c *Contest) EntryEngine(name, files string) Engine {
	e := c.Entry
	e.Name, e.Files = name, files
	return e
}

// FileLists returns the hashes of the lists of files that the config itself needs.
func (t *Tournament) FileLists() (lists []string) {
	for i := range t.Engines {
		lists = append(lists, t.Engines[i].Files)
	}
	if c := t.Contest; c != nil {
		lists = append(lists, c.Entry.Files, c.Starter)
	}
	return slices.DeleteFunc(lists, func(hash string) bool { return hash == "" })
}

// MaxEntrants is how many entries a contest's tournaments have room for, whatever their names are.
func (t *Tournament) MaxEntrants() int {
	const forNamesAndBook = 4 << 10
	settings := *t
	settings.Contest = nil
	base, _ := json.Marshal(settings)                                                                     // a tournament always encodes
	entry, _ := json.Marshal(t.Contest.EntryEngine(strings.Repeat("<", MaxNameLength), bundle.Hash(nil))) // JSON spells no character longer than <
	return max(0, min(MaxEngines-len(t.Engines), (MaxSize-forNamesAndBook-len(base))/(len(entry)+1)))
}

// FinalGames counts the games of a contest's final and of its marks, for so many entries. For an adaptive pool, in
// which a game counts for both engines, it is an upper bound.
func (t *Tournament) FinalGames(entries int) int64 {
	n := entries + len(t.Engines)
	games := t.Contest.FinalGames * Pairings(n)
	if t.Format == Adaptive {
		games = t.Contest.FinalGames * int64(n-1)
	}
	for _, opponent := range t.Contest.Opponents() {
		games += opponent.Games * int64(entries)
	}
	return games
}

// checkContest is Check for a contest's config.
func (t *Tournament) checkContest() error {
	c := t.Contest
	_, zoneErr := deadline.Zone(c.TimeZone)
	switch e := &c.Entry; {
	case !slices.Contains(ContestFormats(), t.Format):
		return fmt.Errorf("a contest cannot be a %s", t.Format)
	case t.Repeat != nil || !t.Then.IsZero() || t.Watched || t.OfContest != "":
		return errors.New("a contest cannot have a schedule or then, be watched, or be part of another")
	case e.Wasm == "" && (!e.RunsProgram() || !e.Sandbox) || len(e.Wrapper) > 0 || e.Dir != "" || e.Entry != "" || e.KeyEnv != "" || e.Unfit != "":
		return errors.New("its entry must be a module, or a sandboxed command or Python bot")
	case !validContestGames(c.FinalGames) || t.Games > MaxContestGames:
		return fmt.Errorf("its games and final_games must be even, and at most %d", MaxContestGames)
	case !slices.Contains(Tables(), c.Table):
		return fmt.Errorf("unknown table %.70q", c.Table)
	case zoneErr != nil:
		return zoneErr
	case utf8.RuneCountInString(c.Instructions) > MaxInstructionsLength:
		return fmt.Errorf("its instructions have more than %d characters", MaxInstructionsLength)
	case len(c.Marks) > MaxMarks:
		return fmt.Errorf("it has more than %d marks", MaxMarks)
	case t.MaxEntrants() == 0:
		return errors.New("its engines leave no room for an entry")
	}
	for _, m := range c.Marks {
		if err := m.check(t.Engines); err != nil {
			return err
		}
	}
	// The rest is as for the standings with one entry. No config can give an engine a name with a tab.
	standings := *t
	standings.Contest, standings.Watched = nil, t.Format == Adaptive
	standings.Engines = append(slices.Clone(t.Engines), c.EntryEngine("entry\t", bundle.Hash(nil)))
	return standings.Check()
}

func validContestGames(games int64) bool {
	return games >= 2 && games <= MaxContestGames && games%2 == 0
}
