package config

import (
	"errors"
	"slices"
	"strconv"

	"github.com/outflank-reversi/outflank/internal/config/glob"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// watchedGames is the default for the games of each engine in a watched pool. They give about ±35 Elo.
const watchedGames = 400

// Watched reads the config for --watch, with those matches of its globs that take accepts, which may be none. It
// may thus have fewer than two engines. Its error is a Problems.
func (t *Template) Watched(take func(glob.Match) bool) (*Config, error) {
	r := t.reader()
	r.source, r.take = additionsFile, take
	var top *decoder[spec.Tournament]
	r.adapt = func(d *decoder[spec.Tournament]) {
		top = d
		if !d.Has("format") {
			d.Values["format"] = asNode(spec.Adaptive)
		}
		for _, name := range []string{"then", "schedule"} {
			if d.Has(name) {
				r.Fail(d.Values[name], "a watched tournament never ends, and so cannot have %s; remove it, or leave out --watch", name)
				delete(d.Values, name)
			}
		}
	}
	r.readTournament(t.root)
	if r.Mistakes() == 0 {
		r.finishWatched(top)
	}
	return r.result()
}

func (r *reader) finishWatched(top *decoder[spec.Tournament]) {
	t := &r.config.Spec
	t.Watched = true
	switch {
	case len(r.config.Globs) == 0:
		r.Fail(top.Values["engines"], "--watch looks for new matches of a glob, and no engine has one; add an entry like {glob: nets/step-*.bin, command: './engine {file}'}")
	case t.HeadToHead() || t.ReusesNoGames():
		r.Fail(top.Values["format"], "a %s cannot take more engines, as --watch needs; remove this key, or use gauntlet", t.Format)
	case t.Format == spec.RoundRobin:
		r.Warn(top.Values["format"], "in a round robin each new engine plays all the others; remove this key to have it play a few")
	case t.Format == spec.Adaptive:
		t.Adaptive.Budget = r.budgetForEach(top)
	}
	for _, e := range t.Engines {
		if !e.IsMatch() {
			continue
		}
		if e.Files == "" && e.Unfit == "" {
			r.Warn(top.Values["engines"], "with an empty list of files no copy of a match is stored, so none may be deleted while it is in the tournament")
		}
		setDefaultStep(t, &e)
	}
}

// budgetForEach returns the games of each engine in a watched pool. The usual default grows with the engines.
func (r *reader) budgetForEach(top *decoder[spec.Tournament]) int64 {
	var given spec.AdaptiveSettings
	if top.Has("adaptive") {
		adaptiveKeys.open(r, top.Values["adaptive"]).readRest(&given)
	}
	switch {
	case given.Budget > 0:
		return given.Budget
	case top.Has("games"):
		return r.Whole(top.Values["games"], "games", 2, spec.MaxGames)
	case given.Precision > 0:
		return budgetPerEngine
	}
	return watchedGames
}

// setDefaultStep gives a glob's match the last number in its name as its step, unless it has a step.
func setDefaultStep(t *spec.Tournament, e *spec.Engine) {
	found := lastNumber.FindStringSubmatch(e.Params[matchName])
	if _, has := t.Steps[e.Name]; has || found == nil {
		return
	}
	if step, err := strconv.ParseInt(found[1], 10, 54); err == nil {
		if t.Steps == nil {
			t.Steps = map[string]int64{}
		}
		t.Steps[e.Name] = step
	}
}

// findMatches is glob.Find, but for Watched it leaves out the matches that are not wanted, and may find none.
func (r *reader) findMatches(pattern string) (matches []glob.Match, warnings []string, err error) {
	matches, warnings, err = glob.Find(r.config.Spec.Dir, pattern)
	r.config.Globs = append(r.config.Globs, pattern)
	if r.take == nil {
		return matches, warnings, err
	}
	if errors.Is(err, glob.ErrNoMatch) {
		err = nil
	}
	// A folder without a match is one that is still being written.
	return slices.DeleteFunc(matches, func(m glob.Match) bool { return !r.take(m) }), nil, err
}
