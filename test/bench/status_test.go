//go:build linux

package bench

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// The target is 300 MB for the JSON. The baseline is the text, which has no pairings.
func BenchmarkStatusOfAThousandEngines(b *testing.B) {
	var config strings.Builder
	config.WriteString("games: 2\nengines:\n")
	for i := range 1000 {
		fmt.Fprintf(&config, "  - {name: e%d, builtin: random}\n", i)
	}
	d := harness.DirWithConfig(b, config.String())
	d.Run(0, "run", "t.yaml", "--http", "off")
	megabytes := func(p *harness.Process) float64 {
		return float64(p.Cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	}
	baseline, full := d.Run(0, "status", "t"), d.Run(0, "status", "t", "--json")
	check.Equal(b, "pairings", strings.Count(full.Stdout.String(), `"pentanomial"`), 499_500)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(megabytes(baseline), "baseline-MB")
	b.ReportMetric(megabytes(full), "MB")
	b.ReportMetric(megabytes(full)/megabytes(baseline), "ratio")
}
