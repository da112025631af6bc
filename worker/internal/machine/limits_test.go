package machine

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

type files map[string]string

func limitsOf(uid int, all files) limits {
	root := fstest.MapFS{}
	for name, text := range all {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return limits{root, uid}
}

func TestFreeThreadsAndMemory(t *testing.T) {
	ulimit := files{
		"proc/self/limits": "Limit  Soft Limit  Hard Limit  Units\nMax cpu time  unlimited  unlimited  seconds\nMax processes  100  200  processes\n",
		"proc/self/status": "Uid:\t1000\t1000\nThreads:\t9\n",
		"proc/7/status":    "Uid:\t1000\t1000\nThreads:\t9\n",
		"proc/8/status":    "Uid:\t1000\t0\nThreads:\t1\n",
		"proc/9/status":    "Uid:\t33\t33\nThreads:\t50\n",
		"proc/meminfo":     "MemTotal:  900 kB\nMemAvailable:  3 kB\n",
	}
	for name, c := range map[string]struct {
		limits          limits
		threads, memory float64
	}{
		"another system": {limitsOf(-1, nil), unlimited, unlimited},
		"ulimit":         {limitsOf(1000, ulimit), 90, 3072},
		"root":           {limitsOf(0, ulimit), unlimited, 3072},
		"version 2, with the tighter limits above": {limitsOf(0, files{
			"proc/self/cgroup":               "0::/a/b\n",
			"sys/fs/cgroup/a/b/pids.max":     "max\n",
			"sys/fs/cgroup/a/b/pids.current": "5\n",
			"sys/fs/cgroup/a/pids.max":       "64\n",
			"sys/fs/cgroup/a/pids.current":   "60\n",
			"sys/fs/cgroup/a/memory.max":     "1000\n",
			"sys/fs/cgroup/a/memory.stat":    "anon_thp 1\nanon 600\nfile 400\n",
		}), 4, 400},
		"version 1, in a container": {limitsOf(0, files{
			"proc/self/cgroup":                           "8:pids:/docker/1f\n4:memory:/docker/1f\n",
			"sys/fs/cgroup/pids/pids.max":                "20\n",
			"sys/fs/cgroup/pids/pids.current":            "13\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n",
			"sys/fs/cgroup/memory/memory.stat":           "rss 1\ntotal_rss 900\n",
		}), 7, 100},
	} {
		if threads, memory := c.limits.freeThreads(), c.limits.freeMemory(); threads != c.threads || memory != c.memory {
			t.Errorf("%s: got %v threads and %v bytes, want %v and %v", name, threads, memory, c.threads, c.memory)
		}
	}
}

func TestTheCoresOfAContainer(t *testing.T) {
	for want, all := range map[float64]files{
		unlimited: {"proc/self/cgroup": "1:cpu:/\n0::/\n", "sys/fs/cgroup/cpu.max": "max 100000\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n"},
		0.5:       {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "50000 100000\n"},
		1:         {"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/cpu.max": "100000 100000\n", "sys/fs/cgroup/a/b/cpu.max": "400000 100000\n"},
		2.5: {
			"proc/self/cgroup":                            "3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  "25000\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "10000\n",
		},
	} {
		if got := limitsOf(0, all).cores(); got != want {
			t.Errorf("got %v cores, want %v", got, want)
		}
	}
}

func FuzzLimits(f *testing.F) {
	f.Add("0::/../a\n1:pids,memory:b\n", "max 100000\n")
	f.Fuzz(func(t *testing.T, groups, text string) {
		l := limitsOf(1, files{"proc/self/cgroup": groups, "proc/meminfo": text, "sys/fs/cgroup/pids.max": text, "sys/fs/cgroup/pids.current": text})
		if math.IsNaN(l.freeThreads()) || math.IsNaN(l.freeMemory()) {
			t.Error("a limit is not a number")
		}
	})
}

func TestOnlyAnErrnoShowsAShortage(t *testing.T) {
	testenv.Unix(t)
	for err, want := range map[error]error{
		&fs.PathError{Op: "cannot run", Err: syscall.EAGAIN}: ErrProcesses,
		fmt.Errorf("fetching: %w", syscall.ENOSPC):           ErrDisk,
		syscall.EMFILE:                     ErrFiles,
		syscall.ENOMEM:                     ErrMemory,
		syscall.ENOENT:                     nil,
		errors.New(syscall.ENOSPC.Error()): nil,
	} {
		if got := ShortageIn(err); !errors.Is(got, want) {
			t.Errorf("%v gave %v, want %v", err, got, want)
		}
	}
}

func TestASoundMachineHasNoShortage(t *testing.T) {
	dir := t.TempDir()
	check.NoError(t, Shortage(dir))
	check.NoError(t, Shortage("/proc")) // cannot be written, and has no free space
	left, _ := os.ReadDir(dir)
	check.Equal(t, "files left", len(left), 0)
}
