package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// checkOpenings counts the openings, and checks that each engine can take over
// after the shortest. Problems with the openings are reported at node n.
func (r *reader) checkOpenings(n *yaml.Node) {
	t := &r.config.Spec
	shortest := spec.MaxRandomPlies // after a mistake, long enough for any engine
	if r.Mistakes() == 0 {
		if source, err := opening.NewSource(t.Rules, t.Openings, r.config.Book); err != nil {
			r.Fail(n, "%v", err)
		} else {
			r.config.Openings, shortest = source.Count(), source.Shortest()
			r.warnOfRepeats(n)
		}
	}
	for i := range t.Engines {
		if err := cmp.Or(t.Engines[i].CheckRules(t.Rules), t.Engines[i].CheckOpenings(t, shortest), t.Engines[i].CheckScreen(t)); err != nil {
			r.Fail(r.engineNodes[i], "%v", err)
		}
	}
	r.warnOfFirstPosition()
}

// warnOfFirstPosition warns, once for each entry, of the engines that can play no opening.
func (r *reader) warnOfFirstPosition() {
	var warned *yaml.Node
	for i := range r.config.Spec.Engines {
		if e := &r.config.Spec.Engines[i]; e.FirstPositionOnly() && r.engineNodes[i] != warned && r.config.Spec.Screen == nil {
			warned = r.engineNodes[i]
			r.Warn(warned, "engine %q is sent no board over %s, so it can only start from the first position: its games have no openings, "+
				"and vary only by the start's four symmetries; repeats do not narrow the intervals", e.Name, e.Protocol)
		}
	}
}

// warnOfRepeats warns if a pairing has more pairs than there are openings.
func (r *reader) warnOfRepeats(n *yaml.Node) {
	c, t := r.config, &r.config.Spec
	// With no cap on games, a book that is likely to last is no cause for a warning.
	if c.Openings == 0 || t.Pairs() <= int64(c.Openings) || t.Games == 0 && c.Openings >= 10_000 || r.source == additionsFile {
		return
	}
	var deterministic []string
	programs := 0
	for _, e := range t.Engines {
		if e.Deterministic() {
			deterministic = append(deterministic, e.Name)
		} else if e.Builtin == "" {
			programs++
		}
	}
	const cost = "will repeat their games, and repeats do not narrow the intervals"
	consequence := ""
	if len(deterministic) >= 2 {
		consequence = fmt.Sprintf("; %q and %q always play alike, so they %s", deterministic[0], deterministic[1], cost)
	} else if len(deterministic)+programs >= 2 {
		consequence = "; engines that always play alike " + cost
	}
	if t.Games == 0 && t.Openings != (spec.Openings{}) {
		r.Warn(n, "there are only %d different openings, so they may be used again%s", c.Openings, consequence)
	} else if t.Openings != (spec.Openings{}) {
		r.Warn(n, "a pairing has %d pairs but there are only %d different openings, so they will be used again%s", t.Pairs(), c.Openings, consequence)
	} else if consequence != "" {
		r.Warn(n, "with no openings every pair starts alike%s", consequence)
	}
}

// readBook reads the openings file that n names into the Config, with each
// opening cut to plies unless plies is 0.
func (r *reader) readBook(n *yaml.Node, plies int) spec.Openings {
	c := r.config
	name, ok := r.Text(n, "file")
	if !ok {
		return spec.Openings{}
	}
	path := r.locate(name)
	content, err := gamefile.LoadBook(path, opening.MaxFileMiB)
	if errors.Is(err, fs.ErrNotExist) {
		r.Fail(n, "the openings file %q does not exist; %s", path, nearbyFile(path))
		return spec.Openings{}
	} else if err != nil {
		r.Fail(n, "cannot read the openings file %q: %v; name a file of games, or a text file with one opening a line", path, err)
		return spec.Openings{}
	}
	if c.Spec.Rules == "" {
		return spec.Openings{} // the rules are unknown, so the lines cannot be checked
	}
	parsed := opening.ParseFile(c.Spec.Rules, path, content, plies)
	for _, m := range parsed.Mistakes {
		r.AddMistake(yamlread.Problem{File: path, Line: m.Line, Column: m.Column, Message: m.Cause})
	}
	if parsed.Duplicates > 0 {
		r.AddWarning(yamlread.Problem{File: path, Line: parsed.FirstDuplicate, Message: fmt.Sprintf(
			"this opening reaches the same position as an earlier one, or its mirror image; duplicates left out: %d", parsed.Duplicates)})
	}
	if parsed.Shortened > 0 {
		r.Warn(n, "the file has whole games, of which the first 8 plies are taken; add plies beside file to choose")
	}
	c.Book, c.BookFile = parsed.Book.Bytes(), path
	return spec.Openings{Book: parsed.Book.Hash(), Positions: parsed.Book.HasPositions()}
}

// locate turns a path in the config into a path from the working directory.
func (r *reader) locate(name string) string {
	path := program.ExpandHome(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.File), name)
	}
	// A config written on Windows should work elsewhere.
	if _, err := os.Stat(path); err != nil && strings.Contains(name, `\`) {
		return r.locate(strings.ReplaceAll(name, `\`, "/"))
	}
	return path
}

// nearbyFile returns advice for a path that does not exist.
func nearbyFile(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // no directory, no suggestion
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if best, ok := yamlread.Closest(filepath.Base(path), names); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "check the path, which is relative to the config file"
}
