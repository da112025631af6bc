// Package process runs an engine's program and talks to it by lines.
package process

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/program"
)

// MaxLine bounds a line on stdout.
const MaxLine = 64 << 10

// How long a program gets to exit by itself once it has reason to.
const exitGrace = 500 * time.Millisecond

// ErrLongLine is a line past MaxLine.
var ErrLongLine = fmt.Errorf("wrote a line longer than %d KiB", MaxLine>>10)

// Process is a running program, in a process group of its own.
type Process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	lines         *bufio.Reader
	stderr        tail
	drained       chan struct{}
	exited        chan struct{}
	killed        atomic.Bool
}

// Start runs the program.
func Start(prog program.Program) (*Process, error) {
	// With pipes of our own, Wait does not close them on output still unread.
	var ours, theirs [3]*os.File
	defer closeAll(theirs[:])
	for i := range ours {
		r, w, err := os.Pipe()
		if err != nil {
			closeAll(ours[:])
			return nil, err
		}
		if ours[i], theirs[i] = r, w; i == 0 {
			ours[i], theirs[i] = w, r
		}
	}
	p := &Process{
		cmd: &exec.Cmd{
			Path: prog.Path, Args: prog.Args, Dir: prog.Dir, SysProcAttr: attributes(),
			Stdin: theirs[0], Stdout: theirs[1], Stderr: theirs[2],
		},
		stdin: ours[0], stdout: ours[1], lines: bufio.NewReaderSize(ours[1], MaxLine),
		drained: make(chan struct{}), exited: make(chan struct{}),
	}
	if err := p.cmd.Start(); err != nil {
		closeAll(ours[:])
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; if it is a script, check its #! line and its line ends", err)
		}
		return nil, err
	}
	go func() {
		defer close(p.drained)
		_, _ = io.Copy(&p.stderr, ours[2]) // ends when the pipe does
	}()
	go func() {
		_ = p.cmd.Wait() // the outcome is in ProcessState
		killGroup(p.cmd.Process)
		select {
		case <-p.drained:
		case <-time.After(exitGrace): // a child left the group and holds the pipe
		}
		closeAll(ours[2:])
		close(p.exited)
	}()
	return p, nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close() // nothing is buffered, and nil or closed is fine
	}
}

// Send writes to the program's stdin.
func (p *Process) Send(data []byte) error {
	_, err := p.stdin.Write(data)
	return err
}

// ReadLine gives the next line of stdout, trimmed. It is valid until the next call.
func (p *Process) ReadLine() ([]byte, error) {
	line, err := p.lines.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return nil, ErrLongLine
	}
	return bytes.TrimSpace(line), err
}

// Kill ends the program and its children, and makes Send and ReadLine return.
// It may be called from any goroutine.
func (p *Process) Kill() {
	select {
	case <-p.exited:
	default:
		p.killed.Store(true)
		killGroup(p.cmd.Process)
	}
	closeAll([]*os.File{p.stdin, p.stdout})
}

// Exit is how a program ended.
type Exit struct {
	// Description includes the last line of stderr.
	Description string
	// Outside means that somebody else killed it.
	Outside bool
}

// Stop closes stdin, gives the program a moment to exit, and then kills it.
func (p *Process) Stop() Exit {
	closeAll([]*os.File{p.stdin})
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
	}
	p.Kill()
	<-p.exited
	exit := Exit{Description: "closed its end of the pipe"}
	if !p.killed.Load() {
		exit = Exit{fmt.Sprintf("exited (%v)", p.cmd.ProcessState), killedOnPurpose(p.cmd.ProcessState)}
	}
	if last := p.stderr.lastLine(); last != "" {
		exit.Description += fmt.Sprintf("; stderr ends %.200q", last)
	}
	return exit
}
