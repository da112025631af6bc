package machine

import (
	"testing"
	"testing/fstest"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAFingerprintHasTheInstructionsButNotTheClockRate(t *testing.T) {
	of := func(cpuinfo, system string) string {
		return limits{root: fstest.MapFS{"proc/cpuinfo": {Data: []byte(cpuinfo)}, "etc/os-release": {Data: []byte(system)}}}.hardwareAndSystem()
	}
	const core = "cpu MHz\t\t: 2000\nflags\t\t: sse2 avx2\n"
	usual := of(core, "12")
	check.Equal(t, "another rate, and more cores", of("cpu MHz\t\t: 3100\nflags\t\t: sse2 avx2\n"+core, "12"), usual)
	check.Equal(t, "other instructions", of("cpu MHz\t\t: 2000\nflags\t\t: sse2\n", "12") == usual, false)
	check.Equal(t, "another system", of(core, "13") == usual, false)
}
