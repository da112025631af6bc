//go:build !race

package wasm

import "golang.org/x/sys/unix"

// limitMemory limits the memory of this whole process. That bounds what the cap on a module's own memory does not:
// its tables, its stack and its compilation.
func limitMemory(mebibytes int) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	limit.Cur = min(limit.Cur, uint64(mebibytes)<<20)
	return unix.Setrlimit(unix.RLIMIT_DATA, &limit)
}
