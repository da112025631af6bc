package system

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestBadResultsAreDroppedAndCounted(t *testing.T) {
	harness.Parallel(t)
	c, ctx := harness.NewCluster(harness.DirWithConfig(t, harness.FakeWorkerMatch)), t.Context()
	c.Admin("submit", "t.yaml")
	w := c.NewFakeWorker(ctx, "odd", 1)
	jobs := w.Conn.Puller()
	var job wire.Job
	check.Eventually(t, "there is a job", func() bool {
		check.NoError(t, w.SendHeartbeat(ctx))
		_, job = w.PullJob(ctx, jobs)
		return len(job.Spans) > 0
	})
	key, rep := job.Spans[0].Key, job.Spans[0].From
	good, falseMargin, illegal := w.Result(job.ID, w.Pair(key, rep)), w.Pair(key, rep), w.Pair(key, rep)
	falseMargin.Games[0].Margin = 63
	illegal.Games[1].Squares[20] = illegal.Games[1].Squares[0]
	const invalid, unneeded = "outflank_invalid_results_total", "outflank_unneeded_pairs_total"
	dropped := func(what, series string, result []byte) {
		games, before := c.Played("t"), c.Coordinator.Metric(series)
		w.SendResult(ctx, result)
		c.Coordinator.AwaitMetric(series, before+1)
		check.Equal(t, "games after "+what, c.Played("t"), games)
	}
	dropped("nothing", invalid, nil)
	dropped("text", invalid, []byte("hello"))
	dropped("half a result", invalid, good[:len(good)-30])
	dropped("an oversized one", invalid, append(bytes.Clone(good), make([]byte, 2*wire.MaxResult)...))
	dropped("another tournament's", invalid, (&wire.Result{Tournament: "none"}).Encode())
	dropped("a false margin", invalid, w.Result(job.ID, falseMargin))
	dropped("an illegal move", invalid, w.Result(job.ID, illegal))
	dropped("a pair that no job asked for", unneeded, w.Result(job.ID, w.Pair(key, 1_000_000)))
	dropped("another pairing's", unneeded, w.Result(job.ID, w.Pair(key+1, rep)))
	w.SendResult(ctx, good)
	check.Eventually(t, "the good one counts", func() bool { return c.Played("t") == 2 })
	dropped("the same again", unneeded, good)
}

func TestAWorkerOfAnotherProtocolIsRefused(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.NewDir(t))
	w := c.NewFakeWorker(t.Context(), "old", 1)
	w.Heartbeat.Protocol, w.Heartbeat.Version = wire.Protocol-1, "v0.0.1"
	ours := c.Run(0, "version").Stdout.String()
	check.Contains(t, fmt.Sprint(w.SendHeartbeat(t.Context())), "Outflank v0.0.1", "coordinator of "+string(bytes.Fields([]byte(ours))[1]))
	check.Equal(t, "workers", len(c.Status().Workers), 0)
}
