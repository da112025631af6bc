// Package cells cuts the rows of a CSV or TSV file into cells, as spreadsheets save them and people type them.
package cells

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// A quoted cell with line ends in it must close within these limits.
const (
	MaxRowLines = 100
	MaxRowAhead = 1 << 16 // bytes after the row's first line
)

const maxRowCells = 1 << 14

var (
	errOpenQuote    = errors.New("a quote is not closed")
	errTooManyCells = errors.New("the row has more than the limit of 16,384 cells")

	quote = []byte(`"`)
)

// UsualSeparators are those that a table may have without saying so.
const UsualSeparators = ",;\t|"

// SeparatorLine matches the line by which a file tells Excel its separator, which is the first group.
var SeparatorLine = regexp.MustCompile(`(?i)^"?sep=([[:ascii:]])`)

// Splitter cuts a table's rows into cells. It gives encoding/csv one row at a
// time, because a csv.Reader on the whole file has no bound on a row, and after
// a stray quote swallows the rest of the file.
type Splitter struct {
	Separator byte
	Cells     [][]byte // without surrounding space; valid until the next row

	parser *csv.Reader
	input  *bufio.Reader // what parser reads; reset to source for each row
	source bytes.Reader
	text   []byte // backs cells
	joined []byte // the lines of a row that spans several
}

// SplitRow splits the row that starts with line. It consumes further lines of in
// only if they close an open quote, so that a stray quote costs one row. It returns their number.
func (s *Splitter) SplitRow(line []byte, in *bufio.Reader) (int, error) {
	err := s.Split(line)
	if err == nil || !errors.Is(err, errOpenQuote) {
		return 0, err
	}
	s.joined = append(s.joined[:0], line...)
	ahead, _ := in.Peek(MaxRowAhead) // the next read meets any error again
	first, count := len(s.joined), 0
	for next := range bytes.Lines(ahead) {
		s.joined = append(s.joined, next...)
		count++
		if count == MaxRowLines || len(s.joined)-first == MaxRowAhead {
			break
		}
		if bytes.Contains(next, quote) && s.Split(s.joined) == nil {
			_, _ = in.Discard(len(s.joined) - first) // cannot fail: Peek has buffered these bytes
			return count, nil
		}
	}
	return 0, errOpenQuote
}

// Split sets s.Cells to the cells of one whole row.
func (s *Splitter) Split(row []byte) error {
	s.Cells, s.text = s.Cells[:0], s.text[:0]
	if bytes.IndexByte(row, '"') < 0 {
		return s.splitUnquoted(row)
	}
	cells, err := s.parseCSV(row, s.Separator)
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
		s.Cells = append(s.Cells, s.text[start:])
	}
	return err
}

// splitUnquoted splits a row that has no quote. Most rows have none, and
// encoding/csv would allocate for each.
func (s *Splitter) splitUnquoted(row []byte) error {
	for cell := range bytes.SplitSeq(row, []byte{s.Separator}) {
		if len(s.Cells) == maxRowCells {
			return errTooManyCells
		}
		s.Cells = append(s.Cells, bytes.TrimSpace(s.skipBlanks(cell)))
	}
	return nil
}

func (s *Splitter) parseCSV(row []byte, separator byte) ([]string, error) {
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
func (s *Splitter) repair(row []byte) ([]byte, error) {
	repaired, separator := make([]byte, 0, 2*len(row)), []byte{s.Separator}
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
func (s *Splitter) skipBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' && text[0] != s.Separator && text[0] != 0 {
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
