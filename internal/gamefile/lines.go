package gamefile

import (
	"bufio"
	"errors"
	"io"
)

const maxRecordBytes = 1 << 20

var errTooLong = errors.New("the line is longer than the limit of 1 MiB")

// lines is text that is read a line at a time.
type lines struct {
	*bufio.Reader
	number int // of the last line that was read
}

func newLines(in io.Reader) *lines { return &lines{Reader: bufio.NewReaderSize(in, maxRecordBytes)} }

// eachLine calls take with each line, its end included, until take fails. The
// line is valid until the next read.
func (r *reading) eachLine(in *lines, take func(line []byte) error) error {
	for {
		line, err := in.ReadSlice('\n')
		in.number++
		if err == bufio.ErrBufferFull { //nolint:errorlint // bufio never wraps it, and this runs for every line
			if refused := r.accept(in.number, nil, errTooLong); refused != nil {
				return refused
			}
			for line = nil; errors.Is(err, bufio.ErrBufferFull); {
				_, err = in.ReadSlice('\n')
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return r.unreadable(err)
		}
		if failure := take(line); failure != nil || err != nil {
			return failure
		}
	}
}
