package yamlread

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Bounds on a document.
const (
	maxDepth   = 32
	maxAliases = 10_000
	maxValues  = 200_000 // with every alias expanded
)

// The YAML library refuses "%YAML 1.2", although Reader reads scalars as version 1.2 does.
var versionDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)

// Document parses the one YAML document in text. It returns nil after a mistake.
func (r *Reader) Document(text string) *yaml.Node {
	text = versionDirective.ReplaceAllString(text, "%YAML 1.1")
	documents, err := parseYAML(text)
	switch {
	case err != nil:
		r.AddMistake(syntaxProblem(r.File, text, err))
	case len(documents) == 0:
		r.AddMistake(Problem{r.File, 1, 0, `the config is empty; it needs a list of engines, and "outflank init" writes an example`})
	case len(documents) > 1:
		r.Fail(documents[1], `a second YAML document starts here; keep one tournament in a file, or remove the "---" above`)
	case r.withinBounds(documents[0]):
		return documents[0]
	}
	return nil
}

// parseYAML returns the documents that are not empty, and stops at the second.
func parseYAML(text string) (documents []*yaml.Node, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isNull(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
	return documents, nil
}

var yamlPrefix = regexp.MustCompile(`^yaml: (line (\d+): )?`)

// syntaxProblem turns an error of the YAML library into a Problem. The library
// may name the line where a block began, or no line, so this searches for the
// first line at which the text so far fails in the same way.
func syntaxProblem(file, text string, err error) Problem {
	cause := yamlPrefix.ReplaceAllString(err.Error(), "")
	if strings.Contains(cause, "max depth") {
		cause = fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth)
	}
	lines := strings.SplitAfter(text, "\n")
	low, high := 0, len(lines)
	if m := yamlPrefix.FindStringSubmatch(err.Error()); m != nil && m[2] != "" {
		named, _ := strconv.Atoi(m[2])
		low = min(named, high) - 1
	}
	for tries := 0; high-low > 1 && tries < 20; tries++ {
		middle := (low + high) / 2
		if _, again := parseYAML(strings.Join(lines[:middle], "")); again != nil && again.Error() == err.Error() {
			high = middle
		} else {
			low = middle
		}
	}
	line, hint := lines[high-1], "check the indentation, and put quotes round text that holds : # [ { or ,"
	switch indent := line[:len(line)-len(strings.TrimLeft(line, " \t-"))]; {
	case strings.Contains(indent, "\t"):
		hint = "indent with spaces, not tabs"
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hexdecimal"):
		hint = "put a path with backslashes in 'single quotes'"
	case strings.Contains(cause, "anchor"):
		hint = "define it with & before using it with *, or put the text in quotes"
	case strings.Contains(cause, "end of stream"), strings.Contains(cause, "expected ','"):
		hint = "close the quote or bracket"
	}
	return Problem{file, high, 0, fmt.Sprintf("not valid YAML: %s; %s", cause, hint)}
}

// withinBounds walks the document as if its aliases were written out, and so
// stops alias bombs and cycles before anything else meets them.
func (r *Reader) withinBounds(root *yaml.Node) bool {
	values, aliases := 0, map[*yaml.Node]bool{}
	// via is the outermost alias that led to n, which is where a mistake is reported.
	var walk func(n, via *yaml.Node, depth int) bool
	walk = func(n, via *yaml.Node, depth int) bool {
		if n.Kind == yaml.AliasNode {
			aliases[n] = true
			if via == nil {
				via = n
			}
			n = n.Alias
		}
		at := via
		if at == nil {
			at = n
		}
		// Long text costs as much as many values each time that it is used.
		values += 1 + len(n.Value)/64
		switch {
		case depth > maxDepth:
			r.Fail(at, "nested deeper than the limit of %d levels; flatten it, and check that no alias refers to itself", maxDepth)
		case len(aliases) > maxAliases:
			r.Fail(at, "more than the limit of %d aliases; write some out", maxAliases)
		case values > maxValues:
			r.Fail(at, "more than the limit of %d values once aliases are expanded; use fewer", maxValues)
		default:
			for _, child := range n.Content {
				if !walk(child, via, depth+1) {
					return false
				}
			}
			return true
		}
		return false
	}
	return walk(root, nil, 1)
}
