package process

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// readableSoon waits up to quickWait for fd, without telling Go's scheduler. That would give the thread's processor
// away after 20 µs, and getting it back costs more than the move of a fast Python bot.
func readableSoon(fd int) bool {
	poll, wait := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}, unix.NsecToTimespec(int64(quickWait))
	n, _, failed := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&wait)), 0, 0, 0)
	return failed == 0 && n > 0
}
