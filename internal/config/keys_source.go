package config

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// sourceKinds are the kinds of engine that can come from source. A worker's own engines are built by its operator.
var sourceKinds = []string{commandKind, pythonKind}

const benchExample = `{command: ./engine bench, output: "1234567 nodes"}`

var (
	gitKey = key[engineEntry]{
		name: "git", doc: "A branch, tag or commit of the repository at dir, whose files travel to workers.", only: sourceKinds, needsFiles: true,
		value: store(text(schema{MinLength: new(1), Examples: []any{"main", "v1.2", "HEAD~1"}}), func(e *engineEntry) *string { return &e.ref }).
			writtenAs(writeCommit),
	}
	buildKey = key[engineEntry]{
		name: "build", doc: "Run once on each worker, in the commit's files or else the working tree's. A text goes through sh.", only: sourceKinds, needsFiles: true,
		value: store(shellCommand(), func(e *engineEntry) *[]string { return &e.BuildCommand }),
	}
	benchKey = key[engineEntry]{
		name: "bench", only: programs,
		value: store(optional(nested(benchKeys)), func(e *engineEntry) **spec.Bench { return &e.Bench }),
	}
)

var benchKeys = &section[spec.Bench]{
	id: "bench", name: "bench", example: benchExample,
	keys: []key[spec.Bench]{
		{
			name: "command", label: "bench.command", doc: "Run on each worker, after the build. A text goes through sh.",
			required: "bench needs a command; write it like " + benchExample,
			value:    store(shellCommand(), func(b *spec.Bench) *[]string { return &b.Command }),
		},
		{
			name: "output", label: "bench.output", doc: "A text that the command must print.",
			required: "bench needs the output that every build must give; write it like " + benchExample,
			value:    store(benchOutput(), func(b *spec.Bench) *string { return &b.Output }),
		},
	},
	rules: schema{Description: "Keeps out a worker whose build computes something else."},
}

// benchOutput is a text, or a number such as a count of nodes.
func benchOutput() valueType[string] {
	k := text(schema{})
	k.schema = schema{Types: []string{"string", "number"}}
	return k
}

// shellCommand is a text for the shell, or a list that is run as it is.
func shellCommand() valueType[[]string] {
	k := command()
	list, writeList := k.read, k.write
	k.read = func(r *reader, f field) []string {
		if f.node.Kind == yaml.SequenceNode {
			return list(r, f)
		}
		script, ok := r.Word(f.node, f.label)
		if script = strings.TrimSpace(script); ok && script == "" {
			r.Fail(f.node, "%s is empty; write a command, such as make", f.label)
		}
		return spec.ShellCommand(script)
	}
	k.write = func(words []string, hide hider) any {
		if script, ok := spec.ShellScript(words); ok {
			return hide(script)
		}
		return writeList(words, hide)
	}
	return k
}

// writeCommit names the commit by its hash, since its ref may have moved. It leaves out a working tree with changes.
func writeCommit(e *engineEntry, _ hider) any {
	if e.Commit == nil || e.Commit.Modified {
		return nil
	}
	n := asNode(e.Commit.Hash)
	n.LineComment = e.Commit.Subject
	if e.Commit.Ref != "" && !strings.HasPrefix(e.Commit.Hash, e.Commit.Ref) {
		n.LineComment = e.Commit.Ref + ": " + n.LineComment
	}
	if n.LineComment != "" {
		n.LineComment = "# " + n.LineComment
	}
	return n
}
