package record

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/outflank-reversi/outflank/engine/board"
)

// TranscriptError says where and why a transcript cannot be read.
type TranscriptError struct {
	Offset int // in bytes from the start of the text
	Cause  string
}

func (e *TranscriptError) Error() string { return e.Cause }

// FormatTranscript writes moves as "f5d6c3".
func FormatTranscript(moves []board.Square) string {
	var text strings.Builder
	text.Grow(2 * len(moves))
	for _, move := range moves {
		text.WriteString(move.String())
	}
	return text.String()
}

// ParseTranscript plays a transcript such as "f5d6c3" or "1. F5 D6 2. C3" from
// start. It returns the moves, passes left out, and the position after the
// last of them. A pass may be left out or written as pass, pa, ps or --, but
// only where it is forced. A move may have its player's sign, as in Logistello's
// "+f5-d6". The error is a *TranscriptError.
func ParseTranscript(start board.Position, text string) ([]board.Square, board.Position, error) {
	r, last := replay{position: start}, start
	for at := skipSeparators(text, 0); at < len(text); at = skipSeparators(text, at) {
		played := len(r.moves)
		n, err := r.step(text[at:])
		if err != nil {
			return nil, start, &TranscriptError{at, err.Error()}
		}
		at += n
		if len(r.moves) > played {
			last = r.position
		}
	}
	return r.moves, last, nil
}

// skipSeparators returns the first offset from at that is not in a space, a comma
// or a move number.
func skipSeparators(text string, at int) int {
	for at < len(text) {
		rest := text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r) || r == ',':
			at += size
		case r >= '0' && r <= '9':
			after := strings.TrimLeft(rest, "0123456789")
			if !strings.HasPrefix(after, ".") {
				return at
			}
			at = len(text) - len(after) + 1
		default:
			return at
		}
	}
	return at
}
