package record

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
)

// Limits on one record.
const (
	maxRecordBytes = 1 << 20
	maxTags        = 200
)

// endOfText is returned in place of a byte when the text ends, or when a record
// reaches maxRecordBytes.
const endOfText = -1

// scanner reads text a byte at a time, and counts its lines.
type scanner struct {
	in          *bufio.Reader
	text        []byte // the buffer of in, read directly because ReadByte is slow
	used        int    // bytes of text already consumed
	word        []byte // buffer for takeWhile
	line        int
	recordBytes int   // bytes since the record began
	err         error // why the text ended
}

// readRecords yields the results of read until read returns nil, nil at the end of
// the text. After an *Error it calls resume, which must skip to where a record
// could start.
func readRecords(r io.Reader, read func(*scanner) (*Game, error), resume func(*scanner)) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		s := &scanner{in: bufio.NewReaderSize(r, 1<<16), line: 1}
		for {
			s.recordBytes = 0
			g, err := read(s)
			if s.err != nil && !errors.Is(s.err, io.EOF) {
				yield(nil, s.err)
				return
			}
			if s.recordBytes >= maxRecordBytes {
				err = s.errorf("the record is longer than the limit of 1 MiB")
			}
			if err != nil {
				g = nil
			}
			if g == nil && err == nil || !yield(g, err) {
				return
			}
			if err != nil {
				s.recordBytes = 0
				resume(s)
			}
		}
	}
}

// peekBytes returns the next n bytes without consuming them, or fewer at the end
// of the text.
func (s *scanner) peekBytes(n int) []byte {
	if len(s.text)-s.used < n {
		s.fill(n)
	}
	return s.text[s.used:min(s.used+n, len(s.text))]
}

func (s *scanner) fill(n int) {
	if s.err == nil {
		// Only Peek(n) can fail, since the other two calls stay within the buffer.
		_, _ = s.in.Discard(s.used)
		_, s.err = s.in.Peek(n)
		s.text, _ = s.in.Peek(s.in.Buffered())
		s.used = 0
	}
}

func (s *scanner) peek() int {
	if s.used == len(s.text) {
		s.fill(1)
	}
	if s.used == len(s.text) || s.recordBytes >= maxRecordBytes {
		return endOfText
	}
	return int(s.text[s.used])
}

func (s *scanner) next() int {
	c := s.peek()
	if c == endOfText {
		return endOfText
	}
	s.used++
	s.recordBytes++
	if c == '\n' || c == '\r' && s.peek() != '\n' {
		s.line++
	}
	return c
}

// skip consumes a byte that is part of no record, and so does not count towards
// maxRecordBytes.
func (s *scanner) skip() {
	s.next()
	s.recordBytes = 0
}

func (s *scanner) lookingAt(text string) bool { return string(s.peekBytes(len(text))) == text }

// accept consumes text if it comes next, and reports whether it did.
func (s *scanner) accept(text string) bool {
	if !s.lookingAt(text) {
		return false
	}
	for range len(text) {
		s.next()
	}
	return s.recordBytes < maxRecordBytes
}

// takeWhile consumes and returns bytes for as long as they pass test.
func (s *scanner) takeWhile(test func(c int) bool) string {
	s.word = s.word[:0]
	for c := s.peek(); c != endOfText && test(c); c = s.peek() {
		s.word = append(s.word, byte(s.next()))
	}
	return string(s.word)
}

func (s *scanner) skipLine() {
	for c := s.peek(); c != endOfText && inLine(c); c = s.peek() {
		s.skip()
	}
}

// skipBetweenRecords skips white space, byte order marks and comment lines.
func (s *scanner) skipBetweenRecords() {
	for {
		switch c := s.peek(); {
		case isSpace(c):
			s.skip()
		case c == '%' || c == '#':
			s.skipLine()
		case c == 0xef && s.accept("\ufeff"):
			s.recordBytes = 0
		default:
			return
		}
	}
}

func (s *scanner) errorf(format string, args ...any) error {
	return &Error{s.line, fmt.Sprintf(format, args...)}
}

// errorAt turns err into an *Error on the given line. It returns nil if err is
// nil.
func errorAt(line int, err error) error {
	if err == nil {
		return nil
	}
	return &Error{line, err.Error()}
}

func isSpace(c int) bool { return c == ' ' || c >= '\t' && c <= '\r' }
func isDigit(c int) bool { return c >= '0' && c <= '9' }
func inLine(c int) bool  { return c != '\n' && c != '\r' }
func inName(c int) bool  { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
