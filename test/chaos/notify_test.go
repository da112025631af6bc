package chaos

import (
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestNotificationsOutlastTheirCoordinator(t *testing.T) {
	harness.OnBothServers(t, func(t *testing.T, newCluster func(*harness.Dir) *harness.Cluster) {
		harness.ParallelWaiting(t)
		d, hook := harness.DirWithConfig(t, harness.ThreeEngines), harness.NewWebhook(t)
		d.Env = append(d.Env, "OUTFLANK_NOTIFY="+hook.URL)
		d.Write("endless.yaml", harness.EndlessMatch)
		c := newCluster(d)
		hook.Down.Store(true)
		worker := c.StartWorker("one")
		c.Finish(c.SubmitAndWait())
		worker.Kill()
		c.Admin("submit", "endless.yaml")
		c.Coordinator.AwaitMetric(`outflank_notifications_total{outcome="retried"}`, 2)
		check.Equal(t, "waiting", c.Coordinator.Metric("outflank_waiting_notifications"), 1)

		c.Coordinator.Kill()
		hook.Down.Store(false)
		c.StartCoordinator()
		check.Contains(t, hook.Await(1).Text, "`t` finished after 60 games.", "is first of 3")
		c.Admin("cancel", "endless")
		check.Equal(t, "state", hook.Await(2).State, "cancelled")
		c.Coordinator.Signal(syscall.SIGTERM).Wait(0)

		c.StartCoordinator()
		c.Admin("resume", "endless")
		c.Admin("cancel", "endless")
		check.Equal(t, "a reopened run", hook.Await(3).Name, "endless")
		c.Admin("verify")
	})
}
