package process

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// Self returns a path that starts this executable again, even if its file has been replaced.
func Self() (string, error) { return "/proc/self/exe", nil }

// keeper is the worker's handle on an engine-keeper process (see keeper_linux.go). A keeper runs one program at a
// time, and makes sure that none of the program's processes outlives it.
type keeper struct {
	socket *net.UnixConn
	pid    int
}

// idleKeepers holds keepers for reuse, so that an engine that restarts for each game does not pay for a new keeper
// each time.
var idleKeepers struct {
	sync.Mutex
	keepers []*keeper
}

func takeIdleKeeper() (k *keeper) {
	idleKeepers.Lock()
	defer idleKeepers.Unlock()
	if n := len(idleKeepers.keepers); n > 0 {
		k, idleKeepers.keepers = idleKeepers.keepers[n-1], idleKeepers.keepers[:n-1]
	}
	return k
}

func (k *keeper) release() {
	idleKeepers.Lock()
	defer idleKeepers.Unlock()
	idleKeepers.keepers = append(idleKeepers.keepers, k)
}

// EndIdleKeepers frees the processes that wait to run later programs.
func EndIdleKeepers() {
	for k := takeIdleKeeper(); k != nil; k = takeIdleKeeper() {
		k.socket.Close()
	}
}

// socketPair returns the worker's and the keeper's ends of their socket.
func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	theirs = os.NewFile(uintptr(ends[1]), "link")
	if ours, err = openSocket(ends[0]); err != nil {
		theirs.Close()
	}
	return ours, theirs, err
}

func newKeeper() (*keeper, error) {
	socket, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	self, _ := Self()
	cmd := &exec.Cmd{Path: self, Args: []string{keeperName}, Env: []string{"GOMAXPROCS=1"}, ExtraFiles: []*os.File{theirs}, SysProcAttr: ownGroup()}
	if err := cmd.Start(); err != nil {
		socket.Close()
		return nil, err
	}
	go func() { _ = cmd.Wait() }() // the keeper's exit is noticed on the socket
	return &keeper{socket, cmd.Process.Pid}, nil
}

func openSocket(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "link")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

// readReport also returns the descriptors that a keeper sends when it has entered a sandbox.
func (k *keeper) readReport() (report keeperReport, descriptors []int, err error) {
	var buffer, control [256]byte
	size, controlSize, flags, _, err := k.socket.ReadMsgUnix(buffer[:], control[:])
	if err != nil {
		return report, nil, err
	} else if flags&unix.MSG_CTRUNC != 0 {
		return report, nil, syscall.EMFILE
	}
	if messages, _ := unix.ParseSocketControlMessage(control[:controlSize]); len(messages) == 1 {
		descriptors, _ = unix.ParseUnixRights(&messages[0]) // a keeper sends no other kind
	}
	err = json.Unmarshal(buffer[:size], &report)
	return report, descriptors, err
}

// ask has the keeper start a program.
func (k *keeper) ask(request, rights []byte) (started keeperReport, err error) {
	if _, _, err := k.socket.WriteMsgUnix(request, rights, nil); err != nil {
		return started, err
	}
	started, _, err = k.readReport()
	return started, err
}

func cannotRun(path string, why syscall.Errno) error {
	return &fs.PathError{Op: "cannot run", Path: path, Err: why}
}

// child is a program that runs under a keeper.
type child struct {
	pid, keeperPID  int
	oomKillsAtStart int64
	outOfMemory     atomic.Pointer[OutOfMemory]
	confined        *confined // nil outside a sandbox
	// mu stops a late kill or signal from reaching the keeper's next program.
	mu     sync.Mutex
	keeper *keeper // nil once the program has exited
	killed bool
}

func spawn(c Command, files [3]*os.File) (*child, error) {
	if c.Sandbox == nil {
		c.Env = c.environment()
	} else {
		c.Dir, c.Env = sandbox.WorkDir, slices.Concat(c.Sandbox.env, c.Env)
		openToAll(files)
	}
	c.Env = (&exec.Cmd{Dir: c.Dir, Env: c.Env}).Environ() // of a repeated variable, keeps only the last value
	request, err := json.Marshal(c)
	if err != nil || len(request) > maxRequestSize {
		return nil, fmt.Errorf("its command and environment are longer than the limit of %d KiB", maxRequestSize>>10)
	}
	rights := unix.UnixRights(int(files[0].Fd()), int(files[1].Fd()), int(files[2].Fd()))
	if c.Sandbox != nil {
		return c.Sandbox.spawn(c, request, rights)
	}
	oomKills := machine.OOMKills()
	// An idle keeper may have been killed, in which case the next is tried.
	for {
		k := takeIdleKeeper()
		fresh := k == nil
		if fresh {
			if k, err = newKeeper(); err != nil {
				return nil, fmt.Errorf("%w: %w", ErrNoKeeper, err)
			}
		}
		started, err := k.ask(request, rights)
		switch {
		case err == nil && started.Errno != 0:
			k.release()
			return nil, cannotRun(c.Path, started.Errno)
		case err == nil:
			running := &child{pid: started.PID, keeperPID: k.pid, keeper: k, oomKillsAtStart: oomKills}
			memoryWatch.add(running)
			return running, nil
		}
		k.socket.Close()
		if fresh {
			return nil, fmt.Errorf("%w: it ended at once", ErrNoKeeper)
		}
	}
}

func (c *child) wait() Exit {
	k := c.keeper
	ended, _, err := k.readReport()
	memoryWatch.remove(c)
	if c.confined != nil {
		c.confined.cores.endTurn()
		c.killFor(c.confined.handle.CheckExit(ended.Status))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keeper = nil
	if err != nil {
		k.socket.Close()
		killGroup(c.pid)
		return Exit{Description: "ended with its keeper, which was killed", KilledFromOutside: true}
	}
	c.noteKernelsKill(ended)
	exit := exitOf(ended.Status)
	if c.confined == nil {
		k.release()
	} else {
		exit.KilledFromOutside = false // it could have a lost game played again by killing itself
	}
	return exit
}

func (c *child) kill() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil {
		c.killed = true
		if c.confined != nil {
			killGroup(c.pid) // at once, since its keeper competes with it for the CPU
		}
		_, _ = c.keeper.socket.Write([]byte(killRequest)) // child.wait handles a dead keeper
	}
}

func (c *child) signalGroup(signal syscall.Signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil {
		sendSignal(-c.pid, signal)
	}
	if c.confined != nil {
		c.confined.paused, c.confined.checked = signal == pauseSignal, false
		if c.confined.paused {
			c.confined.cores.endTurn()
		}
	}
}

// signalTree signals the program's process group, and also its descendants that have left the group.
func (c *child) signalTree(signal syscall.Signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil {
		sendSignal(-c.pid, signal)
		for _, pid := range descendants(c.keeperPID) {
			sendSignal(pid, signal)
		}
	}
}

func (c *child) pin(to []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil && c.confined != nil {
		c.confined.cores.assign(to)
	} else if c.keeper != nil {
		pinDescendants(c.keeperPID, to)
	}
}

func pinDescendants(root int, to []int) {
	for _, pid := range descendants(root) {
		cores.PinProcess(pid, to)
	}
}

// unread counts the bytes that the program has yet to read from its stdin, and reports whether it could.
func (p *pipes) unread() (int, bool) {
	n, err := unix.IoctlGetUint32(p.in, syscall.TIOCINQ)
	return int(n), err == nil
}
