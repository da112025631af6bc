package bench

import (
	"fmt"
	"log/slog"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// finishTournaments plays t.yaml under new names until the directory's store has so many, and stops.
func finishTournaments(d *harness.Dir, from, to int) {
	c := harness.NewCluster(d)
	worker := c.StartWorker("one")
	conn, err := broker.Dial(d.Context(), c.URL, broker.Access{TokenFile: d.Path("outflank-data/admin.token")}, slog.New(slog.DiscardHandler))
	check.NoError(d, err)
	defer conn.Close()
	match, err := config.Load(d.Path("t.yaml"), nil, nil)
	check.NoError(d, err)
	for i := from; i < to; i++ {
		match.Spec.Name = fmt.Sprint("t", i)
		_, err := broker.Call[report.Progress](d.Context(), conn, wire.SubmitSubject, &match.Spec)
		check.NoError(d, err)
		if i%50 == 49 || i == to-1 {
			c.Coordinator.AwaitMetric(`outflank_tournaments{state="finished"}`, float64(i+1))
		}
	}
	worker.Kill()
	<-c.Coordinator.Signal(syscall.SIGTERM).Exited
}

// A coordinator starts on 3,000 finished tournaments, and the baseline is 300. The targets are ratios of 2 for the
// time and 1.5 for the memory.
func BenchmarkManyTournaments(b *testing.B) {
	d := harness.DirWithConfig(b, "games: 4\nopenings: {random: 4}\n"+harness.InstantGames)
	open := func() (seconds, cpu, megabytes float64) {
		var times []float64
		for range 7 {
			c, began := harness.NewStoppedCluster(d), time.Now()
			c.StartCoordinator()
			times = append(times, time.Since(began).Seconds())
			peak := watchMemory(c.Coordinator)
			time.Sleep(100 * time.Millisecond)
			c.Coordinator.Signal(syscall.SIGTERM)
			megabytes = max(megabytes, peak())
			cpu += (c.Coordinator.Cmd.ProcessState.UserTime() + c.Coordinator.Cmd.ProcessState.SystemTime()).Seconds()
		}
		slices.Sort(times)
		return times[len(times)/2], cpu, megabytes
	}
	finishTournaments(d, 0, 300)
	baseSeconds, baseCPU, baseMegabytes := open()
	finishTournaments(d, 300, 3000)
	seconds, cpu, megabytes := open()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds, "s")
	b.ReportMetric(megabytes, "MB")
	b.ReportMetric(seconds/baseSeconds, "time-ratio")
	b.ReportMetric(cpu/baseCPU, "cpu-ratio")
	b.ReportMetric(megabytes/baseMegabytes, "memory-ratio")
}
