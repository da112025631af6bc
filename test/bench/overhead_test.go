package bench

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// Everything runs on one core. The target is a ratio of a third.
func BenchmarkOutsideMoves(b *testing.B) {
	const games = 10_000
	cc, taskset := testenv.Program(b, "cc", "gcc"), testenv.Program(b, "taskset", "util-linux")
	d := harness.NewDir(b)
	for _, name := range []string{"pingpong", "instant"} {
		d.Command(cc, "-O2", "-o", name, filepath.Join(testenv.Root(b), "test", "bench", "testdata", name+".c")).Start().Wait(0)
	}
	d.Write("t.yaml", fmt.Sprint("engines: [{name: a, command: ./instant}, {name: b, command: ./instant}]\ngames: ", games))
	_, _, played := d.Play()
	harness.CheckTerminations(b, played, "normal")
	var moves, seconds, trips float64
	for _, g := range played {
		moves += float64(len(g.Moves)/2 - g.OpeningPlies)
	}
	for round := range rounds {
		began := time.Now()
		p := d.Command(taskset, "-c", "0", programs.Outflank(b), "run", "t.yaml", "--json", "--data", fmt.Sprint(round)).Start().Wait(0)
		seconds += time.Since(began).Seconds() / rounds
		check.Equal(b, "forfeits", harness.Forfeits(p.Report()), map[string]int64{"a": 0, "b": 0})
		rate, err := strconv.ParseFloat(strings.TrimSpace(d.Command(taskset, "-c", "0", "./pingpong").Start().Wait(0).Stdout.String()), 64)
		check.NoError(b, err)
		trips += rate / rounds
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(moves/seconds, "moves/s")
	b.ReportMetric(trips, "baseline-trips/s")
	b.ReportMetric(moves/seconds/trips, "ratio")
}
