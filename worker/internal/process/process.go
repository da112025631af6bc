// Package process runs an engine's program, talks to it by lines and times it.
package process

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// How long a program gets to exit by itself once it has reason to,
	exitGrace = 500 * time.Millisecond
	// and how long after a kill we wait for one that is stuck in the kernel.
	killWait = 5 * time.Second
)

// Command says how to start a program.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Env adds to the worker's environment.
	Env []string
	// Cores, if any, are the only ones that it may use.
	Cores []int
	// Log, if set, gets every line: sent (>), received (<) or from stderr (!).
	Log func(mark byte, line []byte) `json:"-"`
}

// environment keeps the worker's way into NATS from its engines. Bots that
// were written for CodinGame count on Python not to buffer.
func (c *Command) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"OUTFLANK_NATS", "OUTFLANK_TOKEN_FILE", "OUTFLANK_CREDS", "OUTFLANK_CLIENT_KEY", "OUTFLANK_TLS_KEY"}, name)
	})
	return slices.Concat(inherited, []string{"PYTHONUNBUFFERED=1"}, c.Env)
}

// Process is a running program. One goroutine at a time may use it.
type Process struct {
	child *child
	pipes *pipes
	lines *bufio.Reader
	meter
	log      func(mark byte, line []byte)
	lastSent int
	dialogue tail
	killed   bool

	stderrLock sync.Mutex
	stderr     tail

	// exited closes once the program and its children have gone; ended is then set.
	exited chan struct{}
	ended  Exit
}

// Exit is how a program ended.
type Exit struct {
	Description string
	// Outside means that somebody else killed it, and Forced that we had to.
	Outside, Forced bool
	Evidence        referee.Evidence
}

// Start runs the program, in a process group of its own.
func Start(c Command) (*Process, error) {
	stderr, theirStderr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirStderr.Close()
	p := &Process{log: c.Log, exited: make(chan struct{})}
	var theirs [2]*os.File
	if p.pipes, theirs, err = openPipes(); err == nil {
		defer theirs[0].Close()
		defer theirs[1].Close()
		if p.child, err = spawn(c, [3]*os.File{theirs[0], theirs[1], theirStderr}); err != nil {
			p.pipes.close()
		}
	}
	if err != nil {
		stderr.Close()
		return nil, explain(err)
	}
	p.lines = bufio.NewReaderSize(output{p}, MaxLine)
	go p.attend(stderr)
	return p, nil
}

func explain(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; if it is a script, check its #! line and its line ends", err)
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("%w; it is a script without a #! line, or was built for another kind of machine", err)
	}
	return err
}

// attend drains stderr for as long as the program lives.
func (p *Process) attend(stderr *os.File) {
	defer close(p.exited)
	defer stderr.Close()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(stderrWriter{p}, stderr) // ends when the pipe does
	}()
	p.ended = p.child.wait()
	select {
	case <-drained:
	case <-time.After(exitGrace): // something that we cannot kill holds the pipe
	}
}

type stderrWriter struct{ p *Process }

func (w stderrWriter) Write(data []byte) (int, error) {
	w.p.stderrLock.Lock()
	defer w.p.stderrLock.Unlock()
	if w.p.stderr.add(data); w.p.log != nil {
		for line := range bytes.Lines(data) {
			w.p.log('!', bytes.TrimRight(line, "\r\n"))
		}
	}
	return len(data), nil
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Pin moves the program and its children to other cores.
func (p *Process) Pin(cores []int) { p.child.pin(cores) }

// Pause stops the program's process group, or lets it go on. If thorough it
// also looks for children that have left the group, which takes a millisecond.
func (p *Process) Pause(paused, thorough bool) {
	if !p.hasExited() {
		p.child.pause(paused, thorough)
	}
}

// Kill ends the program and its children. Stop must follow.
func (p *Process) Kill() {
	if !p.hasExited() {
		p.killed = true
		p.child.kill()
	}
}

// Stop closes stdin, gives the program a moment to exit, and then kills it.
func (p *Process) Stop() Exit {
	p.pipes.closeInput()
	defer p.pipes.close()
	if !p.await(exitGrace) {
		p.Kill()
		p.await(killWait)
	}
	exit := Exit{Description: "closed its end of the pipe", Forced: true}
	if !p.killed {
		exit = p.ended
	}
	p.stderrLock.Lock()
	defer p.stderrLock.Unlock()
	exit.Evidence = referee.Evidence{Dialogue: p.dialogue.String(), Stderr: p.stderr.String()}
	if text := exit.Evidence.Stderr; text != "" {
		exit.Description += fmt.Sprintf("; stderr ends %.200q", text[strings.LastIndexByte(text, '\n')+1:])
	}
	return exit
}

func (p *Process) await(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}
