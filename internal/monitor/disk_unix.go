//go:build unix

package monitor

import "golang.org/x/sys/unix"

// DiskSpace returns the free and total bytes of the file system that holds dir.
func DiskSpace(dir string) (free, size uint64, err error) {
	var fs unix.Statfs_t
	err = unix.Statfs(dir, &fs)
	return fs.Bavail * uint64(fs.Bsize), fs.Blocks * uint64(fs.Bsize), err
}
