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

// addNotes is for a format that has only squares.
func (l *losses) addNotes(notes []Note) {
	l.addIf(slices.ContainsFunc(notes, func(n Note) bool { return n.Time != 0 }), "times")
	l.addIf(slices.ContainsFunc(notes, func(n Note) bool { return n.HasEval }), "evals")
	l.addIf(slices.ContainsFunc(notes, func(n Note) bool { return n.Depth != 0 }), "depths")
}

// tagValue fits text into a tag of GGF or PGN, where "?" means unknown.
func (l *losses) tagValue(text string) string {
	if text == "?" {
		l.add(`the name "?"`, "it reads back as unknown")
	}
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	l.add("line ends and control characters in text", "they become spaces")
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// known is the reverse of tagValue.
func known(value string) string {
	value = strings.TrimSpace(value)
	if value == "?" {
		return ""
	}
	return value
}
