package gamefile

import (
	"bufio"
	"errors"
	"io"
)

const maxRecordBytes = 1 << 20

var errTooLong = errors.New("the line is longer than the limit of 1 MiB")

// lineReader is a reader of text that counts its lines.
type lineReader struct {
	*bufio.Reader
	number int // the line number of the last line read
}

func newLineReader(in io.Reader) *lineReader {
	return &lineReader{Reader: bufio.NewReaderSize(in, maxRecordBytes)}
}

// top returns the next maxTitleBytes of the text, without consuming them.
func (in *lineReader) top() []byte {
	top, _ := in.Peek(maxTitleBytes) // the next read meets any error again
	return top
}

// eachLine calls visit with each line, its line end included, until visit fails. The
// line is valid until the next read. A line that is too long counts as a damaged
// record.
func (r *fileReader) eachLine(in *lineReader, visit func(line []byte) error) error {
	for {
		line, err := in.ReadSlice('\n')
		in.number++
		if err == bufio.ErrBufferFull { //nolint:errorlint // bufio never wraps this error, and this runs for every line
			if refused := r.deliver(in.number, nil, errTooLong); refused != nil {
				return refused
			}
			for line = nil; errors.Is(err, bufio.ErrBufferFull); {
				_, err = in.ReadSlice('\n')
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return r.unreadable(err)
		}
		if failure := visit(line); failure != nil || err != nil {
			return failure
		}
	}
}
