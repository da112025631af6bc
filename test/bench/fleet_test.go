package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// The baseline is slots that never wait, and the target 0.95 of it. Only committed games count.
func BenchmarkFleet(b *testing.B) {
	const slots, warmUp, span = 8, 10 * time.Second, 20 * time.Second
	for _, workers := range []int{100, 1000} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			d := harness.DirWithConfig(b, harness.FakeWorkerMatch)
			d.Env = append(d.Env, "OUTFLANK_RECHECK=off") // a fake worker would count a replay as a game
			c := harness.NewCluster(d)
			megabytes := watchMemory(c.Coordinator)
			c.Admin("submit", "t.yaml")
			ctx, stop := context.WithCancel(b.Context())
			var fleet sync.WaitGroup
			var games atomic.Int64
			defer fleet.Wait()
			defer stop()
			for i := range workers {
				p := c.NewFakeWorker(ctx, fmt.Sprint("w", i), slots)
				fleet.Go(func() {
					for wait := rand.N(wire.HeartbeatEvery); retry.Sleep(ctx, wait) == nil; wait = wire.HeartbeatEvery {
						_ = p.SendHeartbeat(ctx) // a lost heartbeat is made up for by the next
					}
				})
				for range slots {
					fleet.Go(func() { idleThroughJobs(ctx, p, &games) })
				}
			}
			time.Sleep(warmUp)
			const cpu = "outflank_process_cpu_seconds_total"
			cpuBefore, began, before := c.Coordinator.Metric(cpu), time.Now(), games.Load()
			time.Sleep(span)
			rate := float64(games.Load()-before) / time.Since(began).Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(rate, "games/s")
			b.ReportMetric(rate/float64(workers*slots), "ratio")
			b.ReportMetric((c.Coordinator.Metric(cpu)-cpuBefore)/time.Since(began).Seconds(), "cores")
			b.ReportMetric(c.Coordinator.Metric(`outflank_job_retries_total{reason="lost"}`), "lost-jobs")
			if settled := float64(games.Load()); c.Coordinator.Metric(harness.CommittedGames) < settled-float64(workers*slots) {
				b.Errorf("fewer than the %v settled games were committed", settled)
			}
			c.Coordinator.Kill()
			b.ReportMetric(megabytes(), "MB")
		})
	}
}

// idleThroughJobs is a slot that sleeps for its games. As in a worker, one result
// may await its commit while the next job is played.
func idleThroughJobs(ctx context.Context, p *harness.FakeWorker, games *atomic.Int64) {
	var report sync.WaitGroup
	defer report.Wait()
	jobs := p.Conn.Puller()
	for _ = retry.Sleep(ctx, rand.N(2*time.Second)); ctx.Err() == nil; {
		msg, job := p.PullJob(ctx, jobs)
		if msg == nil {
			continue
		}
		began := time.Now()
		p.Hold(job.ID)
		var pairs []*referee.Pair
		for _, span := range job.Spans {
			for rep := span.From; rep < span.To; rep++ {
				pairs = append(pairs, p.Pair(span.Key, rep))
			}
		}
		result, count := p.Result(job.ID, pairs...), 2*len(pairs)
		_ = retry.Sleep(ctx, time.Duration(count)*time.Second-time.Since(began))
		report.Wait()
		report.Go(func() {
			p.SendResult(ctx, result)
			games.Add(int64(count))
			p.Release(job.ID)
			_ = msg.Respond(nil)
		})
	}
}
