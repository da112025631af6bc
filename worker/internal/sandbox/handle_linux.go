package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Handle is the worker's way into a sandbox, to move files and to measure what its programs use.
type Handle struct {
	bounds Bounds
	// These are the sandbox's /proc, /dev/shm and WorkDir.
	processes, sharedMemory, work *os.File
	// Listener is on Port, if the settings ask for it.
	Listener *net.TCPListener
	// ownFiles is the room that the sandbox's files took at its start.
	ownFiles int64

	// mu keeps a check from using a descriptor that has been closed, and may be another sandbox's by now.
	mu     sync.RWMutex
	closed bool
}

// NewHandle takes over the descriptors that Enter has returned, and copies the files into the sandbox.
func (s *Settings) NewHandle(descriptors []int) (_ *Handle, err error) {
	open := func(i int) *os.File { return os.NewFile(uintptr(descriptors[i]), "sandbox") }
	h := &Handle{bounds: s.Bounds, processes: open(0), sharedMemory: open(1), work: open(2)}
	if s.Listen {
		socket := open(3)
		defer socket.Close()
		var listener net.Listener
		listener, err = net.FileListener(socket)
		h.Listener, _ = listener.(*net.TCPListener)
	}
	if err == nil && s.Files != "" {
		err = copyTree(s.Files, h.Dir(), math.MaxInt64, owner())
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	h.ownFiles = roomUsed(h.work)
	return h, nil
}

// Dir is a path by which the worker reaches WorkDir. Links in it lead to the worker's own files, and must not be followed.
func (h *Handle) Dir() string { return pathOf(h.work) }

func pathOf(f *os.File) string { return fmt.Sprint("/proc/self/fd/", f.Fd()) }

// Export replaces what is in the worker's folder dir with what is in WorkDir. No program may be running. The error
// is a Breach if the files are at fault.
func (h *Handle) Export(dir string) error {
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	err := copyTree(h.Dir(), dir, h.ownFiles+int64(h.bounds.DiskMiB)<<20, 0)
	if errors.Is(err, errNoRoom) {
		return h.bounds.tooMuchDisk()
	} else if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) || errors.Is(err, syscall.ENAMETOOLONG) {
		return Breach(fmt.Sprintf("left a file that cannot be kept: %.200v", err))
	}
	return err
}

func copyTree(from, to string, room int64, owner int) (err error) {
	c := treeCopy{room: room, owner: owner}
	if c.from, err = os.OpenRoot(from); err != nil {
		return err
	}
	defer c.from.Close()
	if c.to, err = os.OpenRoot(to); err != nil {
		return err
	}
	defer c.to.Close()
	return c.run()
}

// Close lets go of the sandbox's file systems, whose memory is free once its processes have ended too.
func (h *Handle) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	h.processes.Close()
	h.sharedMemory.Close()
	h.work.Close()
	if h.Listener != nil {
		h.Listener.Close()
	}
}

// roomUsed measures the file system that dir is on, with its removed files that are still open.
func roomUsed(dir *os.File) int64 {
	const perName = 1024 // about what the kernel keeps for a file
	var s unix.Statfs_t
	if unix.Fstatfs(int(dir.Fd()), &s) != nil {
		return 0
	}
	return int64(s.Blocks-s.Bfree)*int64(s.Bsize) + int64(s.Files-s.Ffree)*perName //nolint:unconvert // it has 32 bits on some CPUs
}
