package contest

import (
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Viewer says what of the contest's tournaments is shown to an entrant, or to the public for nil.
func (c *Contest) Viewer(viewer *Entrant) wire.ContestViewer {
	v := wire.ContestViewer{
		Runs: []string{c.Config.Name}, Names: map[string]string{}, Hidden: c.Config.Contest.Table == spec.TableHidden, Entry: c.Config.Contest.Entry,
	}
	if c.final != nil {
		v.Runs = plan.Names(c.Config)
	}
	for _, e := range c.entrants {
		v.Names[e.Name] = c.nameFor(viewer, e)
	}
	for _, e := range c.Config.Engines {
		v.Names[e.Name], v.House = e.Name, append(v.House, e.Name)
	}
	if viewer == nil {
		return v
	}
	v.Entrant = viewer.Name
	for _, entry := range viewer.entries {
		version := wire.EntryVersion{Version: entry.Version, Files: entry.Upload.Files, InPlay: entry == viewer.inPlay()}
		if entry.last != nil && !version.InPlay {
			version.Run = entry.last.Run
		}
		v.Versions = append(v.Versions, version)
	}
	return v
}

// Opponent finds the bot that a viewer, who may be nil, asks to play in a room. The name is one from the public table,
// or "" for the viewer's own bot. It returns the bot's real name, and the one that anybody may see.
func (c *Contest) Opponent(viewer *Entrant, name string) (key, shown string, _ error) {
	if isHouse(c.Config, name) {
		return name, name, nil
	}
	e := viewer
	if viewer == nil || name != "" && name != viewer.Name {
		roster := c.roster()
		at := slices.IndexFunc(roster, func(e *Entrant) bool { return c.nameFor(nil, e) == name })
		if at < 0 || c.Config.Contest.Table == spec.TableHidden {
			return "", "", input.Errorf("the table of contest %q has no bot %.80q", c.Config.Name, name)
		}
		e = roster[at]
	}
	if e.inPlay() == nil {
		return "", "", input.Errorf("%s has no working entry", c.nameFor(viewer, e))
	}
	return e.Name, c.nameFor(nil, e), nil
}

// Bot returns a tournament whose first engine is a version of the bot with a real name, or for version 0 the one in play.
func (c *Contest) Bot(key string, version int) (_ *spec.Tournament, found int, _ error) {
	if at := slices.IndexFunc(c.Config.Engines, func(e spec.Engine) bool { return e.Name == key }); at >= 0 {
		match := plan.Check(c.Config, plan.Entry{})
		match.Engines[0] = c.Config.Engines[at]
		return match, 0, nil
	}
	var entry *Entry
	e := c.byName[nameKey(key)]
	if e != nil && version == 0 {
		entry = e.inPlay()
	} else {
		entry = c.entry(Ref{key, version})
	}
	if entry == nil || e.removed || !entry.passed() {
		return nil, 0, input.Errorf("that bot no longer plays in contest %q", c.Config.Name)
	}
	return plan.Check(c.Config, plan.Entry{Name: e.Name, Files: entry.Files}), entry.Version, nil
}
