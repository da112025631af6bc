package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// word reads a part of a command. YAML takes a bare {depth} for a set of keys.
func (r *reader) word(n *yaml.Node, what string) (string, bool) {
	if n = resolve(n); n.Kind == yaml.MappingNode && len(n.Content) == 2 && isNull(n.Content[1]) && n.Style&yaml.FlowStyle != 0 {
		return "{" + n.Content[0].Value + "}", true
	}
	if n.Kind != yaml.ScalarNode || strings.Contains(n.Value, "\x00") {
		r.fail(n, "%s must be text, not %s; put it in quotes", what, describe(n))
		return "", false
	}
	return n.Value, true
}

// list reads a list of words, or one alone. It returns nil after a mistake.
func (r *reader) list(n *yaml.Node, what string) []string {
	nodes := n.Content
	if n.Kind != yaml.SequenceNode {
		nodes = []*yaml.Node{n}
	}
	words := []string{}
	for _, node := range nodes {
		word, ok := r.word(node, "each part of "+what)
		if !ok {
			return nil
		}
		words = append(words, word)
	}
	return words
}

// arguments reads a list, or splits one string as a shell would.
func (r *reader) arguments(n *yaml.Node, what string) []string {
	words := r.list(n, what)
	if words == nil || n.Kind == yaml.SequenceNode {
		return words
	}
	parser := shellwords.NewParser()
	words, err := parser.Parse(words[0])
	if err != nil {
		r.fail(n, "%s has an unclosed quote or a bare bracket; correct it, or write a list such as [./engine, --level, 2]", what)
		return nil
	}
	if parser.Position >= 0 {
		r.fail(n, "no shell is run, so | ; & < and > do nothing here; put them in quotes, or move the command into a script")
		return nil
	}
	return append([]string{}, words...)
}

// command is arguments that start with a program.
func (r *reader) command(n *yaml.Node, what string) []string {
	words := r.arguments(n, what)
	if words != nil && (len(words) == 0 || words[0] == "") {
		r.fail(n, "%s must name a program; write it like [./engine, --level, 2]", what)
		return nil
	}
	return words
}

var (
	limitPlaceholders = map[string]string{spec.Depth: "depth", spec.Nodes: "nodes", spec.MoveTimeMS: "move_time", spec.MoveTimeS: "move_time"}
	ownPlaceholders   = append(slices.Sorted(maps.Keys(limitPlaceholders)), spec.Seed, spec.Threads, spec.WorkDir, matchFile, matchName)
)

// placeholders checks that each one in an engine's settings has a value.
func (r *reader) placeholders(f fields, e *spec.Engine) {
	values := e.Values(0)
	for key, texts := range map[string][]string{
		"command": e.Command, "args": e.Args, "wrapper": e.Wrapper, "init": e.Init, "env": slices.Collect(maps.Values(e.Env)),
	} {
		for _, name := range spec.Placeholders(strings.Join(texts, " ")) {
			_, known := values[name]
			switch limit := limitPlaceholders[name]; {
			case known, name == spec.WorkDir && key == "wrapper", limit != "" && r.roster:
			case limit != "":
				r.fail(f.values[key], "{%s} has no value; set %s in the limit of the engine or of the tournament", name, limit)
			default:
				names := slices.Concat(slices.Collect(maps.Keys(values)), slices.Collect(maps.Keys(limitPlaceholders)))
				r.fail(f.values[key], "unknown placeholder {%.70s}, which as plain text is written {{%.70[1]s}}; %s",
					name, suggest(name, slices.Compact(slices.Sorted(slices.Values(names)))))
			}
		}
	}
	for name := range e.Params {
		if !e.Uses(name) && name != matchFile && name != matchName {
			r.warn(f.values["params"], "the param %q does nothing; put {%[1]s} in the command, init or env", name)
		}
	}
}
