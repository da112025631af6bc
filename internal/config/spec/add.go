package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// IsMatch reports whether a glob made the engine. No other may have the param file.
func (e *Engine) IsMatch() bool { return e.Params["file"] != "" }

// Add returns the tournament with another config's engines added. An added engine replaces any engine of the same
// name. The tournament keeps its settings, unless the other config is Watched.
func (t Tournament) Add(other *Tournament) (*Tournament, error) {
	if len(other.UnmetNeeds) > 0 {
		return nil, other.needsError()
	} else if other.Contest != nil {
		return nil, errors.New("this config opens a contest; submit it without --add")
	} else if t.HeadToHead() || t.ReusesNoGames() {
		return nil, fmt.Errorf("it is a %s, and only a round robin, a gauntlet or an adaptive pool can take more engines", t.Format)
	} else if t.Limited && !other.Limited && !other.Watched {
		return nil, errors.New("its engines play under a limit, and this config has none; add the limit that the new ones should have")
	}
	if other.Watched {
		t = other.withEnginesOf(&t)
	}
	t.Engines, t.Steps, t.Note = slices.Clone(t.Engines), maps.Collect(maps.All(t.Steps)), cmp.Or(other.Note, t.Note)
	added := slices.DeleteFunc(slices.Clone(other.Warnings), func(w string) bool { return slices.Contains(t.Warnings, w) })
	t.Warnings = slices.Concat(t.Warnings, added)
	t.Warnings = t.Warnings[max(0, len(t.Warnings)-MaxWarnings):]
	for _, e := range other.Engines {
		if t.Dir == "" {
			t.Dir = other.Dir
		} else if (e.Command != nil && e.Files == "" || e.Python != "") && other.Dir != t.Dir && !filepath.IsAbs(e.Dir) {
			e.Dir = filepath.Join(other.Dir, e.Dir)
		}
		if at := slices.IndexFunc(t.Engines, func(old Engine) bool { return old.Name == e.Name }); at >= 0 {
			t.Engines[at] = e
		} else {
			t.Engines = append(t.Engines, e)
		}
	}
	maps.Copy(t.Steps, other.Steps)
	return &t, nil
}

// withEnginesOf returns the tournament with the engines of a stored one in place of its own, and with what else a
// new run takes over from the last.
func (t Tournament) withEnginesOf(last *Tournament) Tournament {
	t.Engines, t.Steps, t.Limited = last.Engines, last.Steps, t.Limited || last.Limited
	t.Author, t.Note, t.Dir = last.Author, last.Note, cmp.Or(t.Dir, last.Dir)
	t.Priority = cmp.Or(t.Priority, last.Priority) // an admin may have changed it
	t.KeepOpenings(last)
	return t
}
