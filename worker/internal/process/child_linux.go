package process

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
)

// Self is the path that starts this executable again, even if it has been replaced.
func Self() (string, error) { return "/proc/self/exe", nil }

// keeper is our link to a process that starts one program at a time for us,
// and sees to it that nothing of that is left.
type keeper struct {
	link *net.UnixConn
	pid  int
}

// Keepers are used again, so that a bot that restarts for each game does not
// pay for one each time.
var spare struct {
	sync.Mutex
	keepers []*keeper
}

func spareKeeper() (k *keeper) {
	spare.Lock()
	defer spare.Unlock()
	if n := len(spare.keepers); n > 0 {
		k, spare.keepers = spare.keepers[n-1], spare.keepers[:n-1]
	}
	return k
}

func (k *keeper) release() {
	spare.Lock()
	defer spare.Unlock()
	spare.keepers = append(spare.keepers, k)
}

func newKeeper() (*keeper, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	theirs := os.NewFile(uintptr(ends[1]), "link")
	defer theirs.Close()
	link, err := openLink(ends[0])
	if err != nil {
		return nil, err
	}
	self, _ := Self()
	cmd := &exec.Cmd{Path: self, Args: []string{keeperName}, Env: []string{"GOMAXPROCS=1"}, ExtraFiles: []*os.File{theirs}, SysProcAttr: ownGroup()}
	if err := cmd.Start(); err != nil {
		link.Close()
		return nil, err
	}
	go func() { _ = cmd.Wait() }() // its end shows on the link
	return &keeper{link, cmd.Process.Pid}, nil
}

func openLink(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "link")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

func (k *keeper) hear() (n news, err error) {
	var buffer [256]byte
	size, err := k.link.Read(buffer[:])
	if err == nil {
		err = json.Unmarshal(buffer[:size], &n)
	}
	return n, err
}

// child is a program under a keeper.
type child struct {
	pid int
	// mu keeps a late order from reaching the keeper's next program.
	mu     sync.Mutex
	keeper *keeper // nil once the program has gone
}

func spawn(c Command, files [3]*os.File) (*child, error) {
	c.Env = (&exec.Cmd{Dir: c.Dir, Env: c.environment()}).Environ() // the last of two values counts
	order, err := json.Marshal(c)
	if err != nil || len(order) > maxOrder {
		return nil, fmt.Errorf("its command and environment are longer than the limit of %d KiB", maxOrder>>10)
	}
	rights := unix.UnixRights(int(files[0].Fd()), int(files[1].Fd()), int(files[2].Fd()))
	for fresh := false; ; {
		k := spareKeeper()
		if fresh = k == nil; fresh {
			if k, err = newKeeper(); err != nil {
				return nil, fmt.Errorf("starting its keeper: %v", err) //nolint:errorlint // a missing file here is not the engine's
			}
		}
		var started news
		if _, _, err = k.link.WriteMsgUnix(order, rights, nil); err == nil {
			started, err = k.hear()
		}
		switch {
		case err == nil && started.Errno != 0:
			k.release()
			return nil, &fs.PathError{Op: "cannot run", Path: c.Path, Err: started.Errno}
		case err == nil:
			return &child{pid: started.PID, keeper: k}, nil
		}
		if k.link.Close(); fresh {
			return nil, fmt.Errorf("its keeper has gone: %w", err)
		}
	}
}

func (c *child) wait() Exit {
	k := c.keeper
	ended, err := k.hear()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper = nil; err != nil {
		k.link.Close()
		killGroup(c.pid)
		return Exit{Description: "ended with its keeper, which was killed", Outside: true}
	}
	k.release()
	return exitOf(ended.Status)
}

func (c *child) kill() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil {
		_, _ = c.keeper.link.Write([]byte(killOrder)) // wait sees to a keeper that has gone
	}
}

func (c *child) pause(paused, thorough bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper == nil {
		return
	}
	if pause(-c.pid, paused); thorough {
		for _, pid := range descendants(c.keeper.pid) {
			pause(pid, paused)
		}
	}
}

func (c *child) pin(to []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper != nil {
		for _, pid := range descendants(c.keeper.pid) {
			cores.PinProcess(pid, to)
		}
	}
}

// unread counts the bytes that wait in the program's stdin.
func (p *pipes) unread() (int, bool) {
	n, err := unix.IoctlGetUint32(p.in, syscall.TIOCINQ)
	return int(n), err == nil
}
