package config

import (
	"path/filepath"
	"strings"

	"github.com/mattn/go-shellwords"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/program"
	"github.com/outflank-reversi/outflank/internal/spec"
)

func builtinNames() (names []string) {
	for _, b := range engine.Builtins() {
		names = append(names, b.Name)
	}
	return names
}

func (r *reader) engines(list *yaml.Node, shared spec.Limit, t *spec.Tournament) {
	switch n := len(list.Content); {
	case list.Kind != yaml.SequenceNode:
		r.fail(list, `engines must be a list, not %s; start each engine with "- ", as in "- builtin: greedy"`, describe(list))
		return
	case n > spec.MaxEngines:
		r.fail(list, "%d engines are more than the limit of %d; split them into several tournaments", n, spec.MaxEngines)
		return
	case n < 2:
		r.fail(list, `a tournament needs at least 2 engines, and this has %d; add one, such as "- builtin: greedy"`, n)
	case n > 2 && t.Format == spec.Match:
		r.fail(list, "a match has exactly 2 engines, and this has %d; remove some, or use format: round-robin", n)
	}
	firstLine := map[string]int{}
	for _, entry := range list.Content {
		f, ok := r.mapping(entry, engineSection)
		if !ok {
			continue
		}
		e := r.engine(entry, f, shared, t)
		at := entry
		if n := f.values["name"]; n != nil {
			at = n
		}
		if line, taken := firstLine[e.Name]; taken && e.Name != "" {
			r.fail(at, "two engines are named %.70q, here and on line %d; give each a name of its own", e.Name, line)
		} else {
			firstLine[e.Name] = at.Line
		}
		t.Engines = append(t.Engines, e)
	}
}

func (r *reader) engine(entry *yaml.Node, f fields, limit spec.Limit, t *spec.Tournament) (e spec.Engine) {
	if n := f.values["name"]; n != nil {
		e.Name = r.name(n)
	}
	if n := f.values["limit"]; n != nil {
		limit = r.limit(n, t.Timeouts)
	}
	switch builtin, command := f.values["builtin"], f.values["command"]; {
	case builtin != nil && command != nil:
		r.fail(command, "an engine has either builtin or command, not both; remove one")
	case builtin != nil:
		r.builtin(f, limit, &e)
	case command != nil:
		r.outside(f, limit, t, &e)
	case !f.meant["builtin"] && !f.meant["command"]:
		r.fail(entry, "this engine has nothing to play with; add builtin: greedy, or command: ./your-engine")
	}
	return e
}

func (r *reader) builtin(f fields, limit spec.Limit, e *spec.Engine) {
	if n := f.values["protocol"]; n != nil {
		r.fail(n, "a built-in has no protocol; remove this key, or replace builtin with command")
	}
	b, ok := engine.Lookup(r.choice(f.values["builtin"], "built-in", builtinNames()))
	if !ok {
		return
	}
	e.Builtin, e.Version, e.Limit = b.Name, b.Version, spec.Limit(b.Limit(engine.Limit(limit)))
	if e.Name == "" {
		e.Name = b.Name
	}
}

func (r *reader) outside(f fields, limit spec.Limit, t *spec.Tournament, e *spec.Engine) {
	at := f.values["command"]
	e.Protocol = spec.GTP
	if n := f.values["protocol"]; n != nil {
		e.Protocol = r.choice(n, "protocol", protocols)
	}
	if t.Rules == board.Reversi {
		r.fail(at, "a GTP engine cannot start from the empty board of rules: reversi; use rules: othello, or built-ins only")
	}
	if e.Command = r.command(at); e.Command == nil {
		return
	}
	if e.Name == "" {
		e.Name = nameFromFile(filepath.Base(e.Command[0]))
	}
	if limit != (spec.Limit{}) {
		r.warn(at, "engine %q cannot take a limit over GTP and plays at its own settings; set its strength in its command", e.Name)
	}
	p, err := program.Find(t.Dir, e.Command)
	if err == nil {
		e.Build, err = p.Identify()
	}
	if err != nil {
		e.Build = spec.Build{}
		r.warn(at, "engine %q cannot start on this machine: %v", e.Name, err)
	}
}

// command returns nil after a mistake.
func (r *reader) command(n *yaml.Node) (words []string) {
	if n.Kind == yaml.SequenceNode {
		for _, word := range n.Content {
			if word = resolve(word); word.Kind != yaml.ScalarNode {
				r.fail(word, "each part of a command must be text, not %s; put it in quotes", describe(word))
				return nil
			}
			words = append(words, word.Value)
		}
	} else if line, ok := r.text(n, "command"); !ok {
		return nil
	} else {
		parser := shellwords.NewParser()
		var err error
		if words, err = parser.Parse(line); err != nil {
			r.fail(n, "the command has an unclosed quote or a bare bracket; correct it, or write a list such as [./engine, --level, 2]")
			return nil
		}
		if parser.Position >= 0 {
			r.fail(n, "no shell is run, so | ; & < and > do nothing here; put them in quotes, or move the command into a script")
			return nil
		}
	}
	if len(words) == 0 || words[0] == "" || strings.Contains(strings.Join(words, ""), "\x00") {
		r.fail(n, "the command must name a program; write it like [./engine, --level, 2]")
		return nil
	}
	return words
}
