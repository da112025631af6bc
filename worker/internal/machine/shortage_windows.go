package machine

import (
	"syscall"

	"golang.org/x/sys/windows"
)

var shortages = map[syscall.Errno]error{
	windows.ERROR_NO_PROC_SLOTS: ErrProcesses, windows.ERROR_MAX_THRDS_REACHED: ErrProcesses,
	windows.ERROR_NOT_ENOUGH_MEMORY: ErrMemory, windows.ERROR_OUTOFMEMORY: ErrMemory,
	windows.ERROR_COMMITMENT_LIMIT: ErrMemory, windows.ERROR_NO_SYSTEM_RESOURCES: ErrMemory,
	windows.ERROR_TOO_MANY_OPEN_FILES: ErrFiles,
	windows.ERROR_DISK_FULL:           ErrDisk, windows.ERROR_HANDLE_DISK_FULL: ErrDisk, windows.ERROR_DISK_QUOTA_EXCEEDED: ErrDisk,
}
