package config

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// reader turns YAML nodes into values and collects what is wrong with them.
// It reads scalars by their text, since YAML's own typing makes "no" a
// boolean and 010 eight. After a mistake it returns a harmless value.
type reader struct {
	file               string
	mistakes, warnings Problems
	// origins has the --set argument of each node that came from one.
	origins map[*yaml.Node]string
	// places has the node that says what each engine is.
	places []*yaml.Node
	// roster is for a worker's engines, and solo for one from a command line.
	roster, solo bool
	// adding is for engines that join a tournament.
	adding bool
	// pasted is for text that came without the files around it.
	pasted bool
}

func (r *reader) problem(n *yaml.Node, format string, args ...any) Problem {
	if origin, ok := r.origins[n]; ok {
		return Problem{File: origin, Message: fmt.Sprintf(format, args...)}
	}
	return Problem{r.file, n.Line, n.Column, fmt.Sprintf(format, args...)}
}

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, r.problem(n, format, args...))
}

func (r *reader) warn(n *yaml.Node, format string, args ...any) {
	r.warnings = append(r.warnings, r.problem(n, format, args...))
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// describe names what a user wrote, for a message.
func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a set of keys"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case n.Value == "":
		return "empty"
	}
	return fmt.Sprintf("%.70q", n.Value)
}

// section is a kind of mapping.
type section struct {
	name    string
	keys    []string // nil if any will do
	example string
}

// fields is a mapping's values by key.
type fields struct {
	values map[string]*yaml.Node
	// meant has the keys that unknown ones resemble, which are then not also
	// reported as missing.
	meant map[string]bool
}

func (r *reader) mapping(n *yaml.Node, s section) (fields, bool) {
	f := fields{map[string]*yaml.Node{}, map[string]bool{}}
	if n = resolve(n); n.Kind != yaml.MappingNode {
		r.fail(n, "%s must be a set of keys, not %s; write it like %s", s.name, describe(n), s.example)
		return f, false
	}
	seen := map[string]*yaml.Node{}
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := resolve(n.Content[i]), resolve(n.Content[i+1])
		switch first := seen[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			r.fail(key, "a key in %s must be a word, not %s; write it like %s", s.name, describe(key), s.example)
		case first != nil:
			r.fail(key, "repeated key %.70q in %s, first set on line %d; remove one of them", key.Value, s.name, first.Line)
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = value.Content
		case key.Tag == "!!merge":
			merged = []*yaml.Node{value}
		case s.keys == nil || slices.Contains(s.keys, key.Value):
			f.values[key.Value] = value
		default:
			r.fail(key, "unknown key %.70q in %s; %s", key.Value, s.name, keyHint(key.Value, s))
			if best, ok := closest(key.Value, s.keys); ok {
				f.meant[best] = true
			}
		}
		if seen[key.Value] == nil {
			seen[key.Value] = key
		}
	}
	for _, source := range merged {
		inherited, _ := r.mapping(source, s)
		for key, value := range inherited.values {
			if f.values[key] == nil {
				f.values[key] = value
			}
		}
	}
	return f, true
}

func keyHint(key string, s section) string {
	if before, after, ok := strings.Cut(key, ":"); ok && slices.Contains(s.keys, before) {
		return fmt.Sprintf("put a space after the colon: %s: %.70s", before, after)
	}
	for _, other := range sections {
		if slices.Contains(other.keys, key) {
			return "it belongs in " + other.name
		}
	}
	return suggest(key, s.keys)
}

func (r *reader) text(n *yaml.Node, what string) (string, bool) {
	text := strings.TrimSpace(n.Value)
	if n.Kind != yaml.ScalarNode || text == "" {
		r.fail(n, "%s must be text, not %s; give it a value, in quotes if it holds punctuation", what, describe(n))
		return "", false
	}
	return text, true
}

// name reads text that is shown to people.
func (r *reader) name(n *yaml.Node) string {
	name, _ := r.text(n, "name")
	name = norm.NFC.String(name)
	if length := utf8.RuneCountInString(name); length > spec.MaxNameLength {
		r.fail(n, "the name has %d characters; shorten it to %d", length, spec.MaxNameLength)
	} else if at := strings.IndexFunc(name, unprintable); at >= 0 {
		bad, _ := utf8.DecodeRuneInString(name[at:])
		r.fail(n, "the name holds the unprintable character %U; remove it", bad)
	}
	return name
}

// unprintable lets joiners through: emoji and several scripts need them.
func unprintable(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }

func (r *reader) choice(n *yaml.Node, what string, known []string) string {
	word, ok := r.text(n, what)
	for _, candidate := range known {
		if fold(word) == fold(candidate) {
			return candidate
		}
	}
	if ok {
		r.fail(n, "unknown %s %.70q; %s", what, word, suggest(word, known))
	}
	return ""
}

var (
	decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// One thousand in some countries, and one in others.
	dottedThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	grouped         = regexp.MustCompile(`^[1-9]\d{0,2}([, ']\d{3})+$`)
	nonDigit        = regexp.MustCompile(`\D`)
)

func (r *reader) whole(n *yaml.Node, what string, low, high int64) int64 {
	text := strings.ReplaceAll(strings.TrimSpace(norm.NFKC.String(n.Value)), "_", "")
	if grouped.MatchString(text) {
		text = nonDigit.ReplaceAllString(text, "")
	}
	value, err := strconv.ParseInt(text, 10, 64)
	inRange := err == nil
	if err != nil {
		float, _ := strconv.ParseFloat(text, 64)
		if !decimal.MatchString(text) || dottedThousands.MatchString(text) || float != math.Trunc(float) {
			r.fail(n, "%s must be a whole number, not %s; write digits only, from %d to %d", what, describe(n), low, high)
			return low
		}
		value, inRange = int64(float), math.Abs(float) < 1<<53
	}
	if !inRange || value < low || value > high {
		r.fail(n, "%s is %.70s, which is out of range; use a number from %d to %d", what, n.Value, low, high)
		return low
	}
	return value
}

func (r *reader) number(n *yaml.Node, what string) float64 {
	n = resolve(n)
	text := strings.ReplaceAll(strings.TrimSpace(norm.NFKC.String(n.Value)), "−", "-")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimal.MatchString(text) {
		r.fail(n, "%s must be a number, not %s; write it like 5 or 0.05", what, describe(n))
		return 0
	}
	return value + 0
}

const maxDuration = 24 * time.Hour

var unitWords = strings.NewReplacer(" ", "", "milliseconds", "ms", "msec", "ms", "seconds", "s", "second", "s",
	"secs", "s", "sec", "s", "minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h")

func (r *reader) duration(n *yaml.Node, what string) time.Duration {
	text := unitWords.Replace(strings.ToLower(norm.NFKC.String(n.Value)))
	value, err := time.ParseDuration(text)
	switch {
	case err != nil && decimal.MatchString(text):
		r.fail(n, "%s needs a unit; write %.70sms or %.70ss", what, text, text)
	case err != nil:
		r.fail(n, "%s must be a time, not %s; write it like 50ms, 1.5s or 2m", what, describe(n))
	case value < time.Millisecond || value > maxDuration:
		r.fail(n, "%s is %.70s, which is out of range; use a time from 1ms to 24h", what, n.Value)
	default:
		return value
	}
	return 0
}
