package yamlread

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Problem is a mistake or a warning, with its place.
type Problem struct {
	File         string
	Line, Column int // 0 if unknown
	Message      string
}

func (p Problem) String() string {
	place := p.File
	if p.Line > 0 {
		place += fmt.Sprint(":", p.Line)
	}
	if p.Column > 0 {
		place += fmt.Sprint(":", p.Column)
	}
	return place + ": " + p.Message
}

// Problems is a config's mistakes or its warnings. As an error it has one on each line.
type Problems []Problem

const maxShown = 100

func (ps Problems) Error() string {
	var lines []string
	for _, p := range ps[:min(len(ps), maxShown)] {
		lines = append(lines, p.String())
	}
	if len(ps) > maxShown {
		lines = append(lines, fmt.Sprintf("and %d more mistakes", len(ps)-maxShown))
	}
	return strings.Join(lines, "\n")
}

// Warn writes each problem to w as a warning.
func (ps Problems) Warn(w io.Writer) {
	for _, p := range ps {
		p.Message = "warning: " + p.Message
		fmt.Fprintln(w, report.Printable(p.String()))
	}
}

// sorted puts the problems in file first, by line. An aliased node is read
// once for each use, so repeats are dropped.
func (ps Problems) sorted(file string) Problems {
	elsewhere := func(p Problem) string { return strings.TrimPrefix(p.File, file) }
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(elsewhere(a), elsewhere(b)), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(ps)
}
