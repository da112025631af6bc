package process

import (
	"bytes"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
)

const (
	// The name leaves "outflank" out, so that pkill spares the keepers to clean up.
	keeperName = "engine-keeper"
	killOrder  = "kill"
	maxOrder   = 192 << 10
)

// A keeper is this executable under another name. It is a subreaper, so
// whatever a program spawns stays beneath it, even after setsid or a double
// fork. It kills all of that when the program ends, or when its link to the
// worker does, as it will after a kill -9.
func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		keep()
		os.Exit(0)
	}
}

// news is a keeper's word that its program has started, could not, or has ended.
type news struct {
	PID    int
	Errno  syscall.Errno
	Status syscall.WaitStatus
}

// order is a program to start, or else a kill.
type order struct {
	command *Command
	files   []int
}

// keep runs on the main thread, whose death kills the program and whose cores it inherits.
func keep() {
	link, err := openLink(3)
	if err != nil || unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return
	}
	_ = os.WriteFile("/proc/self/comm", []byte(keeperName), 0) // only for ps
	orders, exits, stop := make(chan order), make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	go listen(link, orders)
	tell := func(n news) {
		data, _ := json.Marshal(n) // integers always encode
		_, _ = link.Write(data)    // a worker that has gone shows in listen
	}
	pid := 0
	defer func() { sweep(pid) }()
	for {
		select {
		case <-stop:
			return
		case o, open := <-orders:
			if !open {
				return
			} else if o.command != nil {
				started := launch(o)
				pid = started.PID
				tell(started)
			} else if pid != 0 {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it is ours until reaped
			}
		case <-exits:
			if status, ended, _ := reap(pid); ended {
				sweep(pid)
				pid = 0
				tell(news{Status: status})
			}
		}
	}
}

func listen(link *net.UnixConn, orders chan<- order) {
	defer close(orders)
	for data, control := make([]byte, maxOrder), make([]byte, unix.CmsgSpace(3*4)); ; {
		size, controlSize, _, _, err := link.ReadMsgUnix(data, control)
		if err != nil || size == 0 {
			return
		}
		var o order
		if string(data[:size]) != killOrder {
			messages, _ := unix.ParseSocketControlMessage(control[:controlSize])
			if json.Unmarshal(data[:size], &o.command) != nil || len(messages) != 1 {
				return
			}
			o.files, _ = unix.ParseUnixRights(&messages[0])
		}
		orders <- o
	}
}

func launch(o order) (started news) {
	c := o.command
	attributes := &syscall.ProcAttr{Dir: c.Dir, Env: c.Env, Sys: ownGroup()}
	attributes.Sys.Pdeathsig = syscall.SIGKILL
	for _, fd := range o.files {
		defer syscall.Close(fd) // the program has its own
		attributes.Files = append(attributes.Files, uintptr(fd))
	}
	cores.PinThread(c.Cores)
	var err error
	if started.PID, err = syscall.ForkExec(c.Path, c.Args, attributes); err != nil && !errors.As(err, &started.Errno) {
		started.Errno = syscall.EINVAL
	}
	return started
}

// reap collects the children that have ended. It reports whether pid is among
// them, and whether any are left.
func reap(pid int) (status syscall.WaitStatus, ended, left bool) {
	for {
		var its syscall.WaitStatus
		switch reaped, err := syscall.Wait4(-1, &its, syscall.WNOHANG|syscall.WALL, nil); {
		case err != nil || reaped == 0:
			return status, ended, err == nil
		case reaped == pid:
			status, ended = its, true
		}
	}
}

// sweep kills until no child is left. It gives up on one that has become another user's.
func sweep(group int) {
	for deadline := time.Now().Add(killWait / 2); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, _, left := reap(0); !left {
			return
		}
		if group != 0 {
			killGroup(group) // at one stroke, however fast it forks
			group = 0
		}
		for _, pid := range descendants(os.Getpid()) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have gone
		}
	}
}

// descendants lists the processes beneath root, parents first.
func descendants(root int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The name in brackets may hold anything; the state and the parent follow it.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			parent, _ := strconv.Atoi(string(fields[1]))
			children[parent] = append(children[parent], pid)
		}
	}
	found := []int{root}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
		delete(children, found[i])
	}
	return found[1:]
}
