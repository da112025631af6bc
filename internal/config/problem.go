package config

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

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

// Problems is every mistake in a config, one a line.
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

// Warn writes them as warnings.
func (ps Problems) Warn(w io.Writer) {
	for _, p := range ps {
		p.Message = "warning: " + p.Message
		fmt.Fprintln(w, report.Printable(p.String()))
	}
}

// tidy puts the config's own problems first, by line. An aliased node is read
// once for each use, so repeats are dropped.
func (ps Problems) tidy(file string) Problems {
	elsewhere := func(p Problem) string { return strings.TrimPrefix(p.File, file) }
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(elsewhere(a), elsewhere(b)), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(ps)
}

// fold makes Round_Robin, "round robin" and round-robin one word.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(norm.NFKC.String(word)))
}

// closest finds what word was probably meant to be.
func closest(word string, known []string) (string, bool) {
	word = fold(word)
	best, least := "", 1+max(1, min(3, len(word)/2))
	if len(word) > 100 {
		return "", false
	}
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(word, fold(candidate))
		if len(word) > 2 && strings.Contains(fold(candidate), word) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}

func suggest(word string, known []string) string {
	if best, ok := closest(word, known); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	if len(known) == 1 {
		return "use " + known[0]
	}
	return "use " + strings.Join(known[:len(known)-1], ", ") + " or " + known[len(known)-1]
}
