package system

import (
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestARestoredBackupGoesOnAsTheOriginalDoes(t *testing.T) {
	harness.OnBothServers(t, func(t *testing.T, newCluster func(*harness.Dir) *harness.Cluster) {
		harness.Parallel(t)
		d := harness.DirWithConfig(t, strings.Replace(harness.BotConfig(t, "ok"), "games: 4", "games: 200\nopenings: {file: book.txt}", 1))
		d.Write("book.txt", "f5d6\nf5f6\nf5f4\n")
		d.Write("done.yaml", harness.ThreeEngines)
		d.Env = append(d.Env, "BOT_FREE_MOVES=600") // about 20 games
		awaitBot, open := d.GateBot()
		c := newCluster(d)
		w := c.StartWorker("one", "--trust")
		done := c.Admin("submit", "done.yaml", "--wait", "--json")
		p := c.SubmitAndWait()
		check.Eventually(t, "it has begun", func() bool { return c.Played("t") > 0 })
		awaitBot()
		before := c.Played("t")
		c.StartAs("admin", "backup", "live.zip").Wait(0).StderrHas("Saved 2 tournaments")
		open()
		_, wantReport, want := c.Finish(p)
		w.Kill()

		restored := harness.NewStoppedCluster(harness.NewDir(t))
		args := []string{"restore", d.Path("live.zip")}
		if c.NATS == nil { // each kind of store is restored into the other
			restored.StartNATS()
			args = append(args, "--nats", restored.URL)
		}
		restored.Run(0, args...).StderrHas("Restored 2 tournaments")
		restored.Run(2, args...).StderrHas("tournaments")
		restored.StartCoordinator()
		check.Equal(t, "the finished report", restored.Admin("status", "done", "--json"), done)
		if got := restored.Played("t"); got < before || got >= 200 {
			t.Fatalf("the backup has %v games, and %v had been played before it", got, before)
		}
		restored.StartWorker("two", "--trust")
		awaitFinish(restored, "t", 200)
		restored.Admin("export", "t", "--out", "games.jsonl")
		check.Equal(t, "games", restored.Games("games.jsonl"), want)
		check.Equal(t, "the report", restored.StartAs("admin", "status", "t", "--json").Wait(0).Report(), wantReport)
	})
}

func awaitFinish(c *harness.Cluster, name string, games float64) {
	check.Eventually(c, name+" finishes", func() bool {
		return c.Played(name) == games && c.Coordinator.Metric(`outflank_tournaments{state="running"}`) == 0
	})
}

func TestARestoredTournamentKeepsItsAge(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Play()
	ended := time.Now()
	time.Sleep(time.Second)
	d.Run(2, "backup", "t.yaml").StderrHas("a backup is a zip file")
	d.Run(0, "backup", "b.zip")
	d.Run(0, "restore", "b.zip", "--data", "new")
	check.Contains(t, d.Run(0, "prune", "--yes", "--data", "new", "--older-than", time.Since(ended).String()).Stdout.String(), "t: 1 run")
}

func TestADamagedBackupChangesNothing(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Play()
	d.Run(0, "backup", "good.zip")
	good := d.Read("good.zip")
	for _, bad := range []string{"", harness.ThreeEngines, good[:len(good)/2], good[:500] + "damage" + good[506:]} {
		d.Write("bad.zip", bad)
		d.Run(2, "restore", "bad.zip", "--data", "new").StderrHas("bad.zip")
		check.Equal(t, "a directory was made", d.Exists("new"), false)
	}
}
