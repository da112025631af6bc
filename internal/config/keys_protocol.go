package config

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
)

// These keys of an engine adjust how it is spoken to. They are read after its protocol.

var optionsKey = key[engineEntry]{
	name: "options", doc: "The engine's own options, over UCI or UGI.", only: externals,
	value: store(table("{Hash: 64}", checkOption), func(e *engineEntry) *map[string]string { return &e.Options }),
	then: func(r *reader, f field, e *engineEntry) {
		if p := e.Speaks(); p.Title != "" && p.OptionLine == nil {
			r.Fail(f.node, "%s has no options; send the engine's own commands with init, or pass arguments in its command", p.Title)
		}
	},
}

func checkOption(r *reader, at *yaml.Node, name, value string) {
	if strings.TrimSpace(name) == "" || strings.ContainsAny(name+value, "\r\n") {
		r.Fail(at, "the option %.70q needs a name, and no line break; write it like Hash: 64", name)
	}
}

var viewKey = key[engineEntry]{
	name: "view", doc: "Turns the board for an engine whose Black starts on d4 and e5, or whose White moves first.",
	only:  slices.Concat(processes, services),
	value: store(choice(protocol.Views()...), func(e *engineEntry) *protocol.View { return &e.View }),
}

var passesKey = key[engineEntry]{
	name: "passes", doc: "Whether a GTP engine is sent passes, or how a UCI or UGI engine spells one.", only: externals,
	value: store(choice(waysToPass()...), func(e *engineEntry) *string { return &e.Passes }),
	then: func(r *reader, f field, e *engineEntry) {
		switch p := e.Speaks(); {
		case p.Title == "" || e.Passes == "": // a mistake that has been reported
		case p.Passes == nil:
			r.Fail(f.node, "%s has only one way to treat a pass; remove this key", p.Title)
		case !slices.Contains(p.Passes, e.Passes):
			r.Fail(f.node, "%s has no passes: %s; use %s", p.Title, e.Passes, strings.Join(p.Passes, " or "))
		case e.Passes == p.Passes[0]:
			e.Passes = "" // so that writing the default does not change the engine's identity
		}
	},
}

func waysToPass() (ways []string) {
	for _, p := range registry.All() {
		ways = append(ways, p.Passes...)
	}
	slices.Sort(ways)
	return slices.Compact(ways)
}
