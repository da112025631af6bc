package spec

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// Add returns the tournament with another config's engines added. An added
// engine replaces any engine of the same name.
func (t Tournament) Add(other *Tournament) (*Tournament, error) {
	if len(other.UnmetNeeds) > 0 {
		return nil, other.needsError()
	} else if t.HeadToHead() || t.ReusesNoGames() {
		return nil, fmt.Errorf("it is a %s, and only a round robin, a gauntlet or an adaptive pool can take more engines", t.Format)
	} else if t.Limited && !other.Limited {
		return nil, errors.New("its engines play under a limit, and this config has none; add the limit that the new ones should have")
	}
	t.Engines, t.Steps = slices.Clone(t.Engines), maps.Collect(maps.All(t.Steps))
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
