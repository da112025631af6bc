package machine

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestTheTightestMemoryLimitAndTheKernelsKills(t *testing.T) {
	for name, c := range map[string]struct {
		files       files
		limit, free float64
		kills       int64
	}{
		"another system": {nil, unlimited, unlimited, 0},
		"no cgroups":     {files{"proc/vmstat": "pgfault 9\noom_kill 7\n"}, unlimited, unlimited, 7},
		"a pod, with files in a tmpfs and in the page cache": {files{
			"proc/self/cgroup":            "0::/\n",
			"proc/vmstat":                 "oom_kill 7\n",
			"sys/fs/cgroup/memory.max":    "1000\n",
			"sys/fs/cgroup/memory.stat":   "anon 500\nfile 480\nkernel_stack 1\npagetables 2\nshmem 100\nshmem_thp 9\nslab_reclaimable 9\nslab_unreclaimable 4\n",
			"sys/fs/cgroup/memory.events": "max 40\noom 3\noom_kill 2\noom_group_kill 1\n",
		}, 1000, 393, 2},
		"a larger limit above, which is fuller": {files{
			"proc/self/cgroup":              "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max":  "1000\n",
			"sys/fs/cgroup/a/b/memory.stat": "anon 100\n",
			"sys/fs/cgroup/a/memory.max":    "5000\n",
			"sys/fs/cgroup/a/memory.stat":   "anon 4900\n",
		}, 5000, 100, 0},
		"version 1, without a limit": {files{
			"proc/self/cgroup":                           "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
			"sys/fs/cgroup/memory/memory.oom_control":    "oom_kill_disable 0\nunder_oom 0\noom_kill 5\n",
		}, unlimited, unlimited, 5},
	} {
		l := limitsOf(0, c.files)
		limit, free := l.tightestMemory(l.cgroups("memory"))
		check.Equal(t, name+": the limit", limit, c.limit)
		check.Equal(t, name+": free", free, c.free)
		check.Equal(t, name+": kills", l.oomKills(l.cgroups("memory")), c.kills)
	}
}
