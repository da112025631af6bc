// Package manual finds the examples in README.md and docs, for the tests that keep them true.
package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// Example is a fenced block of a page.
type Example struct {
	// Place is the page and the line of the opening fence, such as formats.md:71.
	Place string
	Text  string
	// NotRun is the reason in a comment <!-- not run: REASON --> on the line above the block, or "".
	NotRun string
}

var (
	fence  = regexp.MustCompile("^( *)```(\\w*)")
	notRun = regexp.MustCompile(`<!-- not run: (.+) -->`)
)

// Examples returns the blocks that are in one of the languages.
func Examples(t testing.TB, languages ...string) (examples []Example) {
	t.Helper()
	pages, err := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	check.NoError(t, err)
	for _, page := range append(pages, filepath.Join(testenv.Root(t), "README.md")) {
		text, err := os.ReadFile(page)
		check.NoError(t, err)
		lines := strings.Split("\n"+string(text), "\n") // so that an index is a line's number
		for at := 1; at < len(lines); at++ {
			opening := fence.FindStringSubmatch(lines[at])
			if opening == nil {
				continue
			}
			e := Example{Place: fmt.Sprintf("%s:%d", filepath.Base(page), at)}
			if reason := notRun.FindStringSubmatch(lines[at-1]); reason != nil {
				e.NotRun = reason[1]
			}
			for at++; at < len(lines) && !fence.MatchString(lines[at]); at++ {
				e.Text += strings.TrimPrefix(lines[at], opening[1]) + "\n"
			}
			if slices.Contains(languages, opening[2]) {
				examples = append(examples, e)
			}
		}
	}
	if len(examples) == 0 {
		t.Fatalf("the manual has no examples in %v", languages)
	}
	return examples
}
