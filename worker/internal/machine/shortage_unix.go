//go:build unix

package machine

import "syscall"

var shortages = map[syscall.Errno]error{
	syscall.EAGAIN: ErrProcesses,
	syscall.ENOMEM: ErrMemory, syscall.ENOBUFS: ErrMemory,
	syscall.EMFILE: ErrFiles, syscall.ENFILE: ErrFiles,
	syscall.ENOSPC: ErrDisk, syscall.EDQUOT: ErrDisk,
}
