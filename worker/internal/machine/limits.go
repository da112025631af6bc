package machine

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// limits reads Linux's limits on this process from /proc and /sys. What it cannot read, as on any other system, is
// unlimited.
type limits struct {
	root fs.FS
	uid  int
}

func ownLimits() limits { return limits{os.DirFS("/"), os.Getuid()} }

var unlimited = math.Inf(1)

// freeThreads is how many more processes and threads may be started.
func (l limits) freeThreads() float64 {
	free := unlimited
	if most := l.read("proc/self/limits").limit("Max processes"); most < unlimited && l.uid != 0 { // ulimit -u does not bind root
		free = most - l.usersThreads()
	}
	for _, group := range l.cgroups("pids") {
		free = min(free, l.read(group, "pids.max").limit("")-l.read(group, "pids.current").amount(""))
	}
	return free
}

func (l limits) usersThreads() (threads float64) {
	processes, _ := fs.ReadDir(l.root, "proc")
	for _, process := range processes {
		if _, err := strconv.Atoi(process.Name()); err != nil {
			continue
		}
		if status := l.read("proc", process.Name(), "status"); status.amount("Uid:") == float64(l.uid) {
			threads += status.amount("Threads:")
		}
	}
	return threads
}

// freeMemory is in bytes. Cached files count as free.
func (l limits) freeMemory() float64 {
	_, free := l.tightestMemory(l.cgroups("memory"))
	return min(free, 1024*l.read("proc/meminfo").limit("MemAvailable:"))
}

// cgroups lists the folders of this process's control group and of those above it, in both versions of cgroups. A
// container sees its own group at the top, so some of the folders may not exist.
func (l limits) cgroups(controller string) (folders []string) {
	for line := range strings.Lines(string(l.read("proc/self/cgroup"))) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // an id, the controllers of version 1, and the group
		if len(fields) < 3 || fields[1] != "" && !slices.Contains(strings.Split(fields[1], ","), controller) {
			continue
		}
		top := path.Join("sys/fs/cgroup", fields[1])
		for group := path.Clean("/" + fields[2]); group != "/"; group = path.Dir(group) {
			folders = append(folders, top+group)
		}
		folders = append(folders, top)
	}
	return folders
}

// kernelFile is the text of a file in /proc or /sys, or empty if there is none.
type kernelFile string

func (l limits) read(name ...string) kernelFile {
	data, _ := fs.ReadFile(l.root, path.Join(name...))
	return kernelFile(data)
}

// number returns the first word after label, on the first line that begins with it, unless that is not a count.
func (f kernelFile) number(label string) (_ float64, ok bool) {
	_, rest, _ := strings.Cut("\n"+string(f), "\n"+label)
	for word := range strings.FieldsSeq(rest) {
		n, err := strconv.ParseUint(word, 10, 64)
		return float64(n), err == nil
	}
	return 0, false
}

// limit reads "max", "unlimited", -1 and a missing number as unlimited.
func (f kernelFile) limit(label string) float64 {
	if n, ok := f.number(label); ok {
		return n
	}
	return unlimited
}

// amount reads a missing number as 0.
func (f kernelFile) amount(label string) float64 {
	n, _ := f.number(label)
	return n
}
