package yamlread

import (
	"strings"

	"github.com/mattn/go-shellwords"
	"gopkg.in/yaml.v3"
)

// Word reads one word of a command, exactly as written. It also takes a bare
// placeholder such as {depth}, which YAML parses as a mapping.
func (r *Reader) Word(n *yaml.Node, what string) (string, bool) {
	n = followAlias(n)
	if n.Kind == yaml.MappingNode && len(n.Content) == 2 && isNull(n.Content[1]) && n.Style&yaml.FlowStyle != 0 {
		return "{" + n.Content[0].Value + "}", true
	}
	if n.Kind != yaml.ScalarNode || strings.Contains(n.Value, "\x00") {
		r.Fail(n, "%s must be text, not %s; put it in quotes", what, Describe(n))
		return "", false
	}
	return n.Value, true
}

// Words reads a list of words, or a single word. It returns nil after a mistake.
func (r *Reader) Words(n *yaml.Node, what string) []string {
	nodes := n.Content
	if n.Kind != yaml.SequenceNode {
		nodes = []*yaml.Node{n}
	}
	words := []string{}
	for _, node := range nodes {
		word, ok := r.Word(node, "each part of "+what)
		if !ok {
			return nil
		}
		words = append(words, word)
	}
	return words
}

// Arguments reads a list of words, or splits one string as a shell would. It returns nil after a mistake.
func (r *Reader) Arguments(n *yaml.Node, what string) []string {
	words := r.Words(n, what)
	if words == nil || n.Kind == yaml.SequenceNode {
		return words
	}
	parser := shellwords.NewParser()
	words, err := parser.Parse(words[0])
	if err != nil {
		r.Fail(n, "%s has an unclosed quote or a bare bracket; correct it, or write a list such as [./engine, --level, 2]", what)
		return nil
	}
	if parser.Position >= 0 {
		r.Fail(n, "no shell is run, so | ; & < and > do nothing here; put them in quotes, or move the command into a script")
		return nil
	}
	return append([]string{}, words...)
}

// Command is Arguments for words that must start with a program.
func (r *Reader) Command(n *yaml.Node, what string) []string {
	words := r.Arguments(n, what)
	if words != nil && (len(words) == 0 || words[0] == "") {
		r.Fail(n, "%s must name a program; write it like [./engine, --level, 2]", what)
		return nil
	}
	return words
}
