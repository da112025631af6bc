package record

import (
	"fmt"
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
// only where it is forced. The error is a *TranscriptError.
func ParseTranscript(start board.Position, text string) ([]board.Square, board.Position, error) {
	r, last := replay{now: start}, start
	for at := skipFiller(text, 0); at < len(text); at = skipFiller(text, at) {
		played := len(r.moves)
		n, err := r.step(text[at:])
		if err != nil {
			return nil, start, &TranscriptError{at, err.Error()}
		}
		at += n
		if len(r.moves) > played {
			last = r.now
		}
	}
	return r.moves, last, nil
}

func whyIllegal(p board.Position, move board.Square, number int) string {
	if p.Over() {
		return fmt.Sprintf("move %d, %v, comes after the end of the game", number, move)
	}
	if p.Moves() == 0 {
		p = p.Pass()
	}
	return fmt.Sprintf("move %d, %v, is illegal for %v", number, move, p.Turn)
}

func passLength(text string) int {
	for _, word := range [...]string{"pass", "pa", "ps", "--"} {
		if len(text) >= len(word) && strings.EqualFold(text[:len(word)], word) {
			return len(word)
		}
	}
	return 0
}

// skipFiller steps over spaces, commas and move numbers.
func skipFiller(text string, at int) int {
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
