package machine

import (
	"runtime"
	"strings"
)

// Cores is how many cores' time this process may use. A container's limit can make it a fraction, which Go's own
// count would round up, and never to fewer than two.
func Cores() float64 { return min(float64(runtime.GOMAXPROCS(0)), ownLimits().cores()) }

// WholeCores is how many games can have a core each, and at least one.
func WholeCores() int { return max(1, int(Cores())) }

func (l limits) cores() float64 {
	cores := unlimited
	for _, group := range l.cgroups("cpu") {
		quota, period, _ := strings.Cut(string(l.read(group, "cpu.max")), " ")
		cores = min(cores,
			kernelFile(quota).limit("")/max(1, kernelFile(period).amount("")),
			l.read(group, "cpu.cfs_quota_us").limit("")/max(1, l.read(group, "cpu.cfs_period_us").amount("")))
	}
	return cores
}
