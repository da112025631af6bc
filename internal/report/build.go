package report

import (
	"fmt"
	"strings"
)

// BuildFailure says that an engine did not build on a worker. Any further lines of the cause are indented, so that
// nothing a compiler prints can pass for another engine's failure.
func BuildFailure(engine, worker, cause string) string {
	return buildFailureStart(engine) + worker + ": " + Indented(cause)
}

func buildFailureStart(engine string) string {
	return fmt.Sprintf("engine %q did not build on worker ", engine)
}

// DidNotBuild reports whether the run failed because no worker could build the named engine from its source.
func (p Progress) DidNotBuild(engine string) bool {
	return p.State == Failed && strings.Contains("\n"+p.Reason, "\n"+buildFailureStart(engine))
}

// Indented indents every line of a text but the first.
func Indented(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") }

// FirstLine returns the line that sums up a reason. The others, if any, are what a program printed.
func FirstLine(reason string) string {
	line, _, _ := strings.Cut(reason, "\n")
	return line
}

// PrintableLines is Printable for a text that may have several lines.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = PrintableLine(line)
	}
	return strings.Join(lines, "\n")
}
