// Package plan makes a contest's tournaments from its config and its entries. It does no IO.
//
// An entry's identity depends only on its name, its files and the config's entry, so a new version of one entry
// leaves the games of all others as they are.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Entry is an entrant's bot. Files is the hash of its list of files, the host's among them.
type Entry struct{ Name, Alias, Files string }

// Engine returns the engine that plays for an entry.
func Engine(config *spec.Tournament, e Entry) spec.Engine {
	return config.Contest.EntryEngine(e.Name, e.Files)
}

// CheckEntrants returns an error unless entrants of these names can all play in the contest.
func CheckEntrants(config *spec.Tournament, names []string) error {
	if most := config.MaxEntrants(); len(names) > most {
		return fmt.Errorf("%d entrants are more than the limit of %d for this contest; split them into several contests", len(names), most)
	}
	for _, e := range config.Engines {
		if slices.Contains(names, e.Name) {
			return fmt.Errorf("%q is the name of both an entrant and one of the house's engines; rename one of them", e.Name)
		}
	}
	return nil
}

// Check returns the match that an entry is checked for. The entry is its first engine. It needs no book, and none of
// the house's programs.
func Check(config *spec.Tournament, e Entry) *spec.Tournament {
	const randomPlies = 8
	random, _ := engine.Lookup("random")
	// The suffix keeps the two names apart, whatever the entrant is called.
	opponent := spec.Engine{Name: e.Name + "'s opponent", Builtin: random.Name, Version: random.Version}
	t := tournament(config, config.Name, []spec.Engine{Engine(config, e), opponent})
	t.Format, t.Games, t.Adaptive, t.Watched = spec.Match, 2, nil, false
	t.Openings, t.OpeningCount = spec.Openings{Random: randomPlies}, 0
	t.ShareOpenings() // so that every entry is asked the same
	return t
}

// Standings returns the tournament that is played while the contest is open, or nil if it has only one engine.
func Standings(config *spec.Tournament, entries []Entry) *spec.Tournament {
	engines := slices.Concat(config.Engines, entryEngines(config, entries))
	if len(engines) < 2 {
		return nil
	}
	return tournament(config, config.Name, engines)
}

// tournament returns the config's settings as those of an ordinary tournament.
func tournament(config *spec.Tournament, name string, engines []spec.Engine) *spec.Tournament {
	t := *config
	t.Name, t.Engines, t.Contest, t.OfContest = name, engines, nil, config.Name
	// A watched pool has its budget for each engine, so that a new entry gets games and the others keep theirs.
	t.Watched = t.Format == spec.Adaptive
	return &t
}

// entryEngines sorts the entries so that the order of their arrival changes nothing. Games are listed in
// this order, so one that followed from the names would tell whose each alias is.
func entryEngines(config *spec.Tournament, entries []Entry) []spec.Engine {
	engines := make([]spec.Engine, len(entries))
	for i, e := range slices.SortedFunc(slices.Values(entries), func(a, b Entry) int { return strings.Compare(a.Alias, b.Alias) }) {
		engines[i] = Engine(config, e)
	}
	return engines
}

// Names lists the names of all tournaments that the contest may play.
func Names(config *spec.Tournament) []string {
	names := []string{config.Name, FinalName(config.Name)}
	for _, opponent := range config.Contest.Opponents() {
		names = append(names, gauntletName(config.Name, opponent.Name))
	}
	return names
}

// FinalName is the name of a contest's final.
func FinalName(contest string) string { return contest + ".final" }

func gauntletName(contest, opponent string) string {
	return strings.Join([]string{contest, opponent, "marks"}, ".")
}
