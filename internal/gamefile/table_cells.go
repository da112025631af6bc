package gamefile

import (
	"bytes"
	"errors"
)

// encoding/csv has no bound on a record, allocates for each, and after an open
// quote swallows the rest of the file. So rows are split here.

// Limits on a row with line ends in a quoted cell.
const (
	maxRowLines = 100
	maxRowAhead = 1 << 16
	maxRowCells = 1 << 14
)

var (
	errOpenQuote    = errors.New("a quote is not closed")
	errTooManyCells = errors.New("the row has more than the limit of 16,384 cells")
)

// splitter cuts rows into cells, which have no space around them and are valid
// until the next row.
type splitter struct {
	separator byte
	cells     [][]byte
	unquoted  []byte
	joined    []byte
}

// row reads further lines only if they close a quote, so that a stray one
// costs one row.
func (s *splitter) row(line []byte, in *lines) error {
	err := s.split(line)
	if err == nil || !errors.Is(err, errOpenQuote) {
		return err
	}
	s.joined = append(s.joined[:0], line...)
	ahead, _ := in.Peek(maxRowAhead) // the next read meets any error again
	first, count := len(s.joined), 0
	for next := range bytes.Lines(ahead) {
		s.joined = append(s.joined, next...)
		if count++; count == maxRowLines || len(s.joined)-first == maxRowAhead {
			break
		}
		if bytes.IndexByte(next, '"') >= 0 && s.split(s.joined) == nil {
			_, _ = in.Discard(len(s.joined) - first) // it is in the buffer
			in.number += count
			return nil
		}
	}
	return errOpenQuote
}

func (s *splitter) split(row []byte) error {
	s.cells, s.unquoted = s.cells[:0], s.unquoted[:0]
	for {
		row = s.skipBlanks(row)
		cell, quoted := []byte(nil), false
		if len(row) > 0 && row[0] == '"' {
			text, rest, closed := s.unquote(row[1:])
			rest = s.skipBlanks(rest)
			if quoted = closed && (len(rest) == 0 || rest[0] == s.separator); quoted {
				cell, row = text, rest
			} else if !closed || bytes.IndexByte(text, '\n') >= 0 {
				return errOpenQuote
			} // otherwise the quotes are part of the text, as in: "Big" Bob
		}
		n := bytes.IndexByte(row, s.separator)
		if n < 0 {
			n = len(row)
		}
		if !quoted {
			cell = row[:n]
		}
		if s.cells = append(s.cells, bytes.TrimSpace(cell)); n == len(row) {
			return nil
		}
		if len(s.cells) == maxRowCells {
			return errTooManyCells
		}
		row = row[n+1:]
	}
}

func (s *splitter) skipBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' && text[0] != s.separator && text[0] != 0 {
		text = text[1:]
	}
	return text
}

// unquote starts after an opening quote.
func (s *splitter) unquote(text []byte) (cell, rest []byte, closed bool) {
	from := len(s.unquoted)
	for {
		part, after, found := bytes.Cut(text, []byte(`"`))
		if !found {
			return nil, nil, false
		}
		if s.unquoted = append(s.unquoted, part...); len(after) == 0 || after[0] != '"' {
			return s.unquoted[from:], after, true
		}
		s.unquoted, text = append(s.unquoted, '"'), after[1:]
	}
}
