package process

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// MaxLine is the longest line, in bytes, that a program may write to stdout.
const MaxLine = 64 << 10

// ErrLongLine means that a program wrote a line longer than MaxLine.
var ErrLongLine = fmt.Errorf("wrote a line longer than %d KiB", MaxLine>>10)

// Send writes whole lines to the program's stdin.
func (p *Process) Send(data []byte) error {
	for line := range bytes.Lines(data) {
		p.logLine('>', line)
	}
	return p.SendUnlogged(data)
}

// SendUnlogged is Send for lines that belong neither in the log nor in the evidence of a fault.
func (p *Process) SendUnlogged(data []byte) error {
	for p.lastSent = len(data); len(data) > 0; {
		n, err := p.pipes.write(data, p.pollInterval)
		data = data[n:]
		if err == nil {
			err = p.charge(n > 0 || p.readEarly())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// maxEarly bounds the output that is kept while a program has yet to read all that it is sent.
const maxEarly = 16 << 20

// readEarly keeps some of the program's output for ReadLine, and reports whether there was any. A program that
// answers the start of a long batch would otherwise wait for the worker to read, while the worker waits for it to.
func (p *Process) readEarly() bool {
	if p.early.Len() > maxEarly || !p.pipes.readable(0) {
		return false
	}
	p.early.Grow(MaxLine)
	space := p.early.AvailableBuffer()[:MaxLine]
	n, _ := p.pipes.read(space) // the next read meets the same error
	p.early.Write(space[:n])
	return n > 0
}

// ReadLine returns the next line of stdout, trimmed. The line is valid until the next call.
func (p *Process) ReadLine() ([]byte, error) {
	// Going through a flood of lines to skip takes longer than the one poll interval that each read is charged.
	if p.skip != nil && p.lines.Buffered() > 0 {
		if err := p.charge(true); err != nil {
			return nil, err
		}
	}
	line, err := p.lines.ReadSlice('\n')
	if len(line) > 0 {
		p.output.add(len(line))
		p.logLine('<', line)
	}
	if err != nil && errors.Is(err, bufio.ErrBufferFull) {
		return nil, ErrLongLine
	}
	return bytes.TrimSpace(line), err
}

func (p *Process) logLine(mark byte, line []byte) {
	if line[len(line)-1] == '\n' {
		line = line[:len(line)-1]
	}
	p.dialogue.addLine(mark, line)
	if p.log != nil {
		p.log(mark, line)
	}
}

// stdoutReader reads the program's stdout, and charges the time spent waiting to its meter.
type stdoutReader struct{ p *Process }

func (o stdoutReader) Read(buffer []byte) (int, error) {
	if o.p.early.Len() > 0 {
		return o.p.early.Read(buffer)
	}
	for p := o.p; ; {
		gone := p.hasExited()
		ready := p.pipes.readable(p.pollInterval)
		switch err := p.charge(ready); {
		case err != nil:
			return 0, err
		case ready:
			return p.pipes.read(buffer)
		case gone:
			return 0, io.EOF
		}
	}
}

// AwaitReader waits until the program has begun to read what was last sent, which shows that it has started up. On
// systems that cannot observe reading, it reports false at once.
func (p *Process) AwaitReader() (seen bool, err error) {
	for ended := false; ; {
		unread, known := p.pipes.unread()
		switch {
		case !known || unread < max(1, p.lastSent):
			return known, nil
		case ended:
			return false, io.EOF
		case p.lines.Buffered() > 0 || p.pipes.readable(time.Millisecond):
			spoke, err := p.peekOutput()
			ended = errors.Is(err, io.EOF)
			if !ended && (spoke || err != nil) {
				return true, err
			}
		default:
			if err := p.charge(false); err != nil {
				return false, err
			}
		}
	}
}

// peekOutput reports whether the program has written anything but lines to skip. It takes those out of the way.
func (p *Process) peekOutput() (spoke bool, err error) {
	if _, err := p.lines.Peek(1); err != nil || p.skip == nil {
		return true, err
	} else if unread, _ := p.pipes.unread(); unread < p.lastSent {
		return true, nil // it has read its input since the last look, and this output is its reply
	}
	waiting, _ := p.lines.Peek(p.lines.Buffered()) // cannot fail
	switch line, _, whole := bytes.Cut(waiting, []byte("\n")); {
	case whole && p.skip(bytes.TrimSpace(line)):
		_, err = p.ReadLine()
		return false, err
	case whole || len(waiting) == MaxLine:
		return true, nil
	case !p.pipes.readable(time.Millisecond):
		return false, p.charge(false) // half a line may be a prompt
	}
	if _, err = p.lines.Peek(len(waiting) + 1); errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}
