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

// end stands for a byte where the text, or a record's allowance, has run out.
const end = -1

// scanner reads text a byte at a time, and counts its lines.
type scanner struct {
	in    *bufio.Reader
	text  []byte // in's buffer, since asking for each byte is slow
	used  int    // of text
	word  []byte // room for while
	line  int
	spent int   // bytes since the record began
	err   error // why the text ended
}

// records calls read until the text ends. At the end read gives nil and nil.
// After an *Error, resume must move on to where a record could start.
func records(r io.Reader, read func(*scanner) (*Game, error), resume func(*scanner)) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		s := &scanner{in: bufio.NewReaderSize(r, 1<<16), line: 1}
		for {
			s.spent = 0
			g, err := read(s)
			if s.err != nil && !errors.Is(s.err, io.EOF) {
				yield(nil, s.err)
				return
			}
			if s.spent >= maxRecordBytes {
				err = s.mistake("the record is longer than the limit of 1 MiB")
			}
			if err != nil {
				g = nil
			}
			if g == nil && err == nil || !yield(g, err) {
				return
			}
			if err != nil {
				s.spent = 0
				resume(s)
			}
		}
	}
}

// ahead gives the next n bytes, or fewer at the end.
func (s *scanner) ahead(n int) []byte {
	if len(s.text)-s.used < n {
		s.fill(n)
	}
	return s.text[s.used:min(s.used+n, len(s.text))]
}

func (s *scanner) fill(n int) {
	if s.err == nil {
		// Only the second call can fail, as the others stay within the buffer.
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
	if s.used == len(s.text) || s.spent >= maxRecordBytes {
		return end
	}
	return int(s.text[s.used])
}

func (s *scanner) next() int {
	c := s.peek()
	if c == end {
		return end
	}
	s.used++
	s.spent++
	if c == '\n' || c == '\r' && s.peek() != '\n' {
		s.line++
	}
	return c
}

// skip is next for text that is part of no record.
func (s *scanner) skip() {
	s.next()
	s.spent = 0
}

func (s *scanner) at(text string) bool { return string(s.ahead(len(text))) == text }

// take steps over the text if it comes next.
func (s *scanner) take(text string) bool {
	if !s.at(text) {
		return false
	}
	for range len(text) {
		s.next()
	}
	return s.spent < maxRecordBytes
}

// while takes the bytes that pass a test.
func (s *scanner) while(test func(c int) bool) string {
	s.word = s.word[:0]
	for c := s.peek(); c != end && test(c); c = s.peek() {
		s.word = append(s.word, byte(s.next()))
	}
	return string(s.word)
}

func (s *scanner) skipLine() {
	for c := s.peek(); c != end && inLine(c); c = s.peek() {
		s.skip()
	}
}

// skipGap steps over what may lie between records: blanks, byte order marks
// and lines of comment.
func (s *scanner) skipGap() {
	for {
		switch c := s.peek(); {
		case isSpace(c):
			s.skip()
		case c == '%' || c == '#':
			s.skipLine()
		case c == 0xef && s.take("\ufeff"):
			s.spent = 0
		default:
			return
		}
	}
}

func (s *scanner) mistake(format string, args ...any) error {
	return &Error{s.line, fmt.Sprintf(format, args...)}
}

// placed puts an error, if there is one, on a line.
func placed(line int, err error) error {
	if err == nil {
		return nil
	}
	return &Error{line, err.Error()}
}

func isSpace(c int) bool { return c == ' ' || c >= '\t' && c <= '\r' }
func isDigit(c int) bool { return c >= '0' && c <= '9' }
func inLine(c int) bool  { return c != '\n' && c != '\r' }
func inName(c int) bool  { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
