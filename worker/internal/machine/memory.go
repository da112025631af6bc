package machine

import (
	"strconv"
	"sync"
)

// noLimitFrom is where limits stop being real. Version 1 of cgroups spells "no limit" as a huge number.
const noLimitFrom = 1 << 60

var ownMemoryGroups = sync.OnceValue(func() []string { return ownLimits().cgroups("memory") })

// MemoryLimit returns the bytes that a container, a systemd unit or a batch job allows this process and its
// neighbours, and how many of them are free. Of several limits it takes the one with the least free. Without any, ok
// is false.
func MemoryLimit() (limit, free int64, ok bool) {
	most, left := ownLimits().tightestMemory(ownMemoryGroups())
	if most == unlimited {
		return 0, 0, false
	}
	return int64(most), int64(left), true
}

// tightestMemory counts as used only what the kernel cannot drop, which includes files in a tmpfs.
func (l limits) tightestMemory(groups []string) (limit, free float64) {
	limit, free = unlimited, unlimited
	for _, group := range groups {
		most, kinds := l.read(group, "memory.max").limit(""), []string{"anon ", "shmem ", "slab_unreclaimable ", "pagetables ", "kernel_stack "}
		if most == unlimited {
			most, kinds = l.read(group, "memory.limit_in_bytes").limit(""), []string{"total_rss ", "total_shmem "}
		}
		if most >= noLimitFrom {
			continue
		}
		left, used := most, l.read(group, "memory.stat")
		for _, kind := range kinds {
			left -= used.amount(kind)
		}
		if left < free {
			limit, free = most, left
		}
	}
	return limit, free
}

// TotalMemory is the most bytes that this process could ever have: the machine's, or those of MemoryLimit.
func TotalMemory() int64 {
	l := ownLimits()
	limit, _ := l.tightestMemory(ownMemoryGroups())
	return int64(min(limit, 1024*l.read("proc/meminfo").limit("MemTotal:"), noLimitFrom))
}

// MemoryOf adds up the bytes that processes hold, without the files that they have mapped. Pages that several of
// them share count for each.
func MemoryOf(pids []int) (bytes int64) {
	l := ownLimits()
	for _, pid := range pids {
		status := l.read("proc", strconv.Itoa(pid), "status")
		bytes += 1024 * int64(status.amount("RssAnon:")+status.amount("RssShmem:"))
	}
	return bytes
}

// OOMKills counts the processes that the kernel has killed for lack of memory: in this process's control group, or
// where that is not known, on the whole machine.
func OOMKills() int64 { return ownLimits().oomKills(ownMemoryGroups()) }

func (l limits) oomKills(groups []string) int64 {
	for _, group := range groups {
		for _, file := range []string{"memory.events", "memory.oom_control"} {
			if n, ok := l.read(group, file).number("oom_kill "); ok {
				return int64(n)
			}
		}
	}
	return int64(l.read("proc/vmstat").amount("oom_kill "))
}
