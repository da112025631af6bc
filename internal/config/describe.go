package config

import (
	"bytes"
	"cmp"
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Describe writes a stored tournament as a config, with every default spelt out
// and the values of env hidden. Its error is the YAML library's.
func Describe(t *spec.Tournament) ([]byte, error) {
	engines := t.Engines
	if t.Tune != nil {
		engines = []spec.Engine{engines[0]}
		engines[0].Name = strings.TrimSuffix(engines[0].Name, raisedSuffix)
	}
	list, hide := &yaml.Node{Kind: yaml.SequenceNode}, spec.HideEnv(t.Engines...)
	for _, e := range engines {
		entry := engineEntry{Engine: e}
		if step, ok := t.Steps[e.Name]; ok {
			entry.step = &step
		}
		list.Content = append(list.Content, describeEntry(&entry, hide))
	}
	root := tournamentKeys.write(t.AsSubmitted(), hideNothing)
	addKey(root, "engines", list)
	return encode(root)
}

// DescribeEngine is Describe for one of a tournament's engines.
func DescribeEngine(t *spec.Tournament, engine int) ([]byte, error) {
	return encode(describeEntry(&engineEntry{Engine: t.Engines[engine]}, spec.HideEnv(t.Engines...)))
}

func describeEntry(e *engineEntry, hide hider) *yaml.Node {
	mapping := engineKeys.write(e, hide)
	switch {
	case e.Commit != nil && e.Commit.Modified:
		mapping.Content[1].LineComment = "the working tree at " + e.Commit.String()
	case e.Commit == nil && e.Files != "" && e.Entry == "":
		mapping.Content[1].LineComment = "its files travelled with it; name them again"
	}
	return mapping
}

func encode(n *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(n), encoder.Close())
	return text.Bytes(), err
}

// hider takes the values of engines' env out of a text.
type hider func(text string) string

func hideNothing(text string) string { return text }

// write returns a mapping of the section's keys whose values in from are not zero.
func (s *section[T]) write(from *T, hide hider) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, k := range s.ordered(s.writeFirst) {
		if k.value.write == nil {
			continue
		}
		if v := k.value.write(from, hide); v != nil && !reflect.ValueOf(v).IsZero() {
			addKey(mapping, k.name, v)
		}
	}
	return mapping
}

func addKey(mapping *yaml.Node, key string, value any) {
	name := new(yaml.Node)
	name.SetString(key)
	mapping.Content = append(mapping.Content, name, asNode(value))
}

// asNode encodes a value, on one line unless it is a node already. A key's
// write function returns a node to have a zero value written too.
func asNode(value any) *yaml.Node {
	if n, ok := value.(*yaml.Node); ok {
		return n
	}
	n := new(yaml.Node)
	_ = n.Encode(value) // texts and numbers, and lists and maps of them, always encode
	if n.Kind != yaml.ScalarNode {
		n.Style = yaml.FlowStyle
	}
	return n
}

// inline has a mapping written on one line. It returns nil for an empty mapping.
func inline(mapping *yaml.Node) *yaml.Node {
	if len(mapping.Content) == 0 {
		return nil
	}
	mapping.Style = yaml.FlowStyle
	return mapping
}
