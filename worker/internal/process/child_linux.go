package process

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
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

func newKeeper() (*keeper, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	theirs := os.NewFile(uintptr(ends[1]), "link")
	defer theirs.Close()
	socket, err := openSocket(ends[0])
	if err != nil {
		return nil, err
	}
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

func (k *keeper) readReport() (report keeperReport, err error) {
	var buffer [256]byte
	size, err := k.socket.Read(buffer[:])
	if err == nil {
		err = json.Unmarshal(buffer[:size], &report)
	}
	return report, err
}

// child is a program that runs under a keeper.
type child struct {
	pid, keeperPID  int
	oomKillsAtStart int64
	outOfMemory     atomic.Pointer[OutOfMemory]
	// mu stops a late kill or signal from reaching the keeper's next program.
	mu     sync.Mutex
	keeper *keeper // nil once the program has exited
	killed bool
}

func spawn(c Command, files [3]*os.File) (*child, error) {
	c.Env = (&exec.Cmd{Dir: c.Dir, Env: c.environment()}).Environ() // of a repeated variable, keeps only the last value
	request, err := json.Marshal(c)
	if err != nil || len(request) > maxRequestSize {
		return nil, fmt.Errorf("its command and environment are longer than the limit of %d KiB", maxRequestSize>>10)
	}
	rights := unix.UnixRights(int(files[0].Fd()), int(files[1].Fd()), int(files[2].Fd()))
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
		var started keeperReport
		if _, _, err = k.socket.WriteMsgUnix(request, rights, nil); err == nil {
			started, err = k.readReport()
		}
		switch {
		case err == nil && started.Errno != 0:
			k.release()
			return nil, &fs.PathError{Op: "cannot run", Path: c.Path, Err: started.Errno}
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
	ended, err := k.readReport()
	memoryWatch.remove(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keeper = nil
	if err != nil {
		k.socket.Close()
		killGroup(c.pid)
		return Exit{Description: "ended with its keeper, which was killed", KilledFromOutside: true}
	}
	k.release()
	c.noteKernelsKill(ended)
	return exitOf(ended.Status)
}

func (c *child) kill() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil {
		c.killed = true
		_, _ = c.keeper.socket.Write([]byte(killRequest)) // child.wait handles a dead keeper
	}
}

func (c *child) signalGroup(signal syscall.Signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil {
		sendSignal(-c.pid, signal)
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
	if c.keeper != nil {
		for _, pid := range descendants(c.keeperPID) {
			cores.PinProcess(pid, to)
		}
	}
}

// unread counts the bytes that the program has yet to read from its stdin, and reports whether it could.
func (p *pipes) unread() (int, bool) {
	n, err := unix.IoctlGetUint32(p.in, syscall.TIOCINQ)
	return int(n), err == nil
}
