package config

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/program"
)

// Entry is an item of a list of engines that comes from a command line, or that Outflank writes for a bot.
type Entry struct {
	Name string `yaml:"name,omitempty"`
	// A Command of one word that names no file may be a whole command in quotes.
	Command     []string `yaml:"command,omitempty,flow"`
	Python      string   `yaml:"python,omitempty"`
	Interpreter string   `yaml:"interpreter,omitempty"`
	Wasm        string   `yaml:"wasm,omitempty"`
	URL         string   `yaml:"url,omitempty"`
	Args        []string `yaml:"args,omitempty,flow"`
	Dir         string   `yaml:"dir,omitempty"`
	Files       []string `yaml:"files,omitempty,flow"`
	// Sets has any other keys.
	Sets Sets `yaml:"-"`
	// Timeout is the --timeout. It raises the default of timeouts.move, which a move_time must stay below.
	Timeout time.Duration `yaml:"-"`
}

// Sets is the KEY=VALUE of each --set.
type Sets []string

// Has reports whether one of them sets the key, or something in it.
func (s Sets) Has(key string) bool {
	return slices.ContainsFunc(s, func(set string) bool { return strings.HasPrefix(set, key+"=") || strings.HasPrefix(set, key+".") })
}

// Value returns the last value that the key is set to, as it was written.
func (s Sets) Value(key string) (value string) {
	for _, set := range s {
		if text, ok := strings.CutPrefix(set, key+"="); ok {
			value = text
		}
	}
	return value
}

// With returns the entry with more sets.
func (e Entry) With(sets ...string) Entry {
	e.Sets = slices.Concat(e.Sets, sets)
	return e
}

// Named returns the entry with a valid name that is made of text.
func (e Entry) Named(text string) Entry {
	e.Name = tidyName(text)
	return e
}

// Load reads the entry as a config of one engine, in the working directory.
func (e Entry) Load() (*Config, error) {
	n := new(yaml.Node)
	if err := n.Encode(e); err != nil {
		return nil, err
	}
	if len(e.Command) == 1 && !e.commandIsFile() {
		joinCommand(n, e.Command)
	}
	return loadOneEngine(n, e.Sets, e.Timeout)
}

func (e Entry) commandIsFile() bool {
	_, err := os.Stat(program.Resolve(e.Dir, e.Command[0]))
	return err == nil
}

// joinCommand writes the command of an entry's node as one string.
func joinCommand(entry *yaml.Node, words []string) {
	at := slices.IndexFunc(entry.Content, func(n *yaml.Node) bool { return n.Kind == yaml.SequenceNode }) // the first list
	entry.Content[at] = asNode(strings.Join(words, " "))
}

var plainWords = regexp.MustCompile(`^[\pL\d_./=+,:@-]+$`)

// DescribeEntries writes entries that Load takes as a config's list of engines.
func DescribeEntries(entries []Entry) ([]byte, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, e := range entries {
		r, n := newReader("the command line", commandLine), new(yaml.Node)
		if err := n.Encode(e); err != nil {
			return nil, err
		}
		needsQuotes := slices.ContainsFunc(e.Command, func(word string) bool { return !plainWords.MatchString(word) })
		if e.Command != nil && (!needsQuotes || len(e.Command) == 1 && !e.commandIsFile()) {
			joinCommand(n, e.Command)
		}
		for _, set := range e.Sets {
			n = r.Override(n, set)
		}
		for _, value := range n.Content {
			if value.Kind == yaml.ScalarNode && value.Value == "0000" {
				value.Tag, value.Style = "!!str", yaml.DoubleQuotedStyle // an editor would take it for a number
			}
		}
		list.Content = append(list.Content, n)
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	addKey(root, "engines", list)
	return encode(root)
}
