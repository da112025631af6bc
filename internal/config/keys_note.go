package config

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

var noteKey = key[spec.Tournament]{
	name: "note", doc: "Why it is played. Changing it starts no new run.",
	value: store(valueType[string]{schema: schema{Type: "string", MaxLength: new(spec.MaxNoteLength)}, read: readNote},
		func(t *spec.Tournament) *string { return &t.Note }),
}

// readNote makes one line of the note, since tables and chat messages show it.
func readNote(r *reader, f field) string {
	note, _ := r.Word(f.node, f.label)
	note = strings.Join(strings.Fields(norm.NFC.String(note)), " ")
	if length := utf8.RuneCountInString(note); length > spec.MaxNoteLength {
		r.Fail(f.node, "the note has %d characters; shorten it to %d", length, spec.MaxNoteLength)
	} else if at := strings.IndexFunc(note, unprintable); at >= 0 {
		bad, _ := utf8.DecodeRuneInString(note[at:])
		r.Fail(f.node, "the note holds the unprintable character %U; remove it", bad)
	}
	return note
}

// quoteNote keeps --set note=TEXT from being read as YAML, since a commit's subject often has a colon or a #.
func quoteNote(argument string) string {
	note, ok := strings.CutPrefix(argument, "note=")
	if quoted := len(note) > 1 && strings.ContainsAny(note[:1], `"'`) && strings.HasSuffix(note, note[:1]); !ok || quoted {
		return argument
	}
	return "note=" + strconv.Quote(note)
}
