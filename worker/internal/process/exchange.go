package process

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"time"
)

// These methods are for programs that take their turns from arguments, files or a socket.

// Accept waits until the program connects to the listener. The connection then takes the place of its stdin and
// stdout. The program must have been started with StdoutToLog.
func (p *Process) Accept(listener *net.TCPListener) error {
	for {
		gone := p.hasExited()
		_ = listener.SetDeadline(time.Now().Add(p.pollInterval)) // fails only if accepting does too
		conn, err := listener.AcceptTCP()
		if err == nil {
			over, err := pipesOver(conn)
			if err == nil {
				p.pipes.close()
				p.pipes = over
			}
			return err
		} else if !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		} else if gone {
			return io.EOF
		} else if err := p.charge(false); err != nil {
			return err
		}
	}
}

// CloseInput shows the program that it will be sent no more.
func (p *Process) CloseInput() { p.pipes.closeInput() }

// AwaitOutput waits until the program writes to stdout or exits, or until done, which is polled, reports true.
func (p *Process) AwaitOutput(done func() bool) error {
	for !done() && p.lines.Buffered() == 0 && !p.pipes.readable(p.pollInterval) {
		if err := p.charge(false); err != nil {
			return err
		}
	}
	return nil
}

// Succeeded gives the program a moment to exit, and reports whether it did so with status 0.
func (p *Process) Succeeded() bool { return p.exitsWithin(exitGrace) && p.exit.Succeeded }

// Record adds lines that went to (>) or came from (<) the program by another way to its log and its evidence.
func (p *Process) Record(mark byte, lines []byte) {
	for line := range bytes.Lines(lines) {
		p.logLine(mark, line)
	}
}
