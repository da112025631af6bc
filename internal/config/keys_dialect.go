package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
)

const (
	processEachGame, processEachMove = "each-game", "each-move"
	defaultStartup                   = time.Second
)

// protocolValue is a protocol's or a preset's name, a dialect, or a list of a dialect's forms.
func protocolValue() value[engineEntry] {
	name := choice(registry.NamesWithPresets()...)
	forms := &schema{Type: "array", MinItems: new(1), MaxItems: new(dialect.MaxForms), Items: dialectKeys.ref()}
	return value[engineEntry]{
		schema: &schema{AnyOf: []*schema{&name.schema, dialectKeys.ref(), forms}, Default: rawJSON(registry.Default().Name)},
		absent: func(_ *reader, _ yamlread.Fields, e *engineEntry) { e.Protocol = registry.Default().Name },
		read: func(r *reader, f field, e *engineEntry) {
			if f.node.Kind == yaml.ScalarNode {
				e.Protocol = name.read(r, f)
				e.Dialect = presets()[e.Protocol]
			} else if e.Dialect = r.readDialect(f.node); e.Dialect != nil {
				e.Protocol = dialectName(e.Dialect)
			}
			if e.Dialect != nil {
				e.View = e.Dialect[0].View
			}
			if e.kind.id == wasmKind && e.Dialect.NeedsMachine() {
				r.Fail(f.node, "this dialect uses files or a port, and a wasm engine has neither; run the bot as a command")
			}
		},
		write: func(e *engineEntry, hide hider) any {
			if _, named := registry.Lookup(e.Protocol); !named && e.Dialect == nil {
				return nil // the engine's kind implies its protocol
			} else if named || dialectName(e.Dialect) != dialect.Name {
				return e.Protocol
			}
			// This is also for a preset that has changed since.
			list := &yaml.Node{Kind: yaml.SequenceNode}
			for i := range e.Dialect {
				list.Content = append(list.Content, dialectKeys.write(&e.Dialect[i], hide))
			}
			if len(list.Content) == 1 {
				return list.Content[0]
			}
			return list
		},
	}
}

// presets has each preset by name. They are read as a config's own dialect is.
var presets = sync.OnceValue(func() map[string]dialect.Dialect {
	all := map[string]dialect.Dialect{}
	for _, name := range dialect.Presets() {
		text, _ := dialect.Preset(name)
		r := &reader{config: new(Config)}
		all[name] = r.readDialect(r.Document(text))
		if _, err := r.Result(); err != nil {
			panic(fmt.Sprintf("the preset %s: %v", name, err))
		}
	}
	return all
})

// dialectName returns the name of the preset that d is, so that pasting a preset makes the same engine as naming it.
func dialectName(d dialect.Dialect) string {
	for name, preset := range presets() {
		if reflect.DeepEqual(d, preset) {
			return name
		}
	}
	return dialect.Name
}

// readDialect reads one form or a list of them. It returns nil after a mistake.
func (r *reader) readDialect(n *yaml.Node) dialect.Dialect {
	nodes := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		nodes = n.Content
	}
	before := r.Mistakes()
	d, keys := make(dialect.Dialect, len(nodes)), make([]yamlread.Fields, len(nodes))
	for i, node := range nodes {
		form := dialectKeys.open(r, node)
		form.readRest(&d[i])
		keys[i] = form.Fields
	}
	if r.Mistakes() > before {
		return nil
	}
	mistakes := d.Check()
	for _, m := range mistakes {
		at := n
		if m.Key != "" {
			at = cmp.Or(keys[m.Form].Values[m.Key], nodes[m.Form])
		}
		if m.Unknown != "" {
			m.Why += fmt.Sprintf(", which as plain text is written {{%.70s}}", m.Unknown)
		}
		if m.Known != nil {
			m.Why += "; " + yamlread.Suggest(m.Unknown, m.Known)
		}
		r.Fail(at, "%s", m.Why)
	}
	if mistakes != nil {
		return nil
	}
	return d
}

// dialectKeys declares the keys of one form of a dialect.
var dialectKeys = &section[dialect.Form]{
	id: "dialect", name: "a dialect", example: `{ask: "{board} {side}", answer: "I play {square}"}`,
	keys: []key[dialect.Form]{
		{
			name: "process", doc: "Whether the bot is started for each game, or for each move.",
			value: value[dialect.Form]{
				schema: new(choice(processEachGame, processEachMove).showDefault(processEachGame).schema),
				read: func(r *reader, f field, d *dialect.Form) {
					d.EachMove = choice(processEachGame, processEachMove).read(r, f) == processEachMove
				},
				write: func(d *dialect.Form, _ hider) any { return map[bool]string{true: processEachMove}[d.EachMove] },
			},
		},
		{
			name: "args", doc: "Added after the command. {ask_file}, {answer_file} or {port} takes the place of stdin or stdout.",
			value: store(wordList((*reader).Arguments), func(d *dialect.Form) *[]string { return &d.Args }),
		},
		{
			name: "ready", doc: "The line that the bot prints once it has started; {any} is any text.",
			value: store(verbatim(), func(d *dialect.Form) *string { return &d.Ready }),
		},
		{name: "begin", doc: "Sent when a game begins.", value: store(verbatim(), func(d *dialect.Form) *string { return &d.Begin })},
		{
			name: "tell", doc: "Sent before ask, for each move that the opponent has made since the bot's last turn, which is {square}.",
			value: store(verbatim(), func(d *dialect.Form) *string { return &d.Tell }),
		},
		{name: "ask", doc: "Sent to ask for a move.", value: store(verbatim(), func(d *dialect.Form) *string { return &d.Ask })},
		{
			name: "answer", doc: "The line with the bot's move, in any case, or a list of such. Other lines are skipped.",
			required: `a dialect needs the bot's answer; add one like answer: "I play {square}"`,
			value:    store(wordList(readAnswers), func(d *dialect.Form) *[]string { return &d.Answer }),
		},
		{name: "end", doc: "Sent when a game is over.", value: store(verbatim(), func(d *dialect.Form) *string { return &d.End })},
		{
			name: "square", doc: "How a square is spelt, with {letter}, {LETTER}, {column} and {row} from 1, {x} and {y} from 0, or {index}.",
			value: store(verbatim().orElse("{letter}{row}"), func(d *dialect.Form) *string { return &d.Square }),
		},
		{name: "pass", doc: "How a pass is spelt.", value: store(verbatim().orElse("pass"), func(d *dialect.Form) *string { return &d.Pass })},
		{name: "discs", doc: "How the cells of {board} are spelt.", value: store(nested(discsKeys), func(d *dialect.Form) *dialect.Discs { return &d.Discs })},
		{
			name: "sides", doc: "How {side} is spelt. The default is as its discs are.",
			value: store(nested(sidesKeys), func(d *dialect.Form) *dialect.Sides { return &d.Sides }).
				orWhenAbsent(func(_ *reader, _ yamlread.Fields, d *dialect.Form) {
					d.Sides = dialect.Sides{Black: d.Discs.Black, White: d.Discs.White}
				}),
		},
		{
			name: "between", doc: "The separators in {board}, and in lists of moves.",
			value: store(nested(betweenKeys), func(d *dialect.Form) *dialect.Between { return &d.Between }),
		},
		{
			name: "view", doc: "The view of an engine that has none of its own.",
			value: store(choice(protocol.Views()...), func(d *dialect.Form) *protocol.View { return &d.View }),
		},
		{
			name: "ask_to_pass", doc: "Ask the bot also when it has no move.",
			value: store(boolean(), func(d *dialect.Form) *bool { return &d.AskToPass }),
		},
		{
			name: "anytime", doc: "Stop the bot when its time is up, and take its last answer.",
			value: store(boolean(), func(d *dialect.Form) *bool { return &d.Anytime }),
		},
		{
			name: "keep_running", doc: "The line, after its answer, by which a process for one move asks to stay.",
			value: store(verbatim(), func(d *dialect.Form) *string { return &d.KeepRunning }),
		},
		{
			name: "ask_again", doc: "Takes the place of ask for a process that has stayed.",
			value: store(verbatim(), func(d *dialect.Form) *string { return &d.AskAgain }),
		},
		{
			name: "startup", doc: "Added to each move's time, where nothing shows when its process has started up. The default is 1s.",
			value: store(duration(), func(d *dialect.Form) *time.Duration { return &d.Startup }).
				orWhenAbsent(func(_ *reader, _ yamlread.Fields, d *dialect.Form) {
					if d.EachMove {
						d.Startup = defaultStartup
					}
				}),
		},
		{
			name: "limit", doc: "The depth and the time that apply where the config gives none. The default is a second a move.",
			value: value[dialect.Form]{
				schema: familyLimitKeys.ref(),
				read: func(r *reader, f field, d *dialect.Form) {
					l := nested(familyLimitKeys).read(r, f)
					d.Limit = dialect.Limit{Depth: l.Depth, MoveTime: l.MoveTime, Clock: l.Clock, Increment: l.Increment}
				},
				write: func(d *dialect.Form, hide hider) any {
					l := spec.Limit{Depth: d.Limit.Depth, MoveTime: d.Limit.MoveTime, Clock: d.Limit.Clock, Increment: d.Limit.Increment}
					return inline(familyLimitKeys.write(&l, hide))
				},
			},
		},
	},
}

var discsKeys = &section[dialect.Discs]{
	id: "discs", name: "discs", example: "{black: 1, white: 2, empty: 0}",
	keys: []key[dialect.Discs]{
		{name: "black", value: store(verbatim().orElse("X"), func(d *dialect.Discs) *string { return &d.Black })},
		{name: "white", value: store(verbatim().orElse("O"), func(d *dialect.Discs) *string { return &d.White })},
		{name: "empty", value: store(verbatim().orElse("-"), func(d *dialect.Discs) *string { return &d.Empty })},
	},
}

var sidesKeys = &section[dialect.Sides]{
	id: "sides", name: "sides", example: "{black: Black, white: White}",
	keys: []key[dialect.Sides]{
		{name: "black", required: "sides needs both black and white", value: store(verbatim(), func(s *dialect.Sides) *string { return &s.Black })},
		{name: "white", required: "sides needs both black and white", value: store(verbatim(), func(s *dialect.Sides) *string { return &s.White })},
	},
}

var betweenKeys = &section[dialect.Between]{
	id: "between", name: "between", example: `{cells: " ", rows: "\n"}`,
	keys: []key[dialect.Between]{
		{name: "cells", value: store(verbatim(), func(b *dialect.Between) *string { return &b.Cells })},
		{name: "rows", value: store(verbatim(), func(b *dialect.Between) *string { return &b.Rows })},
		{
			name: "moves",
			value: store(verbatim().orElse(" "), func(b *dialect.Between) *string { return &b.Moves }).
				writtenAs(func(b *dialect.Between, hide hider) any { return quoted(hide(b.Moves)) }),
		},
	},
}

var familyLimitKeys = &section[spec.Limit]{
	id: "dialect_limit", name: "a dialect's limit", example: "{move_time: 10s}",
	keys: slices.DeleteFunc(slices.Clone(limitKeys.keys), func(k key[spec.Limit]) bool { return k.name == "nodes" || k.name == "grace" }),
}

// verbatim is text exactly as it is written, with its spaces and line breaks.
func verbatim() valueType[string] {
	return valueType[string]{
		schema: *wordSchema(),
		read: func(r *reader, f field) string {
			text, _ := r.Word(f.node, f.label)
			return text
		},
		write: func(text string, hide hider) any {
			if text == "" {
				return nil
			}
			return quoted(hide(text))
		},
	}
}

// quoted is a text that is written on one line, even if it is empty.
func quoted(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.DoubleQuotedStyle}
}

// readAnswers refuses [{y},{x}] without quotes, which YAML would read as two answers.
func readAnswers(r *reader, n *yaml.Node, what string) []string {
	if n.Kind == yaml.SequenceNode && len(n.Content) > 1 && n.Content[0].Kind == yaml.MappingNode {
		r.Fail(n, "an answer with brackets must be in quotes; write it like \"[{y},{x}]\"")
		return nil
	}
	return r.Words(n, what)
}
