// Package watch adds the new matches of a config's globs to its tournament as they appear, for --watch.
package watch

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/glob"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Feed makes engines of the matches that have become whole.
type Feed struct {
	template *config.Template
	scanner  scanner
	// paths has, by engine name, the match that the engine was made of.
	paths map[string]string
	// warnings are yet to be shown, and warned has all that there have been.
	warnings config.Problems
	warned   map[string]bool
}

// NewFeed also returns the config without any match, or its mistakes.
func NewFeed(template *config.Template, settle time.Duration) (*Feed, *config.Config, error) {
	c, err := template.Watched(func(glob.Match) bool { return false })
	if err != nil {
		return nil, nil, err
	}
	f := &Feed{template: template, scanner: scanner{dir: template.Dir(), patterns: c.Globs, settle: settle}, paths: map[string]string{}, warned: map[string]bool{}}
	f.warn(c.Warnings)
	return f, c, nil
}

// next returns configs whose only engines are the new matches. A match that makes no engine is skipped with a
// warning, unless none has ever made one: the mistake is then likely to be the config's.
func (f *Feed) next(now time.Time) (configs []*config.Config, err error) {
	paths, err := f.scanner.scan(now)
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	c, err := f.load(paths)
	if err == nil {
		return []*config.Config{c}, nil
	}
	for _, path := range paths {
		c, mistakes := f.load([]string{path})
		if mistakes == nil {
			configs = append(configs, c)
		} else {
			f.warn(config.Problems{{File: path, Message: "skipped, since " + mistakes.Error()}})
		}
	}
	if len(f.paths) == 0 {
		return nil, err
	}
	return configs, nil
}

func (f *Feed) load(paths []string) (*config.Config, error) {
	var taken []string // in the order of the engines
	c, err := f.template.Watched(func(m glob.Match) bool {
		wanted := slices.Contains(paths, m.Path)
		if wanted {
			taken = append(taken, m.Path)
		}
		return wanted
	})
	if err != nil {
		return nil, err
	}
	f.warn(c.Warnings)
	var engines []spec.Engine
	for i, e := range slices.DeleteFunc(c.Spec.Engines, func(e spec.Engine) bool { return !e.IsMatch() }) {
		if other := cmp.Or(f.paths[e.Name], taken[i]); other != taken[i] {
			f.warn(config.Problems{{File: taken[i], Message: fmt.Sprintf("skipped, since %s has the name %q; give each glob a name such as a-{name}", other, e.Name)}})
		} else if e.Unfit == "" { // one that has just been deleted must not replace its stored self
			engines, f.paths[e.Name] = append(engines, e), taken[i]
		}
	}
	c.Spec.Engines = engines
	return c, nil
}

// retry has the engines of a config from next made again later.
func (f *Feed) retry(c *config.Config) {
	for _, e := range c.Spec.Engines {
		f.scanner.forget(f.paths[e.Name])
	}
}

// warn keeps the warnings that are new. The config is read again for each match, and would repeat its own.
func (f *Feed) warn(warnings config.Problems) {
	for _, w := range warnings {
		if !f.warned[w.String()] {
			f.warned[w.String()], f.warnings = true, append(f.warnings, w)
		}
	}
}
