// Package machine finds out what this machine lets a worker use, and what it has run out of. It goes only by the
// worker's own system calls, and never by what an engine says.
package machine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// With less than this to spare, the machine may have made an engine fail.
const (
	spareThreads = 32
	spareMemory  = 32 << 20
	spareDisk    = 256 << 10
)

// What a machine can run out of.
var (
	ErrProcesses = errors.New("the machine is out of processes")
	ErrMemory    = errors.New("the machine is out of memory")
	ErrFiles     = errors.New("the machine is out of file descriptors")
	ErrDisk      = errors.New("the disk is full")
)

// Advice says what to do about a shortage.
func Advice(shortage error) string {
	switch {
	case errors.Is(shortage, ErrDisk):
		return "make room"
	case errors.Is(shortage, ErrProcesses):
		return "lower --slots or --pool, or raise ulimit -u or the container's limit"
	case errors.Is(shortage, ErrFiles):
		return "lower --slots or --pool, or raise ulimit -n"
	}
	return "lower --slots or --pool"
}

// ShortageIn returns the shortage that made a system call fail with err, or nil if it failed for another reason.
func ShortageIn(err error) error {
	errno, _ := errors.AsType[syscall.Errno](err)
	return shortages[errno]
}

// Shortage returns what the machine is short of now, or nil. It tries the disks of dir and of temporary files.
func Shortage(dir string) error {
	if err := cmp.Or(tryDisk(dir), tryDisk(os.TempDir())); err != nil {
		return err
	}
	switch limits := ownLimits(); {
	case limits.freeThreads() < spareThreads:
		return ErrProcesses
	case limits.freeMemory() < spareMemory:
		return ErrMemory
	}
	return nil
}

// tryDisk writes a file, since a count of free space misses quotas and inodes, and is 0 on a read-only disk.
func tryDisk(dir string) error {
	f, err := os.CreateTemp(dir, ".outflank-probe-")
	if err == nil {
		_, err = f.Write(make([]byte, spareDisk))
		err = errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	shortage := ShortageIn(err)
	if errors.Is(shortage, ErrDisk) {
		return fmt.Errorf("%w at %s", shortage, dir)
	}
	return shortage
}
