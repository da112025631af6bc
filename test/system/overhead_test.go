package system

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// Everything runs on one core. The target is a ratio of a third.
func BenchmarkOutsideMoves(b *testing.B) {
	const games = 10_000
	cc, taskset := testenv.Program(b, "cc", "gcc"), testenv.Program(b, "taskset", "util-linux")
	d := newDesk(b)
	for _, name := range []string{"pingpong", "instant"} {
		d.command(cc, "-O2", "-o", name, filepath.Join(testenv.Root(b), "test", "system", "testdata", name+".c")).start().wait(0)
	}
	d.write("t.yaml", fmt.Sprint("engines: [{name: a, command: ./instant}, {name: b, command: ./instant}]\ngames: ", games))
	_, _, played := d.play()
	allEnd(b, played, "normal")
	var moves, seconds, trips float64
	for _, g := range played {
		moves += float64(len(g.Moves)/2 - g.OpeningPlies)
	}
	for round := range rounds {
		began := time.Now()
		p := d.command(taskset, "-c", "0", outflank(b), "run", "t.yaml", "--json", "--data", fmt.Sprint(round)).start().wait(0)
		seconds += time.Since(began).Seconds() / rounds
		equal(b, "forfeits", forfeits(p.report()), map[string]int64{"a": 0, "b": 0})
		rate, err := strconv.ParseFloat(strings.TrimSpace(d.command(taskset, "-c", "0", "./pingpong").start().wait(0).stdout.String()), 64)
		must(b, err)
		trips += rate / rounds
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(moves/seconds, "moves/s")
	b.ReportMetric(trips, "baseline-trips/s")
	b.ReportMetric(moves/seconds/trips, "ratio")
}
