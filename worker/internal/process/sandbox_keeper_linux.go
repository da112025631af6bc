package process

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// Beside its socket, a keeper in a sandbox inherits this executable, which is not among the sandbox's files, and the
// worker's /proc, since the sandbox's is read-only.
const (
	selfFD, workersProcFD = 4, 5
	sandboxedSelf         = "/proc/self/fd/4"
)

// runSandboxKeeper is runKeeper for the first process of a sandbox. When it exits, the kernel kills all the others.
func runSandboxKeeper(socket *net.UnixConn, settings string) error {
	offerToOOMKiller(fmt.Sprint("/proc/self/fd/", workersProcFD))
	if err := errors.Join(unix.Close(selfFD), unix.Close(workersProcFD)); err != nil {
		return err
	}
	newGroup, err := sandbox.Enter(settings, func(descriptors []int) { sendReport(socket, keeperReport{}, descriptors...) })
	if err != nil {
		return err
	}
	exits := make(chan os.Signal, 1)
	signal.Notify(make(chan os.Signal, 1)) // so that no signal from a program ends the keeper
	signal.Notify(exits, syscall.SIGCHLD)
	ignorePausedChildren()
	serve(socket, exits, nil, func(request keeperRequest) keeperReport {
		request.command.Path = lookUp(request.command)
		return startProgram(request, &syscall.SysProcAttr{Setpgid: true, Pgid: newGroup})
	})
	return nil
}

// lookUp finds a bare name in the command's own PATH. The worker must not, as it sees other files.
func lookUp(c *Command) string {
	for _, variable := range c.Env {
		if folders, ok := strings.CutPrefix(variable, "PATH="); ok {
			_ = os.Setenv("PATH", folders) // a value that cannot be set finds nothing
		}
	}
	if strings.Contains(c.Path, "/") {
		return c.Path
	}
	path, _ := exec.LookPath(c.Path) // an empty path cannot be run, which is reported
	return path
}

// ignorePausedChildren keeps SIGCHLD for a child's exit. The keeper would otherwise wake twice for each move.
func ignorePausedChildren() {
	const noChildStop, maskSize = 1, 8
	var action struct{ handler, flags, restorer, mask uint64 }
	if _, _, failed := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), 0, uintptr(unsafe.Pointer(&action)), maskSize, 0, 0); failed == 0 {
		action.flags |= noChildStop
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0) // it only saves time
	}
}
