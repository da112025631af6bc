package sandbox

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxOpenFiles is for each process. It also bounds the descriptors in transit on sockets, which no check can see.
const maxOpenFiles = 256

// hostsFile is the sandbox's /etc/hosts, for a bot that dials its port on "localhost".
const hostsFile = tempDir + "/.hosts"

// ForEnter returns what Enter needs of the settings, as an argument for the sandbox's first process.
func (s *Settings) ForEnter() string { return fmt.Sprint(s.MemoryMiB, s.Threads, s.Listen) }

// Enter completes a sandbox from within, in its first process. The programs that the calling thread starts are
// confined from then on. It calls send with the descriptors for NewHandle, and returns the Pgid with which a program
// can be started in a new process group.
func Enter(settings string, send func(descriptors []int)) (newGroup int, err error) {
	var s Settings
	if _, err := fmt.Sscan(settings, &s.MemoryMiB, &s.Threads, &s.Listen); err != nil {
		return 0, err
	}
	if os.Getuid() == 0 {
		if err := errors.Join(syscall.Setgroups(nil), syscall.Setgid(nobody), syscall.Setuid(nobody)); err != nil {
			return 0, err
		}
	}
	if err := os.WriteFile(hostsFile, []byte("127.0.0.1 localhost sandbox\n"), 0o644); err != nil {
		return 0, err
	}
	// Programs have the same user as this process, and could otherwise read its memory and take its descriptors.
	if err := errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), os.MkdirAll(WorkDir, 0o755)); err != nil {
		return 0, err
	}
	var descriptors []int
	for _, dir := range []string{"/proc", sharedMemoryDir, WorkDir} {
		fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return 0, err
		}
		descriptors = append(descriptors, fd)
	}
	if s.Listen {
		fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err = errors.Join(err, unix.Bind(fd, &unix.SockaddrInet4{Port: Port, Addr: [4]byte{127, 0, 0, 1}}), unix.Listen(fd, 1)); err != nil {
			return 0, err
		}
		descriptors = append(descriptors, fd)
	}
	if newGroup, err = s.restrictSystemCalls(); err != nil {
		return 0, err
	}
	// Under maxOpenFiles, other sandboxes' descriptors in transit could make this fail.
	send(descriptors)
	return newGroup, setLimits(s.Tasks())
}

func setLimits(tasks int) error {
	// A core limit of 1, unlike 0, also keeps a dump from the machine's crash reporter.
	limits := map[int]uint64{unix.RLIMIT_NOFILE: maxOpenFiles, unix.RLIMIT_CORE: 1, unix.RLIMIT_SIGPENDING: 1024}
	// The worker stops a program at its bound, and can say why. This only ends a burst between two of its looks.
	// Before Linux 5.14 it would count the user's processes outside the sandbox too.
	if linuxAtLeast(5, 14) {
		limits[unix.RLIMIT_NPROC] = 4 * uint64(tasks)
	} else {
		delete(limits, unix.RLIMIT_SIGPENDING)
	}
	for resource, most := range limits {
		var limit syscall.Rlimit
		if err := syscall.Getrlimit(resource, &limit); err != nil {
			return err
		}
		most = min(most, limit.Max)
		if err := syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most}); err != nil {
			return err
		}
	}
	return nil
}

func linuxAtLeast(wantedMajor, wantedMinor int) bool {
	var name unix.Utsname
	var major, minor int
	if unix.Uname(&name) != nil {
		return false
	}
	_, err := fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &major, &minor)
	return err == nil && (major > wantedMajor || major == wantedMajor && minor >= wantedMinor)
}
