package yamlread

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Section says what one kind of mapping may hold.
type Section struct {
	// Name is what messages call the mapping.
	Name string
	// Keys lists the keys that it may have, or is nil if the user chooses them.
	Keys []string
	// Example is shown to a user who wrote something other than a mapping.
	Example string
}

// Fields is a mapping that has been read.
type Fields struct {
	Node *yaml.Node
	// OK is false if Node is not a mapping, which has then been reported.
	OK bool
	// Values has the value of each known key, with aliases and merges followed.
	Values map[string]*yaml.Node
	// Misspelt has the known keys that unknown keys resemble.
	Misspelt map[string]bool
}

// Has reports whether the mapping gives key a value.
func (f Fields) Has(key string) bool { return f.Values[key] != nil }

// Lacks reports whether key is absent, and no mistake reported so far explains why.
func (f Fields) Lacks(key string) bool { return f.OK && !f.Has(key) && !f.Misspelt[key] }

// Empty reports whether the user wrote {}.
func (f Fields) Empty() bool { return f.OK && len(f.Node.Content) == 0 }

// Mapping reads n as a mapping of section s, and reports unknown and repeated keys.
func (r *Reader) Mapping(n *yaml.Node, s Section) Fields {
	n = followAlias(n)
	f := Fields{n, n.Kind == yaml.MappingNode, map[string]*yaml.Node{}, map[string]bool{}}
	if !f.OK {
		r.Fail(n, "%s must be a set of keys, not %s; write it like %s", s.Name, Describe(n), s.Example)
		return f
	}
	seen := map[string]*yaml.Node{}
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := followAlias(n.Content[i]), followAlias(n.Content[i+1])
		switch first := seen[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			r.Fail(key, "a key in %s must be a word, not %s; write it like %s", s.Name, Describe(key), s.Example)
		case first != nil:
			r.Fail(key, "repeated key %.70q in %s, first set on line %d; remove one of them", key.Value, s.Name, first.Line)
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = value.Content
		case key.Tag == "!!merge":
			merged = []*yaml.Node{value}
		case s.Keys == nil || slices.Contains(s.Keys, key.Value):
			f.Values[key.Value] = value
		default:
			r.Fail(key, "unknown key %.70q in %s; %s", key.Value, s.Name, r.keyHint(key.Value, s, n))
			if best, ok := Closest(key.Value, s.Keys); ok {
				f.Misspelt[best] = true
			}
		}
		if seen[key.Value] == nil {
			seen[key.Value] = key
		}
	}
	for _, source := range merged {
		for key, value := range r.Mapping(source, s).Values {
			if !f.Has(key) {
				f.Values[key] = value
			}
		}
	}
	return f
}

// keyHint says what to do about a key that section s, written as a mapping, does not have.
func (r *Reader) keyHint(key string, s Section, mapping *yaml.Node) string {
	if before, after, ok := strings.Cut(key, ":"); ok && slices.Contains(s.Keys, before) {
		return fmt.Sprintf("put a space after the colon: %s: %.70s", before, after)
	}
	// Of several sections that have the key, one that is written beside it is most likely meant.
	home := ""
	for _, other := range r.Sections {
		if slices.Contains(other.Keys, key) && (home == "" || hasKey(mapping, other.Name) && !hasKey(mapping, home)) {
			home = other.Name
		}
	}
	if home != "" {
		return "it belongs in " + home
	}
	return Suggest(key, s.Keys)
}

func hasKey(mapping *yaml.Node, key string) bool {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return true
		}
	}
	return false
}
