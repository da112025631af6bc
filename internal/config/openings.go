package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// openings reads n, which is nil if the config has no such key. It gives the
// plies in the shortest opening, or a harmless number after a mistake.
func (r *reader) openings(n, root *yaml.Node, c *Config) (shortest int) {
	t := &c.Spec
	switch {
	case n == nil:
		t.Openings, c.Book = opening.Default(t.Rules)
		n = root
	case n.Kind == yaml.ScalarNode && fold(n.Value) == "none":
	case n.Kind == yaml.ScalarNode && fold(n.Value) == opening.Balanced:
		if t.Openings, c.Book = opening.OwnBook(); t.Rules == board.Reversi {
			r.fail(n, "the balanced book is for rules: othello; leave openings out, or write it like {random: 12}")
		}
	default:
		f, ok := r.mapping(n, openingsSection)
		switch file, random := f.values["file"], f.values["random"]; {
		case file != nil && random != nil:
			r.fail(random, "openings has either file or random, not both; remove one")
		case r.refuseFiles(f, "file"):
		case file != nil:
			plies := 0
			if n := f.values["plies"]; n != nil {
				plies = int(r.whole(n, "plies", 1, spec.MaxRandomPlies))
			}
			r.book(file, plies, c)
		case f.values["plies"] != nil && !f.meant["file"]:
			r.fail(f.values["plies"], "plies shortens the openings of a file; add file, or write random: 8 for random plies")
		case random != nil:
			t.Openings.Random = int(r.whole(random, "random", 0, spec.MaxRandomPlies))
		case ok && len(n.Content) == 0:
			r.fail(n, "openings is empty; write it like %s", openingsSection.example)
		}
	}
	if len(r.mistakes) > 0 {
		return spec.MaxRandomPlies
	}
	source, err := opening.NewSource(t.Rules, t.Openings, c.Book)
	if err != nil {
		r.fail(n, "%v", err)
		return spec.MaxRandomPlies
	}
	c.Openings = source.Count()
	r.warnOfRepeats(n, c)
	return source.Shortest()
}

func (r *reader) warnOfRepeats(n *yaml.Node, c *Config) {
	t := &c.Spec
	// Without a cap, a book that is likely to last is no cause for a warning.
	if c.Openings == 0 || t.Pairs() <= int64(c.Openings) || t.Games == 0 && c.Openings >= 10_000 || r.adding {
		return
	}
	var fixed []string
	programs := 0
	for _, e := range t.Engines {
		if e.Deterministic() {
			fixed = append(fixed, e.Name)
		} else if e.Builtin == "" {
			programs++
		}
	}
	const cost = "will repeat their games, and repeats do not narrow the intervals"
	consequence := ""
	if len(fixed) >= 2 {
		consequence = fmt.Sprintf("; %q and %q always play alike, so they %s", fixed[0], fixed[1], cost)
	} else if len(fixed)+programs >= 2 {
		consequence = "; engines that always play alike " + cost
	}
	if t.Games == 0 && t.Openings != (spec.Openings{}) {
		r.warn(n, "there are only %d different openings, so they may be used again%s", c.Openings, consequence)
	} else if t.Openings != (spec.Openings{}) {
		r.warn(n, "a pairing has %d pairs but there are only %d different openings, so they will be used again%s", t.Pairs(), c.Openings, consequence)
	} else if consequence != "" {
		r.warn(n, "with no openings every pair starts alike%s", consequence)
	}
}

func (r *reader) book(n *yaml.Node, plies int, c *Config) {
	name, ok := r.text(n, "file")
	if !ok {
		return
	}
	path := r.locate(name)
	text, err := textfile.Open(path, opening.MaxFileMiB)
	if errors.Is(err, fs.ErrNotExist) {
		r.fail(n, "the openings file %q does not exist; %s", path, nearbyFile(path))
		return
	} else if err != nil {
		r.fail(n, "cannot read the openings file %q: %v; name a text file with one opening a line", path, err)
		return
	}
	if c.Spec.Rules == "" {
		return // already reported, and the lines cannot be judged without it
	}
	parsed := opening.ParseFile(c.Spec.Rules, path, text.Content, plies)
	for _, m := range parsed.Mistakes {
		r.mistakes = append(r.mistakes, Problem{path, m.Line, m.Column, m.Cause})
	}
	if parsed.Duplicates > 0 {
		r.warnings = append(r.warnings, Problem{path, parsed.FirstDuplicate, 0, fmt.Sprintf(
			"this opening reaches the same position as an earlier one, or its mirror image; duplicates left out: %d", parsed.Duplicates)})
	}
	if parsed.Shortened > 0 {
		r.warn(n, "the file has whole games, of which the first 8 plies are taken; add plies beside file to choose")
	}
	c.Book, c.BookFile, c.Spec.Openings = parsed.Book.Bytes(), path, spec.Openings{Book: parsed.Book.Hash(), Positions: parsed.Book.HasPositions()}
}

// locate turns a path in the config into one from the working directory.
func (r *reader) locate(name string) string {
	path := program.ExpandHome(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.file), name)
	}
	// A config written on Windows should work elsewhere.
	if _, err := os.Stat(path); err != nil && strings.Contains(name, `\`) {
		return r.locate(strings.ReplaceAll(name, `\`, "/"))
	}
	return path
}

func nearbyFile(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // no directory, no suggestion
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if best, ok := closest(filepath.Base(path), names); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "check the path, which is relative to the config file"
}
