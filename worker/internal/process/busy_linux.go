package process

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Busy counts the processes beneath this one that are computing or reading from disk, and so not waiting for input.
func Busy() (count int, known bool) {
	for _, pid := range descendants(os.Getpid()) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid)) // the pattern is valid
		if slices.ContainsFunc(threads, isRunning) {
			count++
		}
	}
	return count, true
}

func isRunning(statFile string) bool {
	stat, _ := os.ReadFile(statFile) // the thread may have ended
	state := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D"))
}
