package yamlread

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Override applies one --set KEY=VALUE, and returns the new root. A dotted key
// reaches into mappings, and into the list of engines by name or by place from 0.
func (r *Reader) Override(root *yaml.Node, argument string) *yaml.Node {
	origin := "--set " + argument
	refuse := func(message string) *yaml.Node {
		r.AddMistake(Problem{File: origin, Message: message})
		return root
	}
	path, text, ok := strings.Cut(argument, "=")
	if !ok || path == "" {
		return refuse("this is not KEY=VALUE; write it like games=200 or limit.depth=6")
	}
	value := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	documents, err := parseYAML(text)
	if err != nil {
		return refuse("the value is not valid YAML; put it in quotes")
	}
	if len(documents) > 0 {
		value = documents[0]
	}
	r.SetOrigin(value, origin)
	if !r.withinBounds(value) {
		return root
	}
	changed, missing := r.replace(root, strings.Split(path, "."), value, origin)
	if changed == nil {
		return refuse("the list has no entry " + strconv.Quote(missing) + "; use an engine's name, or its place counted from 0")
	}
	return changed
}

// replace returns n with value at path. It copies the nodes along the path, so
// that other uses of an alias keep their value. On failure it returns nil and
// the step of the path that led nowhere.
func (r *Reader) replace(n *yaml.Node, path []string, value *yaml.Node, origin string) (*yaml.Node, string) {
	if len(path) == 0 {
		return value, ""
	}
	n = followAlias(n)
	changed, at := new(*n), -1
	changed.Content = slices.Clone(n.Content)
	if from, ok := r.origins[n]; ok {
		r.origins[changed] = from
	}
	switch n.Kind {
	case yaml.SequenceNode:
		at = entryIndex(n, path[0])
		if at < 0 {
			return nil, path[0]
		}
	case yaml.MappingNode:
		at = valueIndex(n, path[0])
	default:
		changed = r.SetOrigin(&yaml.Node{Kind: yaml.MappingNode}, origin)
	}
	if at < 0 {
		key := r.SetOrigin(&yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, origin)
		changed.Content = append(changed.Content, key, &yaml.Node{Kind: yaml.ScalarNode})
		at = len(changed.Content) - 1
	}
	child, missing := r.replace(changed.Content[at], path[1:], value, origin)
	if child == nil {
		return nil, missing
	}
	changed.Content[at] = child
	return changed, ""
}

// valueIndex returns the index of key's value in mapping.Content, or -1.
func valueIndex(mapping *yaml.Node, key string) int {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i + 1
		}
	}
	return -1
}

// entryIndex finds an engine by its name, its built-in or its place. It is negative if there is none.
func entryIndex(list *yaml.Node, step string) int {
	for _, key := range []string{"name", "builtin"} {
		for i, entry := range list.Content {
			entry = followAlias(entry)
			if at := valueIndex(entry, key); at >= 0 && followAlias(entry.Content[at]).Value == step {
				return i
			}
		}
	}
	if i, err := strconv.Atoi(step); err == nil && i < len(list.Content) {
		return i
	}
	return -1
}
