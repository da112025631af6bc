// Package sandbox describes the bubblewrap sandbox of an engine with "sandbox: true": what is seen in it, which
// system calls work there, and how its bounds are measured. Package process starts it, and package wasm is the
// other way to confine an engine.
package sandbox

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	// WorkDir is where an engine has its files. It shares one file system in memory with the rest of tempDir.
	WorkDir         = tempDir + "/bot"
	tempDir         = "/tmp"
	sharedMemoryDir = "/dev/shm"
	// Port is where a bot that dials a port finds the worker. Each sandbox has a network of its own.
	Port = 4000
	// MaxOutput is how many bytes may be printed for one move, or by one build.
	MaxOutput = spec.MaxSandboxOutputMiB << 20
)

// ErrUnavailable begins each error which says that this machine cannot make sandboxes.
var ErrUnavailable = errors.New("this machine cannot make a sandbox")

// Bounds are what all the processes of a sandbox may use together.
type Bounds struct {
	MemoryMiB int
	// DiskMiB is for what is written, beyond the files that the sandbox starts with.
	DiskMiB int
	// Threads is how many threads the engine is meant to think with.
	Threads int
}

// Tasks is the bound on processes and threads.
func (b Bounds) Tasks() int { return spec.SandboxTasks(b.Threads) }

// Settings say what a sandbox has.
type Settings struct {
	Bounds
	View View
	// Files is the worker's folder of which WorkDir starts as a copy, or "".
	Files string
	// Listen opens Port.
	Listen bool
}

// Environment is all that a program finds in its environment, beside its engine's env. Runtimes size their heaps and
// their pools of threads by the whole machine unless they are told otherwise, and would then pass the bounds.
func (s *Settings) Environment() []string {
	threads := strconv.Itoa(max(1, s.Threads))
	return []string{
		"PATH=" + s.View.searchPath(), "HOME=" + tempDir, "USER=bot", "OUTFLANK_SANDBOXED=1", "LANG=C.UTF-8", "PYTHONUNBUFFERED=1",
		"OMP_NUM_THREADS=" + threads, "GOMAXPROCS=" + threads,
		fmt.Sprintf("JAVA_TOOL_OPTIONS=-XX:MaxRAM=%dm -XX:MaxRAMPercentage=60 -XX:ActiveProcessorCount=%s", s.MemoryMiB, threads),
		fmt.Sprintf("NODE_OPTIONS=--max-old-space-size=%d", max(16, s.MemoryMiB*3/4)),
	}
}

// Breach is a bound that was passed. Its text follows the name of the engine or the command.
type Breach string

func (b Breach) Error() string { return string(b) }

// TooMuchOutput is the breach of MaxOutput.
func TooMuchOutput() Breach {
	return Breach(fmt.Sprintf("passed its output limit: it printed more than %d MiB at one go; print less, and look for a loop that never ends", MaxOutput>>20))
}

func (b Bounds) tooMuchMemory() Breach {
	return Breach(fmt.Sprintf("passed its memory limit of %d MiB, which counts all its processes; keep less, as in tables and caches", b.MemoryMiB))
}

// maxSharedMapping is the largest piece of anonymous shared memory. Each piece counts as this much, because its
// true size cannot be seen once a part of it is unmapped. The filter compares 32 bits.
func (b Bounds) maxSharedMapping() int64 { return min(int64(b.MemoryMiB)<<20/16, 1<<31) }

func (b Bounds) tooLargeAMapping() Breach {
	return Breach(fmt.Sprintf("passed its memory limit of %d MiB, of which one anonymous shared mapping may take a sixteenth; use MAP_PRIVATE, or a file in /dev/shm", b.MemoryMiB))
}

func (b Bounds) tooMuchDisk() Breach {
	return Breach(fmt.Sprintf("passed its disk limit of %d MiB; write fewer or smaller files, or remove old ones", b.DiskMiB))
}

func (b Bounds) tooManyTasks() Breach {
	return Breach(fmt.Sprintf("passed its limit of %d processes and threads; start fewer, and wait for each one to end", b.Tasks()))
}
