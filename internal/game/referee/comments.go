package referee

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// MaxNote is how many bytes of a move's note are kept.
const MaxNote = 200

// ClipNote cuts a note to MaxNote bytes of valid UTF-8.
func ClipNote(note string) string { return strings.ToValidUTF8(note[:min(len(note), MaxNote)], "") }

// Comments is the notes that players gave with their moves. It is one string, so that a Game stays small and
// comparable. For each note in order it has a byte with the index of the move, a byte with the length, and the text.
// That form is stored.
type Comments string

// With adds a note on a move that comes after those already noted. It clips the note.
func (c Comments) With(ply int, text string) Comments {
	text = ClipNote(text)
	if text == "" {
		return c
	}
	return c + Comments([]byte{byte(ply), byte(len(text))}) + Comments(text)
}

// all yields each note after the index of its move.
func (c Comments) all() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for len(c) >= 2 && len(c) >= 2+int(c[1]) {
			end := 2 + int(c[1])
			if !yield(int(c[0]), string(c[2:end])) {
				return
			}
			c = c[end:]
		}
	}
}

// ByMove returns the note on each of a game's moves, or nil if there is none at all. c must be Valid for that many.
func (c Comments) ByMove(plies int) []string {
	if c == "" {
		return nil
	}
	notes := make([]string, plies)
	for ply, text := range c.all() {
		notes[ply] = text
	}
	return notes
}

// Valid reports whether With could have made c from notes on the moves with indexes from first up to, but not
// including, end.
func (c Comments) Valid(first, end int) bool {
	size := 0
	for ply, text := range c.all() {
		if ply < first || ply >= end || text == "" || len(text) > MaxNote || !utf8.ValidString(text) {
			return false
		}
		first, size = ply+1, size+2+len(text)
	}
	return size == len(c)
}
