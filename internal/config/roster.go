package config

import (
	"os"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

var rosterSection = section{"a worker's engines file", []string{"engines"}, "engines: [{name: rhino, command: gtp-rhino}]"}

// LoadRoster reads the engines that a worker offers of its own. Its error is a Problems.
func LoadRoster(path string) (spec.Roster, Problems, error) {
	r, c := newReader(path)
	r.roster = true
	if root := r.open(path, nil, c); root != nil {
		if f, ok := r.mapping(root, rosterSection); f.values["engines"] != nil {
			r.engines(f.values["engines"], spec.Limit{}, c)
		} else if ok && !f.meant["engines"] {
			r.fail(root, "the file has no engines; add a list such as %s", rosterSection.example)
		}
	}
	if _, err := r.conclude(c); err != nil {
		return spec.Roster{}, nil, err
	}
	return spec.Roster{Dir: c.Spec.Dir, Engines: c.Spec.Engines}, c.Warnings, nil
}

// LoadEngine reads one engine from a command line: the words of its command,
// or its module and arguments, and KEY=VALUE for any other key.
func LoadEngine(words []string, module bool, sets []string) (*Config, error) {
	const origin = "the command line"
	r, c := newReader(origin)
	r.solo = true
	keys := map[string]any{"command": words}
	if len(words) == 1 && !module {
		if _, err := os.Stat(words[0]); err != nil {
			keys["command"] = words[0] // a whole command in quotes
		}
	} else if module {
		keys = map[string]any{"wasm": words[0], "args": words[1:]}
	}
	node := new(yaml.Node)
	err := node.Encode(keys)
	if err == nil {
		c.Spec.Dir, err = os.Getwd()
	}
	if err != nil {
		return nil, err
	}
	r.mark(node, origin)
	for _, argument := range sets {
		node = r.set(node, argument)
	}
	c.Spec.Timeouts, _ = r.timeouts(nil)
	r.engines(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}, spec.Limit{}, c)
	outlastClocks(&c.Spec)
	return r.conclude(c)
}
