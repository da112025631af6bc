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
	// exitGrace is how long a program gets to exit by itself after its stdin is closed.
	exitGrace = 500 * time.Millisecond
	// killWait is how long the worker waits for a killed program, which may be stuck in the kernel.
	killWait = 5 * time.Second
)

// ErrNoKeeper means that a program was not tried, because the worker's own process that runs it did not start.
var ErrNoKeeper = errors.New("the worker could not start an engine-keeper")

// Command says how to start a program.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Sandbox, if set, is where the program runs. Path is then looked up there, Dir is the sandbox's own, and nothing
	// of the worker's environment is passed on.
	Sandbox *Sandbox `json:"-"`
	// Env adds to the worker's environment.
	Env []string
	// Withheld names variables of the worker's that the program does not get.
	Withheld []string `json:"-"`
	// Cores restricts the program to these cores. Empty means no restriction.
	Cores []int
	// Log, if set, gets every line: sent (>), received (<) or from stderr (!).
	Log func(mark byte, line []byte) `json:"-"`
	// StdoutToLog treats the program's stdout as its stderr, for one that answers in another way. ReadLine then
	// only waits for the program to exit.
	StdoutToLog bool `json:"-"`
	// Skip, if set, says which lines of stdout do not show that the program has started up, such as a banner.
	Skip func(line []byte) bool `json:"-"`
}

// IsWorkersOwn reports whether a variable gives access to NATS, so that no engine may have it.
func IsWorkersOwn(name string) bool {
	return slices.Contains([]string{"OUTFLANK_NATS", "OUTFLANK_TOKEN_FILE", "OUTFLANK_CREDS", "OUTFLANK_CLIENT_KEY", "OUTFLANK_TLS_KEY"}, name)
}

// environment returns the program's environment: the worker's, without its own variables and those withheld. It
// turns Python's buffering off, because bots that were written for CodinGame count on that.
func (c *Command) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return IsWorkersOwn(name) || slices.Contains(c.Withheld, name)
	})
	return slices.Concat(inherited, []string{"PYTHONUNBUFFERED=1"}, c.Env)
}

// Process is a running program. One goroutine at a time may use it.
type Process struct {
	child *child
	pipes *pipes
	lines *bufio.Reader
	early bytes.Buffer // see readEarly
	meter
	log      func(mark byte, line []byte)
	skip     func(line []byte) bool
	lastSent int
	dialogue tail
	killed   bool
	// output is nil outside a sandbox. betweenTurns is true while EndTurn has the program paused.
	output       *outputBound
	betweenTurns bool

	stderrLock sync.Mutex
	stderr     tail
	headline   headline

	// exited closes once the program and its children have exited. The field exit is valid from then on.
	exited chan struct{}
	exit   Exit
}

// Exit is how a program ended.
type Exit struct {
	Description string
	// Succeeded means that the program exited by itself, with status 0.
	Succeeded bool
	// KilledFromOutside means that something other than the worker killed the program, and not for lack of memory.
	KilledFromOutside bool
	// OutOfMemory is nil unless the program was killed for lack of memory.
	OutOfMemory *OutOfMemory
	// PassedBound means that the program passed a bound of its sandbox, which Description names.
	PassedBound bool
	// Forced means that the worker had to kill the program.
	Forced   bool
	Evidence referee.Evidence
}

// Start runs the program, in a process group of its own.
func Start(c Command) (*Process, error) {
	stderr, theirStderr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirStderr.Close()
	p := &Process{log: c.Log, skip: c.Skip, exited: make(chan struct{})}
	var theirs [2]*os.File
	var unused *os.File // the other end of what ReadLine reads, if the program does not get it
	if p.pipes, theirs, err = openPipes(); err == nil {
		defer theirs[0].Close()
		if c.StdoutToLog {
			unused, theirs[1] = theirs[1], theirStderr
		}
		defer theirs[1].Close()
		if p.child, err = spawn(c, [3]*os.File{theirs[0], theirs[1], theirStderr}); err != nil {
			p.pipes.close()
			unused.Close()
		}
	}
	if err != nil {
		stderr.Close()
		return nil, addStartHint(err)
	}
	p.output = boundOutput(c, p.child)
	p.lines = bufio.NewReaderSize(stdoutReader{p}, MaxLine)
	go func() {
		p.waitForExit(stderr)
		unused.Close() // does nothing to nil
	}()
	return p, nil
}

func addStartHint(err error) error {
	switch {
	case errors.Is(err, ErrNoKeeper):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; if it is a script, check its #! line and its line ends", err)
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("%w; it is a script without a #! line, or was built for another kind of machine", err)
	}
	return err
}

// waitForExit reads the program's stderr until the program exits, and then closes p.exited.
func (p *Process) waitForExit(stderr *os.File) {
	defer close(p.exited)
	defer stderr.Close()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(stderrWriter{p}, stderr) // ends when the pipe does
	}()
	p.exit = p.child.wait()
	select {
	case <-drained:
	case <-time.After(exitGrace): // a process that could not be killed holds the pipe open
	}
}

type stderrWriter struct{ p *Process }

func (w stderrWriter) Write(data []byte) (int, error) {
	w.p.output.add(len(data))
	w.p.stderrLock.Lock()
	defer w.p.stderrLock.Unlock()
	w.p.stderr.add(data)
	w.p.headline.add(data)
	if w.p.log != nil {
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

// PauseGroup suspends the program's process group until ResumeGroup.
func (p *Process) PauseGroup() { p.signalWith(p.child.signalGroup, pauseSignal) }

// ResumeGroup undoes PauseGroup.
func (p *Process) ResumeGroup() { p.signalWith(p.child.signalGroup, resumeSignal) }

// PauseTree is PauseGroup that also suspends descendants that have left the group. Finding them takes a millisecond.
func (p *Process) PauseTree() { p.signalWith(p.child.signalTree, pauseSignal) }

// ResumeTree undoes PauseTree.
func (p *Process) ResumeTree() { p.signalWith(p.child.signalTree, resumeSignal) }

func (p *Process) signalWith(send func(syscall.Signal), signal syscall.Signal) {
	if !p.hasExited() {
		send(signal)
	}
}

// Kill kills the program and its children. The caller must still call Stop.
func (p *Process) Kill() {
	if !p.hasExited() {
		p.killed = true
		p.child.kill()
	}
}

// Stop closes stdin, gives the program a moment to exit, and then kills it.
func (p *Process) Stop() Exit {
	p.resumeAfterTurn()
	p.pipes.closeInput()
	defer p.pipes.close()
	if !p.exitsWithin(exitGrace) {
		p.Kill()
		p.exitsWithin(killWait)
	}
	exit := Exit{Description: "closed its end of the pipe", Forced: true}
	if !p.killed {
		exit = p.exit
	}
	// A large program takes so long to die that its time may have run out meanwhile.
	exit = p.child.explainKill(exit)
	if kill := exit.OutOfMemory; kill != nil {
		kill.Awaited = kill.at >= p.start
	}
	p.stderrLock.Lock()
	defer p.stderrLock.Unlock()
	exit.Evidence = referee.Evidence{Dialogue: p.dialogue.String(), Stderr: p.stderr.String()}
	if text := exit.Evidence.Stderr; text != "" && !exit.PassedBound {
		exit.Description += "; " + quoteError(text, p.headline.String())
	}
	return exit
}

func (p *Process) exitsWithin(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}
