package config

import (
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/game/opening"
)

const noOpenings = "none"

// openingsEntry is the mapping form of the key "openings".
type openingsEntry struct {
	spec.Openings
	// plies is how many of each opening in a file are kept, or 0 if the config does not say.
	plies int
}

var openingsKeys = &section[openingsEntry]{
	id: "openings", name: "openings", example: "{file: xot.txt}, {random: 8}, balanced or none",
	keys: []key[openingsEntry]{
		{
			name: "file", doc: "Any file of games or positions, or one transcript a line. The path is relative to the config.", needsFiles: true,
			value: value[openingsEntry]{
				schema: &schema{Type: "string", MinLength: new(1)},
				read:   func(r *reader, f field, o *openingsEntry) { o.Openings = r.readBook(f.node, o.plies) },
			},
		},
		{
			name: "plies", doc: "Keeps only so many of each opening in the file.", requires: hasKeys("file"),
			value: store(whole(1, spec.MaxRandomPlies), func(o *openingsEntry) *int { return &o.plies }),
		},
		{
			name: "random", doc: "Random plies from the start.",
			value: store(whole(0, spec.MaxRandomPlies), func(o *openingsEntry) *int { return &o.Random }),
		},
	},
	rules: schema{OneOf: []*schema{hasKeys("file"), hasKeys("random")}},
}

// openingsValue is "balanced", "none" or a mapping of openingsKeys.
func openingsValue() value[spec.Tournament] {
	return value[spec.Tournament]{
		schema: &schema{OneOf: []*schema{enum(opening.Balanced, noOpenings), openingsKeys.ref()}},
		read: func(r *reader, f field, t *spec.Tournament) {
			switch isWord, word := f.node.Kind == yaml.ScalarNode, yamlread.Simplify(f.node.Value); {
			case isWord && word == noOpenings:
			case isWord && word == opening.Balanced:
				t.Openings, r.config.Book = opening.BalancedBook()
				switch t.Rules {
				case board.Reversi:
					r.Fail(f.node, "the balanced book is for rules: othello; leave openings out, or write it like {random: 12}")
				case board.AntiOthello:
					r.Fail(f.node, "the balanced book is level only under rules: othello, not anti-othello; leave openings out, or write it like {random: 8}")
				}
			default:
				t.Openings = r.readOpeningsMapping(f.node)
			}
		},
		absent: func(r *reader, _ yamlread.Fields, t *spec.Tournament) {
			t.Openings, r.config.Book = opening.Default(t.Rules)
		},
		write: writeOpenings,
	}
}

func (r *reader) readOpeningsMapping(n *yaml.Node) spec.Openings {
	var o openingsEntry
	switch d := openingsKeys.open(r, n); {
	case d.Has("file") && d.Has("random"):
		r.Fail(d.Values["random"], "openings has either file or random, not both; remove one")
	case d.refusePastedFiles():
	case d.Has("plies") && d.Lacks("file"):
		r.Fail(d.Values["plies"], "plies shortens the openings of a file; add file, or write random: 8 for random plies")
	case d.Empty():
		r.Fail(n, "openings is empty; write it like %s", openingsKeys.example)
	default:
		if !d.Has("file") {
			delete(d.Values, "plies") // file is misspelt, which has been reported
		}
		d.read(&o, "plies")
		d.readRest(&o)
	}
	return o.Openings
}

func writeOpenings(t *spec.Tournament, hide hider) any {
	switch o := t.Openings; {
	case o.Default:
		return nil
	case o.Name != "":
		return o.Name
	case o.Book != "":
		n := asNode(map[string]string{"file": "openings.txt"})
		n.LineComment = "put your file here; its name is not stored"
		return n
	case o.Random > 0:
		return inline(openingsKeys.write(&openingsEntry{Openings: o}, hide))
	}
	return noOpenings
}
