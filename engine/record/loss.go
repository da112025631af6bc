package record

import (
	"slices"
	"strings"
	"unicode"
)

type losses []Loss

func (l *losses) add(field, instead string) { *l = append(*l, Loss{field, instead}) }

func (l *losses) addIf(present bool, field string) {
	if present {
		l.add(field, "")
	}
}

// addNotes records the loss of the moves' notes, for a format that stores only
// squares.
func (l *losses) addNotes(notes []Note) {
	l.addIf(slices.ContainsFunc(notes, func(n Note) bool { return n.Time != 0 }), "times")
	l.addIf(slices.ContainsFunc(notes, func(n Note) bool { return n.HasEval }), "evals")
	l.addIf(slices.ContainsFunc(notes, func(n Note) bool { return n.Depth != 0 }), "depths")
}

// literalQuestionMark is how the text "?" is written, since in GGF and PGN a bare "?"
// means unknown.
const literalQuestionMark = "? "

// formatTagValue makes text fit to be a GGF or PGN tag's value, and records what
// that loses.
func (l *losses) formatTagValue(text string) string {
	if text == "?" {
		return literalQuestionMark
	}
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	l.add("line ends and control characters in text", "they become spaces")
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// parseTagValue trims a GGF or PGN tag's value, and turns "?" (unknown) into "".
func parseTagValue(value string) string {
	if value == literalQuestionMark {
		return "?"
	}
	value = strings.TrimSpace(value)
	if value == "?" {
		return ""
	}
	return value
}
