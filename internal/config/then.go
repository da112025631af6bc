package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// The names of the engines that follow a tune.
const tunedName, startName = "tuned", "start"

// boundsAfterScreen are those of the match that follows a screen, if its config does not say when to stop.
var boundsAfterScreen = []int{0, 5}

var thenKey = key[spec.Tournament]{
	name: "then", doc: "The config to play if this one passes: its path, or the keys in which it differs from this one.",
	value: value[spec.Tournament]{
		schema: &schema{Types: []string{"string", "object"}, Examples: []any{"long.yaml"}},
		read:   func(*reader, field, *spec.Tournament) {}, // readThen does, once all else is known
	},
}

// Chain returns c and the configs that follow it, in order.
func (c *Config) Chain() (chain []*Config) {
	for ; c != nil; c = c.Next {
		chain = append(chain, c)
	}
	return chain
}

// Submission returns the Spec with those of the following configs inside it, as a coordinator takes it.
func (c *Config) Submission() *spec.Tournament {
	t := c.Spec
	if c.Next != nil {
		t.Then = spec.NewThen(c.Next.Submission())
	}
	return &t
}

// link is a config of a chain, as the next one needs to know it.
type link struct {
	config *Config
	// values has the top-level keys, with those that it took from the config before it.
	values map[string]*yaml.Node
	// files has the file that each of those was written in.
	files map[string]string
}

// chainFiles lists the files of a config and those that follow it, ahead of reading any. They are left out of
// engines' working trees, so that adding or changing a long test keeps the games of the short one.
func (r *reader) chainFiles(root *yaml.Node) (files []string) {
	ahead := newReader(r.File, r.source) // its mistakes are found again later
	for root != nil && len(files) < spec.MaxChain && r.source != pastedText {
		root = tournamentKeys.open(ahead, root).Values["then"]
		if root != nil && root.Kind == yaml.ScalarNode {
			path := ahead.locate(strings.TrimSpace(root.Value))
			if !program.IsRegular(path) {
				break
			}
			ahead.File, files = path, append(files, path)
			root = ahead.parseFile(nil)
		}
	}
	return append(files, r.config.Path)
}

// readThen reads the config that follows the one just read, whose top-level keys are d's.
func (r *reader) readThen(d *decoder[spec.Tournament]) {
	n, first := d.Values["then"], r.config
	switch {
	case n == nil || n.Kind == yaml.ScalarNode && n.Value == "":
		return
	case r.source == additionsFile:
		r.Warn(n, "then does nothing here, since only the config's engines are used")
		return
	case r.source == pastedText:
		r.Fail(n, `a pasted config cannot have then; use "outflank submit"`)
	case first.Spec.Repeat != nil:
		r.Fail(n, "a config cannot have both schedule and then; remove one")
	case len(r.chain)+1 >= spec.MaxChain:
		r.Fail(n, "then leads to more than the limit of %d configs; use fewer", spec.MaxChain)
	}
	if r.Mistakes() > 0 {
		return // the next config would repeat the mistakes of the keys that it takes over
	}
	file, state, chain := r.File, r.configState, r.chain
	r.chain = append(chain, link{first, d.Values, r.keyFiles})
	defer func() { r.File, r.config, r.configState, r.chain = file, first, state, chain }()
	root := n
	if n.Kind == yaml.MappingNode {
		r.begin(file)
		r.config.Spec.Name, r.config.Spec.Dir, r.inline = "next", dirOf(file), true
	} else if root = r.openThenFile(n); root == nil {
		return
	}
	r.adapt = r.inheritKeys
	r.readTournament(root)
	r.File, first.Next = file, r.config
	r.checkThen(n)
}

// dirOf returns the directory of a config that has been read, for which Abs has therefore worked before.
func dirOf(file string) string {
	dir, _ := filepath.Abs(filepath.Dir(file))
	return dir
}

// openThenFile makes the file that n names the reader's own, and returns its root, or nil after a mistake.
func (r *reader) openThenFile(n *yaml.Node) *yaml.Node {
	name, ok := r.Text(n, "then")
	if !ok {
		return nil
	}
	path := r.locate(name)
	info, err := os.Stat(path)
	if err != nil {
		r.Fail(n, "the config %q does not exist; %s", path, nearbyFile(path))
		return nil
	}
	for _, earlier := range r.chain {
		if other, err := os.Stat(earlier.config.Path); err == nil && os.SameFile(info, other) {
			r.Fail(n, "then leads in a circle, back to %s; remove this key", earlier.config.Path)
			return nil
		}
	}
	r.begin(path)
	return r.parseFile(nil)
}

// inheritKeys gives a mapping, or a file without engines, the keys that it lacks, from the config before it.
func (r *reader) inheritKeys(d *decoder[spec.Tournament]) {
	before, t := r.chain[len(r.chain)-1], &r.config.Spec
	last, complete := &before.config.Spec, !d.Lacks("engines")
	if complete && !r.inline {
		return
	}
	// Many tests may share one long.yaml, and must not replace each other's runs.
	suffix := fmt.Sprintf("-%.*s", spec.MaxNameLength/2, t.Name)
	t.Name = fmt.Sprintf("%.*s%s", spec.MaxNameLength-len([]rune(suffix)), last.Name, suffix)
	if !complete {
		t.Dir = dirOf(before.files["engines"])
	}
	if !d.Has("seed") {
		// On the same openings, the luck that passed one test would pass the next.
		d.Values["seed"] = asNode(last.Seed + 1)
	}
	if !d.Has("format") && (last.Tune != nil || last.Screen != nil) {
		d.Values["format"] = asNode(spec.Match)
	}
	format := last.Format
	if d.Has("format") {
		format = r.Choice(d.Values["format"], "format", spec.Formats())
	}
	if last.Screen != nil && format == spec.Match && !d.Has("sprt") && !d.Has("games") {
		d.Values["sprt"] = asNode(map[string]any{"bounds": boundsAfterScreen})
	}
	for _, k := range d.section.keys {
		ofFormat := k.only != nil || k.name == "games"
		if d.Has(k.name) || before.values[k.name] == nil || k.name == "name" || k.name == "then" || ofFormat && format != last.Format {
			continue
		}
		d.Values[k.name], r.keyFiles[k.name] = before.values[k.name], before.files[k.name]
	}
	if last.Tune != nil && format != spec.Tune && !complete {
		d.Values["engines"] = r.twoOf(d.Values["engines"].Content[0], Sets{"name=" + tunedName}, Sets{"name=" + startName})
	}
}

// twoOf returns a list of engines that has an entry twice, each time with some keys set.
func (r *reader) twoOf(entry *yaml.Node, first, second Sets) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Line: entry.Line, Column: entry.Column}
	for _, sets := range []Sets{first, second} {
		changed := entry
		for _, set := range sets {
			changed = r.Override(changed, set)
		}
		list.Content = append(list.Content, changed)
	}
	return list
}

// checkThen checks the config that node n has led to, against those before it.
func (r *reader) checkThen(n *yaml.Node) {
	t, last := &r.config.Spec, &r.chain[len(r.chain)-1].config.Spec
	if r.Mistakes() > 0 {
		return
	}
	t.Note = cmp.Or(t.Note, last.Note)
	if slices.ContainsFunc(r.chain, func(l link) bool { return l.config.Spec.Name == t.Name }) {
		r.Fail(n, "the next config is named %q too, and would replace this one's run; give it a name of its own", t.Name)
	}
	if last.Tune != nil {
		var missing []string
		for _, p := range last.Tune.Params {
			if _, has := t.Engines[0].Params[p.Name]; !has {
				missing = append(missing, p.Name)
			}
		}
		if len(missing) > 0 {
			r.Warn(n, "the first engine of %q does not get the tuned %.200s, which its params lack; add them, or leave out its engines", t.Name, strings.Join(missing, ", "))
		}
	} else if r.ownLimit && slices.EqualFunc(t.Engines, last.Engines, func(a, b spec.Engine) bool { return a.Identity() == b.Identity() }) {
		r.Warn(n, "the engines of %q play under the same limits as this config's, whatever its own limit says; an engine's own limit comes first", t.Name)
	}
}
