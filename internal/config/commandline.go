package config

import (
	"os"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
)

// LoadCommand reads one engine from a command line: the words of its command,
// and KEY=VALUE in sets for any other key.
func LoadCommand(words, sets []string) (*Config, error) {
	if _, err := os.Stat(words[0]); err != nil && len(words) == 1 {
		return loadOneEngine(map[string]any{"command": words[0]}, sets) // a whole command in quotes
	}
	return loadOneEngine(map[string]any{"command": words}, sets)
}

// LoadModule is LoadCommand for the path of a WebAssembly module and its arguments.
func LoadModule(words, sets []string) (*Config, error) {
	return loadOneEngine(map[string]any{"wasm": words[0], "args": words[1:]}, sets)
}

// LoadPython is LoadCommand for the value of the key "python".
func LoadPython(bot string, sets []string) (*Config, error) {
	return loadOneEngine(map[string]any{"python": bot}, sets)
}

func loadOneEngine(keys map[string]any, sets []string) (*Config, error) {
	r, entry := newReader("the command line", commandLine), new(yaml.Node)
	t := &r.config.Spec
	err := entry.Encode(keys)
	if err == nil {
		t.Dir, err = os.Getwd()
	}
	if err != nil {
		return nil, err
	}
	r.SetOrigin(entry, r.File)
	for _, argument := range sets {
		entry = r.Override(entry, argument)
	}
	t.Rules, t.Timeouts = board.Othello, timeoutsKeys.defaults(r)
	r.readEngines(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}})
	return r.result()
}
