package config

import (
	"maps"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

// valueType is a type of value with its bounds, such as a whole number from 1 to 64.
type valueType[V any] struct {
	schema schema
	read   func(r *reader, f field) V
	// absent, if set, returns the value for a key that is left out.
	absent func(r *reader) V
	// write, if set, returns the form in which Describe writes a value.
	write func(v V, hide hider) any
}

// store makes a key's value from its type, and from at, which finds the field that holds it.
func store[T, V any](k valueType[V], at func(*T) *V) value[T] {
	v := value[T]{
		schema: &k.schema,
		read:   func(r *reader, f field, into *T) { *at(into) = k.read(r, f) },
		write:  func(from *T, _ hider) any { return *at(from) },
	}
	if k.absent != nil {
		v.absent = func(r *reader, _ yamlread.Fields, into *T) { *at(into) = k.absent(r) }
	}
	if k.write != nil {
		v.write = func(from *T, hide hider) any { return k.write(*at(from), hide) }
	}
	return v
}

// orElse gives the type a default, for a key that is left out.
func (k valueType[V]) orElse(fallback V) valueType[V] {
	k.absent = func(*reader) V { return fallback }
	return k.showDefault(fallback)
}

// showDefault puts a default in the schema only, for a key whose absence is stored in another way.
func (k valueType[V]) showDefault(fallback V) valueType[V] {
	var shown any = fallback
	if k.write != nil {
		shown = k.write(fallback, hideNothing)
	}
	if n, ok := shown.(*yaml.Node); ok {
		shown = n.Value
	}
	k.schema.Default = rawJSON(shown)
	return k
}

// orWhenAbsent gives a value a default that depends on other keys.
func (v value[T]) orWhenAbsent(absent func(r *reader, in yamlread.Fields, into *T)) value[T] {
	v.absent = absent
	return v
}

// writtenAs replaces how Describe writes a value.
func (v value[T]) writtenAs(write func(from *T, hide hider) any) value[T] {
	v.write = write
	return v
}

func whole[N int | int64](low, high N) valueType[N] {
	return valueType[N]{
		schema: schema{Type: "integer", Minimum: new(float64(low)), Maximum: new(float64(high))},
		read:   func(r *reader, f field) N { return N(r.Whole(f.node, f.label, int64(low), int64(high))) },
	}
}

func evenGames() valueType[int64] { return evenGamesUpTo(spec.MaxGames) }

func evenGamesUpTo(most int64) valueType[int64] {
	games := whole(2, most)
	even := games
	even.schema.MultipleOf = new(2.0)
	even.read = func(r *reader, f field) int64 {
		n := games.read(r, f)
		if n%2 != 0 {
			r.Fail(f.node, "%s must be even, since each opening is played with both colours; use %d or %d", f.label, n-1, n+1)
		}
		return n
	}
	return even
}

// number is a decimal number that must pass check.
func number(s schema, check func(label string, x float64) error) valueType[float64] {
	s.Type = "number"
	return valueType[float64]{schema: s, read: func(r *reader, f field) float64 {
		before := r.Mistakes()
		x := r.Number(f.node, f.label)
		if err := check(f.label, x); err != nil && r.Mistakes() == before {
			r.Fail(f.node, "%v", err)
		}
		return x
	}}
}

func boolean() valueType[bool] {
	return valueType[bool]{schema: schema{Type: "boolean"}, read: func(r *reader, f field) bool {
		word := yamlread.Simplify(f.node.Value)
		yes := slices.Contains([]string{"true", "yes", "on"}, word)
		if !yes && !slices.Contains([]string{"false", "no", "off"}, word) {
			r.Fail(f.node, "%s must be true or false, not %s; write one of those", f.label, yamlread.Describe(f.node))
		}
		return yes
	}}
}

func duration() valueType[time.Duration] {
	return valueType[time.Duration]{
		schema: schema{Type: "string", Pattern: `^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`, Examples: []any{"50ms", "1.5s", "2m"}},
		read:   func(r *reader, f field) time.Duration { return r.Duration(f.node, f.label) },
		write: func(d time.Duration, _ hider) any {
			if d == 0 {
				return nil
			}
			return d.String()
		},
	}
}

// choice is one of the known words. It is read as "" after a mistake.
func choice[S ~string](known ...S) valueType[S] {
	var words []string
	for _, word := range known {
		words = append(words, string(word))
	}
	return valueType[S]{schema: *enum(words...), read: func(r *reader, f field) S { return S(r.Choice(f.node, f.label, words)) }}
}

// text is any text that is not empty. The schema says of it what s does.
func text(s schema) valueType[string] {
	s.Type = "string"
	return valueType[string]{
		schema: s,
		read: func(r *reader, f field) string {
			text, _ := r.Text(f.node, f.label)
			return text
		},
		write: func(text string, hide hider) any { return hide(text) },
	}
}

// displayName is a name that is shown to people.
func displayName() valueType[string] {
	return valueType[string]{
		schema: schema{Type: "string", MinLength: new(1), MaxLength: new(spec.MaxNameLength)},
		read:   func(r *reader, f field) string { return r.readName(f.node) },
	}
}

// wordList is a list of words, or one text that read turns into a list.
func wordList(read func(r *reader, n *yaml.Node, what string) []string) valueType[[]string] {
	return valueType[[]string]{
		schema: schema{AnyOf: []*schema{wordSchema(), {Type: "array", Items: wordSchema()}}},
		read: func(r *reader, f field) []string {
			// An empty list is stored as nil, like a key that is left out.
			return append([]string(nil), read(r, f.node, f.label)...)
		},
		write: func(words []string, hide hider) any {
			var hidden []string
			for _, word := range words {
				hidden = append(hidden, hide(word))
			}
			return hidden
		},
	}
}

// command is a program with its arguments.
func command() valueType[[]string] {
	k := wordList((*reader).Command)
	k.schema = schema{Types: []string{"string", "array"}, MinLength: new(1), MinItems: new(1), Items: wordSchema()}
	return k
}

// table is a mapping from names that the user chooses to words. Each entry goes through check.
func table(example string, check func(r *reader, at *yaml.Node, name, value string)) valueType[map[string]string] {
	return valueType[map[string]string]{
		schema: schema{Type: "object", AdditionalProperties: wordSchema()},
		read: func(r *reader, f field) map[string]string {
			nodes := r.Mapping(f.node, yamlread.Section{Name: f.label, Example: example}).Values
			if len(nodes) == 0 {
				return nil
			}
			table := map[string]string{}
			for name, n := range nodes {
				table[name], _ = r.Word(n, "a value in "+f.label)
				check(r, n, name, table[name])
			}
			return table
		},
		write: func(table map[string]string, hide hider) any {
			table = maps.Clone(table)
			for name, value := range table {
				table[name] = hide(value)
			}
			return table
		},
	}
}

// nested is a mapping with the keys of a section. If it is left out, each of them takes its default.
func nested[V any](s *section[V]) valueType[V] {
	return valueType[V]{
		schema: *s.ref(),
		read: func(r *reader, f field) (v V) {
			s.open(r, f.node).readRest(&v)
			return v
		},
		absent: s.defaults,
		write:  func(v V, hide hider) any { return inline(s.write(&v, hide)) },
	}
}

// optional is a value of type k behind a pointer, which stays nil if the key is left out.
func optional[V any](k valueType[V]) valueType[*V] {
	return valueType[*V]{
		schema: k.schema,
		read:   func(r *reader, f field) *V { return new(k.read(r, f)) },
		write: func(v *V, hide hider) any {
			if v == nil {
				return nil
			}
			return k.write(*v, hide)
		},
	}
}

// pathTemplate is a path that may have placeholders, or be one.
func pathTemplate(example string) valueType[string] {
	path := text(schema{MinLength: new(1), Examples: []any{example}})
	path.read = func(r *reader, f field) string {
		word, ok := r.Word(f.node, f.label)
		if ok && strings.TrimSpace(word) == "" {
			r.Fail(f.node, "%s must name a file; write it like %[1]s: %s", f.label, example)
		}
		return word
	}
	return path
}
