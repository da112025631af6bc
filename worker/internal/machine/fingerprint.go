package machine

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Fingerprint differs between two machines that may not be able to run each other's binaries. It has the host's name,
// since a compiler may look at anything there, such as its libraries or its GPU, and also the CPU and the system,
// since containers and cloned machines share names.
var Fingerprint = sync.OnceValue(func() string {
	host, _ := os.Hostname() // the rest must do without it
	return strings.Join([]string{host, runtime.GOOS, runtime.GOARCH, ownLimits().hardwareAndSystem()}, "\n")
})

// cpuFacts are the lines of /proc/cpuinfo that decide what -march=native means, on x86, ARM, POWER and RISC-V.
var cpuFacts = []string{"vendor_id", "cpu family", "model", "model name", "flags", "Features", "CPU implementer", "CPU part", "cpu", "isa"}

func (l limits) hardwareAndSystem() string {
	var facts []string
	for line := range strings.Lines(string(l.read("proc/cpuinfo"))) {
		name, _, _ := strings.Cut(line, ":")
		if slices.Contains(cpuFacts, strings.TrimSpace(name)) && !slices.Contains(facts, line) {
			facts = append(facts, line)
		}
	}
	return strings.Join(facts, "") + string(l.read("etc/os-release"))
}
