package system

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestARestoredBackupGoesOnAsTheOriginalDoes(t *testing.T) {
	bothServers(t, func(t *testing.T, outside bool) {
		d := deskWith(t, strings.Replace(botConfig(t, "ok"), "games: 4", "games: 2000\nopenings: {file: book.txt}", 1))
		d.write("book.txt", "f5d6\nf5f6\nf5f4\n")
		d.write("done.yaml", three)
		d.env = append(d.env, "BOT_GATE="+d.path("gate"))
		c := newCluster(d, outside)
		w := c.worker("one", "--trust")
		done := c.admin("submit", "done.yaml", "--wait", "--json")
		p := c.submitAndWait()
		eventually(t, "it has begun", func() bool { return c.played("t") > 0 })
		d.write("gate", "")
		before := c.played("t")
		c.as("admin", "backup", "live.zip").wait(0).said("Saved 2 tournaments")
		must(t, os.Remove(d.path("gate")))
		_, wantReport, want := c.finish(p)
		w.kill()

		restored := &cluster{desk: newDesk(t), url: "nats://127.0.0.1:0"}
		args := []string{"restore", d.path("live.zip")}
		if !outside { // each kind of store is restored into the other
			restored.startNATS()
			args = append(args, "--nats", restored.url)
		}
		restored.run(0, args...).said("Restored 2 tournaments")
		restored.run(2, args...).said("tournaments")
		restored.startCoordinator()
		equal(t, "the finished report", restored.admin("status", "done", "--json"), done)
		if got := restored.played("t"); got < before || got >= 2000 {
			t.Fatalf("the backup has %v games, and %v had been played before it", got, before)
		}
		restored.worker("two", "--trust")
		restored.awaitFinish("t", 2000)
		restored.admin("export", "t", "--out", "games.jsonl")
		equal(t, "games", restored.games("games.jsonl"), want)
		equal(t, "the report", restored.as("admin", "status", "t", "--json").wait(0).report(), wantReport)
	})
}

func (c *cluster) awaitFinish(name string, games float64) {
	eventually(c, name+" finishes", func() bool {
		return c.played(name) == games && c.coordinator.metric(`outflank_tournaments{state="running"}`) == 0
	})
}

func TestARestoredTournamentKeepsItsAge(t *testing.T) {
	d := deskWith(t, three)
	d.play()
	ended := time.Now()
	time.Sleep(time.Second)
	d.run(2, "backup", "t.yaml").said("a backup is a zip file")
	d.run(0, "backup", "b.zip")
	d.run(0, "restore", "b.zip", "--data", "new")
	contains(t, d.run(0, "prune", "--yes", "--data", "new", "--older-than", time.Since(ended).String()).stdout.String(), "t: 1 run")
}

func TestADamagedBackupChangesNothing(t *testing.T) {
	d := deskWith(t, three)
	d.play()
	d.run(0, "backup", "good.zip")
	good := d.read("good.zip")
	for _, bad := range []string{"", three, good[:len(good)/2], good[:500] + "damage" + good[506:]} {
		d.write("bad.zip", bad)
		d.run(2, "restore", "bad.zip", "--data", "new").said("bad.zip")
		equal(t, "a directory was made", d.exists("new"), false)
	}
}
