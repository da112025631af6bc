package process

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// MaxLine bounds a line on stdout.
const MaxLine = 64 << 10

// ErrLongLine is a line past MaxLine.
var ErrLongLine = fmt.Errorf("wrote a line longer than %d KiB", MaxLine>>10)

// Send writes whole lines to the program's stdin.
func (p *Process) Send(data []byte) error {
	for line := range bytes.Lines(data) {
		p.note('>', line)
	}
	for p.lastSent = len(data); len(data) > 0; {
		n, err := p.pipes.write(data, p.slice)
		if data = data[n:]; err == nil {
			err = p.tick(n > 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ReadLine gives the next line of stdout, trimmed. It is valid until the next call.
func (p *Process) ReadLine() ([]byte, error) {
	line, err := p.lines.ReadSlice('\n')
	if len(line) > 0 {
		p.note('<', line)
	}
	if err != nil && errors.Is(err, bufio.ErrBufferFull) {
		return nil, ErrLongLine
	}
	return bytes.TrimSpace(line), err
}

func (p *Process) note(mark byte, line []byte) {
	if line[len(line)-1] == '\n' {
		line = line[:len(line)-1]
	}
	if p.dialogue.addLine(mark, line); p.log != nil {
		p.log(mark, line)
	}
}

// output is stdout under the meter.
type output struct{ p *Process }

func (o output) Read(buffer []byte) (int, error) {
	for p := o.p; ; {
		gone := p.hasExited()
		ready := p.pipes.readable(p.slice)
		switch err := p.tick(ready); {
		case err != nil:
			return 0, err
		case ready:
			return p.pipes.read(buffer)
		case gone:
			return 0, io.EOF
		}
	}
}

// AwaitReader waits until the program has begun to read what was last sent,
// which shows that it is up. It reports false at once where that cannot be seen.
func (p *Process) AwaitReader() (seen bool, err error) {
	for ended := false; ; {
		unread, known := p.pipes.unread()
		switch {
		case !known || unread < p.lastSent:
			return known, nil
		case ended:
			return false, io.EOF
		case p.lines.Buffered() > 0 || p.pipes.readable(time.Millisecond):
			_, err := p.lines.Peek(1)
			if ended = errors.Is(err, io.EOF); !ended {
				return true, err
			}
		default:
			if err := p.tick(false); err != nil {
				return false, err
			}
		}
	}
}
