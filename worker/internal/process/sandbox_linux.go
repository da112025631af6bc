package process

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// boundsCheckEvery is how long a sandboxed program can be past a bound before it is killed.
const boundsCheckEvery = 20 * time.Millisecond

// Sandbox is a keeper inside bubblewrap. It runs one program at a time, and its files last until Close.
type Sandbox struct {
	keeper *keeper
	handle *sandbox.Handle
	env    []string
	cores  coreBound
}

// OpenSandbox makes a sandbox, in which a Command can then run. Any failure is the machine's.
func OpenSandbox(settings sandbox.Settings) (*Sandbox, error) {
	cmd, err := settings.Command(sandboxedSelf, keeperName, settings.ForEnter())
	if err != nil {
		return nil, err
	}
	socket, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	var said bytes.Buffer
	cmd.Stderr, cmd.ExtraFiles = &said, []*os.File{theirs}
	for _, path := range []string{"/proc/self/exe", "/proc"} { // see runSandboxKeeper
		f, failure := os.Open(path)
		cmd.ExtraFiles, err = append(cmd.ExtraFiles, f), cmp.Or(err, failure)
	}
	if err == nil {
		err = cmd.Start()
	}
	for _, f := range cmd.ExtraFiles {
		f.Close()
	}
	if err != nil {
		socket.Close()
		return nil, fmt.Errorf("%w (%w)", sandbox.Explain("bwrap did not start"), err)
	}
	s := &Sandbox{keeper: &keeper{socket, cmd.Process.Pid}, env: settings.Environment()}
	s.cores.keeperPID, s.cores.threads = cmd.Process.Pid, max(1, settings.Threads)
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the keeper's exit is noticed on the socket
		close(ended)
	}()
	_, descriptors, err := s.keeper.readReport()
	if err != nil {
		socket.Close()
		<-ended
		return nil, sandbox.Explain(cmp.Or(said.String(), "bwrap ended at once"))
	}
	if s.handle, err = settings.NewHandle(descriptors); err != nil {
		socket.Close()
		return nil, err
	}
	return s, nil
}

// Dir is a path by which the worker reaches the sandbox's working directory. No link in it may be followed.
func (s *Sandbox) Dir() string { return s.handle.Dir() }

// Listener is where a program that dials sandbox.Port arrives, if the settings had Listen.
func (s *Sandbox) Listener() *net.TCPListener { return s.handle.Listener }

// Export replaces the contents of dir with those of the sandbox's working directory.
func (s *Sandbox) Export(dir string) error { return s.handle.Export(dir) }

// Close ends all that is in the sandbox, whose last program must have been stopped.
func (s *Sandbox) Close() {
	s.keeper.socket.Close()
	s.handle.Close()
	s.cores.endTurn()
}

// spawn is given the encoded command, and the rights to its standard streams.
func (s *Sandbox) spawn(command Command, request, rights []byte) (*child, error) {
	oomKills := machine.OOMKills()
	s.cores.assign(command.Cores) // the program inherits the keeper's, which cannot change them itself
	started, err := s.keeper.ask(request, rights)
	if err != nil {
		return nil, fmt.Errorf("%w: its sandbox has ended", ErrNoKeeper)
	} else if started.Errno != 0 {
		return nil, cannotRun(command.Path, started.Errno)
	}
	c := &child{pid: s.outerPID(started.PID), keeperPID: s.keeper.pid, keeper: s.keeper, oomKillsAtStart: oomKills}
	c.confined = &confined{handle: s.handle, cores: &s.cores}
	s.cores.beginTurn()
	memoryWatch.add(c)
	go c.watchBounds()
	return c, nil
}

// outerPID returns the id by which the worker knows a process of the sandbox, or 0 if it is gone. The keeper cannot
// send a pidfd: a bot in another sandbox may have used up their user's quota of descriptors in transit.
func (s *Sandbox) outerPID(inner int) int {
	for _, pid := range descendants(s.keeper.pid) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it may have ended
		_, ids, _ := bytes.Cut(status, []byte("\nNSpid:"))
		ids, _, _ = bytes.Cut(ids, []byte("\n"))
		if bytes.HasSuffix(ids, fmt.Appendf(nil, "\t%d\t%d", pid, inner)) {
			return pid
		}
	}
	return 0
}

// confined is the part of a child that only one in a sandbox has.
type confined struct {
	handle *sandbox.Handle
	cores  *coreBound
	breach atomic.Pointer[sandbox.Breach]
	// paused is true from a pause until the next resumption. checked is true if a check has begun since that pause.
	// The child's mu guards both.
	paused, checked bool
}

// watchBounds runs in the worker, where the program can neither slow it down nor hide from it.
func (c *child) watchBounds() {
	for {
		time.Sleep(boundsCheckEvery)
		c.mu.Lock()
		alive, unchanged := c.keeper != nil, c.confined.checked
		c.confined.checked = c.confined.paused
		c.mu.Unlock()
		if !alive {
			return
		} else if !unchanged {
			breach, running := c.confined.handle.Check()
			c.killFor(breach)
			c.confined.cores.enforce(running)
		}
	}
}

// killFor kills a sandboxed program that has passed a bound. It does nothing for an empty breach.
func (c *child) killFor(breach sandbox.Breach) {
	if breach != "" {
		c.confined.breach.CompareAndSwap(nil, new(breach))
		c.kill()
	}
}

// breach returns the first bound that the program has passed, or "".
func (c *child) breach() sandbox.Breach {
	if c.confined == nil {
		return ""
	} else if breach := c.confined.breach.Load(); breach != nil {
		return *breach
	}
	return ""
}

func (c *child) beginTurn() { c.confined.cores.beginTurn() }

func (c *child) endTurn() {
	c.confined.cores.endTurn()
	c.killFor(c.confined.handle.CheckDisk())
}

// openToAll lets a program that runs as another user than the worker open its own streams again, as /dev/stderr.
func openToAll(streams [3]*os.File) {
	for _, f := range streams {
		if info, err := f.Stat(); err == nil && info.Mode().Type() == os.ModeNamedPipe {
			_ = f.Chmod(0o666) // few programs need it
		}
	}
}
