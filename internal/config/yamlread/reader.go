// Package yamlread turns the nodes of a config's YAML into values, and collects
// each mistake and warning with its line and column.
// Which keys there are, and what they mean, is for package config to say.
//
// It reads scalars by their text, since YAML's own typing makes "no" a boolean
// and 010 eight.
package yamlread

import (
	"fmt"

	"gopkg.in/yaml.v3"
)

// Reader reads one file. After a mistake its methods return a harmless value,
// so that reading goes on and the user sees every mistake at once. Their "what"
// parameter names the value in messages.
type Reader struct {
	// File is the file's name in messages.
	File string
	// Sections is searched for an unknown key, to say where the key belongs.
	Sections []Section

	mistakes, warnings Problems
	// origins has the source, such as a --set argument, of each node that is not from File.
	origins map[*yaml.Node]string
}

func (r *Reader) problem(n *yaml.Node, format string, args ...any) Problem {
	if origin, ok := r.origins[n]; ok {
		return Problem{File: origin, Message: fmt.Sprintf(format, args...)}
	}
	return Problem{r.File, n.Line, n.Column, fmt.Sprintf(format, args...)}
}

// Fail records a mistake at node n.
func (r *Reader) Fail(n *yaml.Node, format string, args ...any) {
	r.AddMistake(r.problem(n, format, args...))
}

// Warn records a warning at node n.
func (r *Reader) Warn(n *yaml.Node, format string, args ...any) {
	r.AddWarning(r.problem(n, format, args...))
}

// AddMistake records a mistake that is not at a node, such as one in another file.
func (r *Reader) AddMistake(p Problem) { r.mistakes = append(r.mistakes, p) }

// AddWarning records a warning that is not at a node.
func (r *Reader) AddWarning(p Problem) { r.warnings = append(r.warnings, p) }

// Mistakes counts the mistakes so far. Callers compare two counts to skip a
// check whose input has already been reported as wrong.
func (r *Reader) Mistakes() int { return len(r.mistakes) }

// Result returns the mistakes as a Problems error if there are any, and otherwise the warnings.
func (r *Reader) Result() (warnings Problems, err error) {
	if len(r.mistakes) > 0 {
		return nil, r.mistakes.sorted(r.File)
	}
	return r.warnings.sorted(r.File), nil
}

// SetOrigin makes problems at n, or beneath it, name origin in place of a line of the file.
func (r *Reader) SetOrigin(n *yaml.Node, origin string) *yaml.Node {
	if r.origins == nil {
		r.origins = map[*yaml.Node]string{}
	}
	r.origins[n] = origin
	for _, child := range n.Content {
		r.SetOrigin(child, origin)
	}
	return n
}

// WithText returns a copy of n that has other text, and whose problems are reported at n's place.
func (r *Reader) WithText(n *yaml.Node, text string) *yaml.Node {
	other := new(*n)
	other.Value = text
	if origin, ok := r.origins[n]; ok {
		r.origins[other] = origin
	}
	return other
}

func followAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// Describe names what a user wrote, for a message.
func Describe(n *yaml.Node) string {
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
