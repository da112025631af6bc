package monitor

import "golang.org/x/sys/windows"

// DiskSpace returns the free and total bytes of the file system that holds dir.
func DiskSpace(dir string) (free, size uint64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, &size, nil)
	}
	return free, size, err
}
