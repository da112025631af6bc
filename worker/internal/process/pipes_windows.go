package process

import (
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"time"
)

// pipes is the worker's end of a program's stdin and stdout. Windows cannot wait on a pipe with a timeout, so a
// goroutine serves each.
type pipes struct {
	in, out    chan []byte
	pending    []byte
	closeInput func()
	close      func()
}

func openPipes() (*pipes, [2]*os.File, error) {
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, [2]*os.File{}, err
	}
	out, theirOut, err := os.Pipe()
	if err != nil {
		return nil, [2]*os.File{}, errors.Join(err, in.Close(), theirIn.Close())
	}
	return servePipes(in, out), [2]*os.File{theirIn, theirOut}, nil
}

// pipesOver takes over a connection, to use it in both directions.
func pipesOver(conn *net.TCPConn) (*pipes, error) { return servePipes(conn, conn), nil }

func servePipes(in io.WriteCloser, out io.ReadCloser) *pipes {
	p, closed := &pipes{in: make(chan []byte), out: make(chan []byte)}, make(chan struct{})
	p.closeInput = sync.OnceFunc(func() { close(p.in) })
	p.close = sync.OnceFunc(func() { p.closeInput(); close(closed) })
	go func() {
		defer in.Close()
		for data := range p.in {
			_, _ = in.Write(data) // the next read notices a program that has exited
		}
	}()
	go func() {
		defer close(p.out)
		defer out.Close()
		for buffer := make([]byte, 4096); ; {
			n, err := out.Read(buffer)
			if err != nil {
				return
			}
			select {
			case p.out <- slices.Clone(buffer[:n]):
			case <-closed:
				return
			}
		}
	}()
	return p
}

func (p *pipes) readable(wait time.Duration) bool {
	if len(p.pending) > 0 {
		return true
	}
	select {
	case p.pending = <-p.out:
		return true
	case <-time.After(wait):
		return false
	}
}

// read may be called only after readable has returned true.
func (p *pipes) read(buffer []byte) (int, error) {
	if len(p.pending) == 0 {
		return 0, io.EOF
	}
	n := copy(buffer, p.pending)
	p.pending = p.pending[n:]
	return n, nil
}

// write returns 0 if the pipe stayed full for the whole wait.
func (p *pipes) write(data []byte, wait time.Duration) (int, error) {
	select {
	case p.in <- slices.Clone(data):
		return len(data), nil
	case <-time.After(wait):
		return 0, nil
	}
}
