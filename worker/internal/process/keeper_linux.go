package process

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
)

const (
	// keeperName leaves "outflank" out, so that "pkill outflank" spares the keepers and they can clean up.
	keeperName     = "engine-keeper"
	killRequest    = "kill"
	maxRequestSize = 192 << 10
)

// A keeper is this executable, started under keeperName to run a program for a worker. It is a subreaper, so
// whatever the program spawns stays beneath it, even after setsid or a double fork. It kills all those processes
// when the program exits, or when its socket to the worker closes, as happens after a kill -9 of the worker.
func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		runKeeper()
		os.Exit(0)
	} else if len(os.Args) == 3 && os.Args[0] == sandboxedSelf && os.Args[1] == keeperName {
		socket, err := openKeepersSocket()
		if err == nil {
			err = runSandboxKeeper(socket, os.Args[2])
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(0)
	}
}

// keeperReport tells the worker that a program has started (PID), could not start (Errno), or has exited (Status).
type keeperReport struct {
	PID    int
	Errno  syscall.Errno
	Status syscall.WaitStatus
	// PeakMemory comes with Status. It is the most bytes that the program, or a child that it waited for, has held.
	PeakMemory int64
}

// keeperRequest asks a keeper to start command with files as its standard streams. A nil command asks it to kill
// the running program.
type keeperRequest struct {
	command *Command
	files   []int
}

// runKeeper serves the worker's requests until the socket closes. It must run on the main thread: a program is
// killed when the thread that forked it dies, and inherits that thread's cores.
func runKeeper() {
	socket, err := openKeepersSocket()
	if err != nil || unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return
	}
	_ = os.WriteFile("/proc/self/comm", []byte(keeperName), 0) // only sets the name that ps shows
	offerToOOMKiller("/proc")
	exits, stop := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	serve(socket, exits, stop, func(request keeperRequest) keeperReport { return startProgram(request, ownGroup()) })
}

func openKeepersSocket() (*net.UnixConn, error) { return openSocket(3) }

func sendReport(socket *net.UnixConn, report keeperReport, descriptors ...int) {
	data, _ := json.Marshal(report) // integers always encode
	var rights []byte
	if len(descriptors) > 0 {
		rights = unix.UnixRights(descriptors...)
	}
	_, _, _ = socket.WriteMsgUnix(data, rights, nil) // readRequests notices a dead worker
}

// serve runs programs until the socket closes or stop has a signal.
func serve(socket *net.UnixConn, exits, stop <-chan os.Signal, start func(keeperRequest) keeperReport) {
	requests := make(chan keeperRequest)
	go readRequests(socket, requests)
	pid := 0
	defer func() { killDescendants(pid) }()
	for {
		select {
		case <-stop:
			return
		case request, open := <-requests:
			if !open {
				return
			} else if request.command != nil {
				started := start(request)
				pid = started.PID
				sendReport(socket, started)
			} else if pid != 0 {
				_ = syscall.Kill(pid, syscall.SIGKILL) // the pid cannot be reused before it is reaped
			}
		case <-exits:
			if exit, ended, _ := reap(pid); ended {
				killDescendants(pid)
				pid = 0
				sendReport(socket, exit)
			}
		}
	}
}

func readRequests(socket *net.UnixConn, requests chan<- keeperRequest) {
	defer close(requests)
	for data, control := make([]byte, maxRequestSize), make([]byte, unix.CmsgSpace(3*4)); ; {
		size, controlSize, _, _, err := socket.ReadMsgUnix(data, control)
		if err != nil || size == 0 {
			return
		}
		var request keeperRequest
		if string(data[:size]) != killRequest {
			messages, _ := unix.ParseSocketControlMessage(control[:controlSize])
			if json.Unmarshal(data[:size], &request.command) != nil || len(messages) != 1 {
				return
			}
			request.files, _ = unix.ParseUnixRights(&messages[0])
		}
		requests <- request
	}
}

func startProgram(request keeperRequest, group *syscall.SysProcAttr) (started keeperReport) {
	c := request.command
	attributes := &syscall.ProcAttr{Dir: c.Dir, Env: c.Env, Sys: group}
	attributes.Sys.Pdeathsig = syscall.SIGKILL
	for _, fd := range request.files {
		defer syscall.Close(fd) // the program has its own copies
		attributes.Files = append(attributes.Files, uintptr(fd))
	}
	cores.PinThread(c.Cores)
	var err error
	if started.PID, err = syscall.ForkExec(c.Path, c.Args, attributes); err != nil && !errors.As(err, &started.Errno) {
		started.Errno = syscall.EINVAL
	}
	return started
}

// reap collects the children that have exited. It reports whether pid is among them, and whether any children are
// left.
func reap(pid int) (exit keeperReport, ended, left bool) {
	for {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		switch reaped, err := syscall.Wait4(-1, &status, syscall.WNOHANG|syscall.WALL, &usage); {
		case err != nil || reaped == 0:
			return exit, ended, err == nil
		case reaped == pid:
			exit, ended = keeperReport{Status: status, PeakMemory: int64(usage.Maxrss) << 10}, true //nolint:unconvert // it has 32 bits on some CPUs
		}
	}
}

// killDescendants kills the process group, if it is not 0, and everything else beneath the keeper. It gives up
// after a while, since a process that has changed its user cannot be killed.
func killDescendants(group int) {
	for deadline := time.Now().Add(killWait / 2); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if _, _, left := reap(0); !left {
			return
		}
		if group != 0 {
			killGroup(group) // atomic, however fast the program forks
			group = 0
		}
		for _, pid := range descendants(os.Getpid()) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // the process may have exited
		}
	}
}
