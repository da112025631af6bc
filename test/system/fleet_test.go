package system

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
)

// The baseline is slots that never wait, and the target 0.95 of it. Only committed games count.
func BenchmarkFleet(b *testing.B) {
	const slots, warmUp, span = 8, 10 * time.Second, 20 * time.Second
	for _, workers := range []int{100, 1000} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			c := newCluster(deskWith(b, puppetMatch), false)
			megabytes := watchMemory(c.coordinator)
			c.admin("submit", "t.yaml")
			ctx, stop := context.WithCancel(b.Context())
			var fleet sync.WaitGroup
			var games atomic.Int64
			defer fleet.Wait()
			defer stop()
			for i := range workers {
				p := c.puppet(ctx, fmt.Sprint("w", i), slots)
				fleet.Go(func() {
					for wait := rand.N(wire.HeartbeatEvery); retry.Sleep(ctx, wait) == nil; wait = wire.HeartbeatEvery {
						_ = p.greet(ctx) // the next may get through
					}
				})
				for range slots {
					fleet.Go(func() { p.idleThroughJobs(ctx, &games) })
				}
			}
			time.Sleep(warmUp)
			const cpu = "outflank_process_cpu_seconds_total"
			cpuBefore, began, before := c.coordinator.metric(cpu), time.Now(), games.Load()
			time.Sleep(span)
			rate := float64(games.Load()-before) / time.Since(began).Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(rate, "games/s")
			b.ReportMetric(rate/float64(workers*slots), "ratio")
			b.ReportMetric((c.coordinator.metric(cpu)-cpuBefore)/time.Since(began).Seconds(), "cores")
			b.ReportMetric(c.coordinator.metric(`outflank_job_retries_total{reason="lost"}`), "lost-jobs")
			if settled := float64(games.Load()); c.coordinator.metric(committed) < settled-float64(workers*slots) {
				b.Errorf("fewer than the %v settled games were committed", settled)
			}
			c.coordinator.kill()
			b.ReportMetric(megabytes(), "MB")
		})
	}
}

// idleThroughJobs is a slot that sleeps for its games. As in a worker, one result
// may await its commit while the next job is played.
func (p *puppet) idleThroughJobs(ctx context.Context, games *atomic.Int64) {
	var report sync.WaitGroup
	defer report.Wait()
	jobs := p.conn.Puller()
	for _ = retry.Sleep(ctx, rand.N(2*time.Second)); ctx.Err() == nil; {
		msg, job := p.take(ctx, jobs)
		if msg == nil {
			continue
		}
		began := time.Now()
		p.hold(job.ID, true)
		var pairs []*referee.Pair
		for _, span := range job.Spans {
			for rep := span.From; rep < span.To; rep++ {
				pairs = append(pairs, p.pair(span.Key, rep))
			}
		}
		result, count := p.result(job.ID, pairs...), 2*len(pairs)
		_ = retry.Sleep(ctx, time.Duration(count)*time.Second-time.Since(began))
		report.Wait()
		report.Go(func() {
			p.report(ctx, result)
			games.Add(int64(count))
			p.hold(job.ID, false)
			_ = msg.Respond(nil)
		})
	}
}
