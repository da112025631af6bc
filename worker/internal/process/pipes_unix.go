//go:build unix

package process

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// pipes is the worker's end of a program's stdin and stdout. They stay out of Go's poller, whose extra wake-ups
// would cost more than a fast engine's move.
type pipes struct {
	in, out int
	// quick is true if the program's last output came within quickWait.
	quick bool
}

// quickWait is the longest that a slot keeps other goroutines from its processor, as it waits for a fast engine.
const quickWait = time.Millisecond

func openPipes() (*pipes, [2]*os.File, error) {
	var in, out [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(in[:]); err != nil {
		return nil, [2]*os.File{}, err
	}
	if err := unix.Pipe(out[:]); err != nil {
		return nil, [2]*os.File{}, errors.Join(err, unix.Close(in[0]), unix.Close(in[1]))
	}
	for _, fd := range append(in[:], out[:]...) {
		unix.CloseOnExec(fd)
	}
	_ = unix.SetNonblock(in[1], true) // fails only for a closed descriptor
	return &pipes{in: in[1], out: out[0]}, [2]*os.File{os.NewFile(uintptr(in[0]), "stdin"), os.NewFile(uintptr(out[1]), "stdout")}, nil
}

// pipesOver takes over a connection, to use it in both directions.
func pipesOver(conn *net.TCPConn) (*pipes, error) {
	defer conn.Close()
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	p := &pipes{in: -1, out: -1}
	controlErr := raw.Control(func(fd uintptr) {
		if p.in, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0); err == nil {
			p.out, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0)
		}
	})
	if err = errors.Join(controlErr, err); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// ready polls fd for the event. It returns false only after the whole wait, even if a signal interrupts it.
func ready(fd int, event int16, wait time.Duration) bool {
	for {
		fds := [1]unix.PollFd{{Fd: int32(fd), Events: event}}
		if n, err := unix.Poll(fds[:], int(wait/time.Millisecond)); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

func (p *pipes) readable(wait time.Duration) bool {
	if p.quick && readableSoon(p.out) {
		return true
	}
	began := time.Since(epoch)
	found := ready(p.out, unix.POLLIN, wait)
	p.quick = found && !p.quick && time.Since(epoch)-began < quickWait
	return found
}

// read may be called only after readable has returned true.
func (p *pipes) read(buffer []byte) (int, error) {
	n, err := unix.Read(p.out, buffer)
	if n == 0 {
		err = io.EOF
	}
	return max(0, n), err
}

// write returns 0 if the pipe stayed full for the whole wait.
func (p *pipes) write(data []byte, wait time.Duration) (int, error) {
	for {
		if n, err := unix.Write(p.in, data); err == nil || !errors.Is(err, unix.EAGAIN) {
			return max(0, n), err
		}
		if !ready(p.in, unix.POLLOUT, wait) {
			return 0, nil
		}
	}
}

func (p *pipes) closeInput() { closeOnce(&p.in) }

func (p *pipes) close() {
	closeOnce(&p.in)
	closeOnce(&p.out)
}

func closeOnce(fd *int) {
	if *fd >= 0 {
		_ = unix.Close(*fd) // nothing is buffered
		*fd = -1
	}
}
