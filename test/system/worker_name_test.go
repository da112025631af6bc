package system

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const rawName, shownName = "a\x1b[2J\n\u009b\u202eb", "a\ufffd[2J\ufffd\ufffd\ufffdb"

func TestControlCharactersInAWorkersNameAreReplaced(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, "games: 2\n"+harness.InstantGames))
	c.StartWorker(rawName)
	c.Finish(c.SubmitAndWait())
	check.Equal(t, "in status", c.Status().Workers[0].Name, shownName)
	check.Equal(t, "in a game", c.GamesAsExported("games.jsonl")[0].Worker, shownName)
}

func TestTheCoordinatorReplacesControlCharactersThatAWorkerSends(t *testing.T) {
	harness.Parallel(t)
	c, ctx := harness.NewCluster(harness.DirWithConfig(t, harness.FakeWorkerMatch)), t.Context()
	c.Admin("submit", "t.yaml")
	w := c.NewFakeWorker(ctx, "old", 1)
	w.Heartbeat.Name = rawName
	jobs := w.Conn.Puller()
	var job wire.Job
	check.Eventually(t, "there is a job", func() bool {
		check.NoError(t, w.SendHeartbeat(ctx))
		_, job = w.PullJob(ctx, jobs)
		return len(job.Spans) > 0
	})
	w.SendResult(ctx, w.Result(job.ID, w.Pair(job.Spans[0].Key, job.Spans[0].From)))
	c.Admin("export", "t", "--out", "games.jsonl")
	check.Equal(t, "in a game", c.GamesAsExported("games.jsonl")[0].Worker, shownName)
	check.NoError(t, w.SendHeartbeat(ctx))
	check.Equal(t, "in status", c.Status().Workers[0].Name, shownName)
}
