package config

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/program"
)

// maxPathWords is how many of a command's first words are searched for a path that was split.
const maxPathWords = 16

// windowsPath matches a word that starts with a drive, a share or a dot, or has a backslash between two names.
var windowsPath = regexp.MustCompile(`(^|=)([A-Za-z]:|\\|\.\.?)\\|^[\pL\d_.-]+(\\[\pL\d_][\pL\d_.-]+)+$`)

// checkSplitPaths looks for a path that was broken by splitting the text at n into words, at a space or by the
// loss of its backslashes. That is a mistake if the path names a file, since another file might be run in its place.
func (r *reader) checkSplitPaths(key string, n *yaml.Node, words []string, engineDir string) {
	if n == nil || n.Kind != yaml.ScalarNode || words == nil {
		return
	}
	written := wordsAsWritten(n.Value)
	for from := range min(len(written), maxPathWords) {
		if from > 0 && strings.HasSuffix(written[from-1], `\`) {
			continue // an escaped space joins this word to the one before
		}
		for to := min(len(written), maxPathWords); to > from; to-- {
			path := strings.Join(written[from:to], " ")
			if slices.Contains(words, path) || !strings.Contains(n.Value, path) || strings.HasSuffix(path, `\`) {
				continue // quotes or an escaped space have kept the path whole, or the words apart
			}
			if file, ok := r.findFile(engineDir, path); ok {
				if from == 0 && !strings.ContainsAny(file, `/\`) {
					file = "./" + file // a bare name would be looked up in PATH
				}
				r.Fail(n, "%s is a file, but %s is split as a shell would, into %s; write it as a list, %[2]s: %[4]s",
					path, key, asList(words), asList(slices.Concat(written[:from], []string{file}, written[to:])))
				return
			}
		}
	}
	// The path may be one that only a worker has.
	if slices.ContainsFunc(written, func(word string) bool { return windowsPath.MatchString(word) && !slices.Contains(words, word) }) {
		r.Warn(n, "%s is split as a shell would, which drops its backslashes; to keep them write it as a list, %[1]s: %s", key, asList(written))
	}
}

// wordsAsWritten splits a command at its unquoted spaces, and keeps its backslashes.
func wordsAsWritten(command string) []string {
	const backslash = "\x00" // no command has this character
	words, err := shellwords.Parse(strings.ReplaceAll(command, `\`, backslash))
	if err != nil {
		return nil // a quote is escaped, so the author knows how the text is split
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, backslash, `\`)
	}
	return words
}

// findFile returns the spelling of a path by which this machine finds it, from the engine's directory or the config's.
func (r *reader) findFile(engineDir, path string) (string, bool) {
	if r.source == pastedText {
		return "", false
	}
	home := r.config.Spec.Dir
	for _, spelling := range []string{path, strings.ReplaceAll(path, `\`, "/")} {
		for _, dir := range []string{program.Resolve(home, program.ExpandHome(engineDir)), home} {
			full := program.Resolve(dir, program.ExpandHome(spelling))
			if info, err := os.Stat(full); err == nil && !info.IsDir() {
				return spelling, true
			} else if _, err := exec.LookPath(full); err == nil { // Windows adds .exe
				return spelling, true
			}
		}
	}
	return "", false
}

// asList writes words as a YAML list on one line.
func asList(words []string) string {
	text, _ := encode(asNode(words)) // a list of texts always encodes
	return strings.TrimSpace(string(text))
}
