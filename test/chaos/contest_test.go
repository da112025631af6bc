package chaos

import (
	"net/url"
	"os"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const markedContest = harness.PythonContest + "  marks: [beats greedy in 50% of 4 games: 10]\n"

// resultsFromBackup restores a contest that has been closed in a new directory, and plays its final undisturbed.
func resultsFromBackup(c *harness.Contest, backup string) string {
	d := harness.NewDir(c.TB)
	d.Write("course.yaml", markedContest)
	d.Run(0, "restore", c.Path(backup))
	d.Run(0, "run", "course.yaml", "--http", "127.0.0.1:0", "--stay=false")
	return d.Run(0, "contest", "results", "course").Stdout.String()
}

func TestAContestsEntriesAndResultsSurviveKillsAndABackup(t *testing.T) {
	harness.Parallel(t)
	testenv.Sandbox(t)
	testenv.Python(t)
	hook := harness.NewWebhook(t)
	c := harness.NewDir(t).OpenContest(markedContest, "--notify", hook.URL)
	c.Invite("ann", "bob")
	s := c.Server.Dashboard()
	s.HandIn(c.LinkPath("ann"), "bot.py", harness.FirstMoveBot)
	s.HandIn(c.LinkPath("bob"), "bot.py", harness.LastMoveBot)
	c.Server.Kill()

	c.Host("close")
	ageStoredFiles(c.Dir, 2*broker.FileGrace)
	check.Contains(t, c.Run(0, "prune", "--older-than", "0s", "--yes").Stdout.String(), "nothing to remove")
	c.Run(0, "backup", "closed.zip")

	c.Serve()
	check.Eventually(t, "the final has begun", func() bool {
		return harness.Fetch[report.ContestView](s, "/contests/course").State != report.ContestClosing
	})
	c.Server.Kill()
	c.Run(0, "run", "course.yaml", "--http", "127.0.0.1:0", "--stay=false", "--notify", hook.URL)
	results := c.Host("results")
	for _, row := range c.Table(results) {
		if row["rank"] == "" || row["status"] != "final" {
			t.Fatalf("the results are:\n%s", results)
		}
	}
	check.Equal(t, "the results of the backup's final", resultsFromBackup(c, "closed.zip"), results)
	check.Contains(t, hook.Await(1).Text, "course", "results are fixed")

	c.Run(0, "backup", "over.zip")
	check.NoError(t, os.RemoveAll(c.Path(dataDir)))
	c.Run(0, "restore", "over.zip")
	check.Equal(t, "the restored results", c.Host("results"), results)
	check.Contains(t, c.Run(0, "verify").Stdout.String(), "1 contest")
	ageStoredFiles(c.Dir, 2*broker.FileGrace)
	c.Run(0, "delete", "course", "--yes")
	check.Contains(t, c.Run(0, "verify").Stdout.String(), "0 tournaments with 0 games, and 0 stored files")
}

func TestAStandbyChecksAnEntryThatItsLeaderAcknowledged(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Sandbox(t)
	testenv.Python(t)
	c := harness.NewClusterWithNATS(harness.NewDir(t))
	standby := c.Start("coordinator", "--nats", c.URL)
	standby.AwaitStderr("standing by")
	c.Write("course.yaml", harness.PythonContest)
	c.Write("roster.csv", "name\nann\n")
	c.Admin("submit", "course.yaml")
	link, err := url.Parse(c.Table(c.Admin("contest", "invite", "course", "roster.csv"))[0]["link"])
	check.NoError(t, err)
	c.Coordinator.Dashboard().HandIn(link.Path, "bot.py", harness.FirstMoveBot)
	c.Coordinator.Kill()

	c.StartWorker("w", "--sandbox")
	standby.AwaitStderr("the coordinator is ready")
	check.Eventually(t, "the entry has played", func() bool {
		return harness.Fetch[report.EntrantView](standby.Dashboard(), link.Path).Standing != nil
	})
}
