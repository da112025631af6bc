package gamefile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
)

const (
	// A quoted cell with line ends in it must close within these limits.
	maxRowLines = 100
	maxRowAhead = 1 << 16 // bytes after the row's first line

	maxRowCells = 1 << 14
)

var (
	errOpenQuote    = errors.New("a quote is not closed")
	errTooManyCells = errors.New("the row has more than the limit of 16,384 cells")

	quote = []byte(`"`)
)

// splitter cuts a table's rows into cells. It gives encoding/csv one row at a
// time, because a csv.Reader on the whole file has no bound on a row, and after
// a stray quote swallows the rest of the file.
type splitter struct {
	separator byte
	cells     [][]byte // without surrounding space; valid until the next row

	parser *csv.Reader
	input  *bufio.Reader // what parser reads; reset to source for each row
	source bytes.Reader
	text   []byte // backs cells
	joined []byte // the lines of a row that spans several
}

// splitRow splits the row that starts with line. It consumes further lines of in
// only if they close an open quote, so that a stray quote costs one row.
func (s *splitter) splitRow(line []byte, in *lineReader) error {
	err := s.split(line)
	if err == nil || !errors.Is(err, errOpenQuote) {
		return err
	}
	s.joined = append(s.joined[:0], line...)
	ahead, _ := in.Peek(maxRowAhead) // the next read meets any error again
	first, count := len(s.joined), 0
	for next := range bytes.Lines(ahead) {
		s.joined = append(s.joined, next...)
		count++
		if count == maxRowLines || len(s.joined)-first == maxRowAhead {
			break
		}
		if bytes.Contains(next, quote) && s.split(s.joined) == nil {
			_, _ = in.Discard(len(s.joined) - first) // cannot fail: Peek has buffered these bytes
			in.number += count
			return nil
		}
	}
	return errOpenQuote
}

// split sets s.cells to the cells of one whole row.
func (s *splitter) split(row []byte) error {
	s.cells, s.text = s.cells[:0], s.text[:0]
	if bytes.IndexByte(row, '"') < 0 {
		return s.splitUnquoted(row)
	}
	cells, err := s.parseCSV(row, s.separator)
	if err != nil || len(cells) > maxRowCells || slices.ContainsFunc(cells, startsWithControl) {
		row, err = s.repair(row)
		if err != nil {
			return err
		}
		cells, err = s.parseCSV(row, ',')
	}
	for _, cell := range cells {
		start := len(s.text)
		s.text = append(s.text, strings.TrimSpace(cell)...)
		s.cells = append(s.cells, s.text[start:])
	}
	return err
}

// splitUnquoted splits a row that has no quote. Most rows have none, and
// encoding/csv would allocate for each.
func (s *splitter) splitUnquoted(row []byte) error {
	for cell := range bytes.SplitSeq(row, []byte{s.separator}) {
		if len(s.cells) == maxRowCells {
			return errTooManyCells
		}
		s.cells = append(s.cells, bytes.TrimSpace(s.skipBlanks(cell)))
	}
	return nil
}

func (s *splitter) parseCSV(row []byte, separator byte) ([]string, error) {
	if s.parser == nil {
		s.input = bufio.NewReader(nil)
		s.parser = csv.NewReader(s.input)
		s.parser.FieldsPerRecord, s.parser.ReuseRecord = -1, true
	}
	s.source.Reset(row)
	s.input.Reset(&s.source)
	s.parser.Comma = rune(separator)
	return s.parser.Read()
}

// repair rewrites a row as standard comma-separated CSV. People type two things
// that encoding/csv refuses, and misreads under LazyQuotes: blanks around a
// quoted cell, and quotes that are part of the text, as in: "Big" Bob.
func (s *splitter) repair(row []byte) ([]byte, error) {
	repaired, separator := make([]byte, 0, 2*len(row)), []byte{s.separator}
	for range maxRowCells {
		row = s.skipBlanks(row)
		rest := row
		for bytes.HasPrefix(rest, quote) { // a doubled quote closes one stretch and opens the next
			var closed bool
			_, rest, closed = bytes.Cut(rest[1:], quote)
			if !closed {
				return nil, errOpenQuote
			}
		}
		cell := row[:len(row)-len(rest)]
		afterQuote, rest, more := bytes.Cut(s.skipBlanks(rest), separator)
		if len(cell) == 0 || len(afterQuote) > 0 { // any quotes are part of the text
			if bytes.IndexByte(cell, '\n') >= 0 {
				return nil, errOpenQuote
			}
			cell, rest, more = bytes.Cut(row, separator)
			cell = slices.Concat(quote, bytes.ReplaceAll(cell, quote, []byte(`""`)), quote)
		}
		repaired = append(repaired, cell...)
		if !more {
			return repaired, nil
		}
		repaired, row = append(repaired, ','), rest
	}
	return nil, errTooManyCells
}

// skipBlanks drops leading spaces and control characters, such as the Ctrl-Z
// that is left where two DOS files were joined.
func (s *splitter) skipBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' && text[0] != s.separator && text[0] != 0 {
		text = text[1:]
	}
	return text
}

// startsWithControl finds a cell that may still need skipBlanks. Only repair can
// tell, since a quoted cell keeps its control characters.
func startsWithControl(cell string) bool {
	cell = strings.TrimLeft(cell, " ")
	return cell != "" && cell[0] < ' '
}
