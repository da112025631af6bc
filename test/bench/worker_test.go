package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// The baseline is a worker in a tenth as many tournaments, and the target at most 1.5 times its memory.
func BenchmarkWorkerInManyTournaments(b *testing.B) {
	megabytes := func(tournaments int) float64 {
		c := harness.NewCluster(harness.DirWithConfig(b, "games: 20\nengines: [{builtin: search}, {builtin: positional}]"))
		for i := range tournaments {
			c.Admin("submit", "t.yaml", "--set", fmt.Sprint("name=t", i))
		}
		w := c.StartWorker("one", "--slots", "2")
		peak := watchMemory(w)
		c.Coordinator.AwaitMetric(harness.CommittedGames, float64(20*tournaments))
		w.Kill()
		c.Coordinator.Kill()
		return peak()
	}
	few, many := megabytes(17), megabytes(170)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(many, "MB")
	b.ReportMetric(few, "baseline-MB")
	b.ReportMetric(many/few, "ratio")
}

// checkpoints plays a round robin of bots that each have a file of the given size, and take about 0.2 s for a pair.
// It returns the folder that each process ran in.
func checkpoints(b *testing.B, engines, size int, args ...string) (folders []string) {
	d := harness.DirWithConfig(b, "engines: [{glob: 'nets/*/run.sh', command: 'sh {file}'}]")
	for i := range engines {
		d.Write(fmt.Sprintf("nets/%02d/weights", i), fmt.Sprint(i, strings.Repeat("w", size)))
		d.Write(fmt.Sprintf("nets/%02d/run.sh", i), fmt.Sprintf("pwd >> %q; exec %q unhurried", d.Path("starts"), programs.Bot(b)))
	}
	_, _, games := d.Play(args...)
	harness.CheckTerminations(b, games, "normal")
	check.NoError(b, os.RemoveAll(d.Path("cache")))
	return strings.Fields(d.Read("starts"))
}

// The baseline is one copy of each engine for each slot, and the target at most that.
func BenchmarkCopiesOfFiles(b *testing.B) {
	const engines, slots, megabytes = 16, 2, 10
	copies := map[string]bool{}
	for _, folder := range checkpoints(b, engines, megabytes*1e6, "--slots", fmt.Sprint(slots), "--pool", "4", "--set", "games=4") {
		copies[folder] = true
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(copies)*megabytes), "MB-copied")
	b.ReportMetric(float64(len(copies))/(engines*slots), "ratio")
}

// The baseline is one start of each engine for each slot.
func BenchmarkProcessStarts(b *testing.B) {
	const engines = 12
	for _, slots := range []int{1, 2} {
		b.Run(fmt.Sprint(slots), func(b *testing.B) {
			starts := len(checkpoints(b, engines, 0, "--slots", fmt.Sprint(slots), "--set", "games=20"))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(starts), "starts")
			b.ReportMetric(float64(starts)/float64(engines*slots), "ratio")
		})
	}
}
