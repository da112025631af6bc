package systemtest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/wire"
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

func (d *desk) tree(dir string) map[string]string {
	files := map[string]string{}
	must(d, fs.WalkDir(os.DirFS(d.dir), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = d.read(name)
		}
		return err
	}))
	return files
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	newer := fmt.Sprint(wire.StoreFormat + 1)
	d := deskWith(t, three)
	d.play()
	d.write("outflank-data/format", newer)
	before := d.tree("outflank-data")
	for _, args := range [][]string{{"run", "t.yaml"}, {"coordinator", "--listen", ":0"}, {"status"}, {"export", "t", "--out", "-"}, {"prune", "--yes"}, {"backup", "b.zip"}} {
		d.run(2, args...).said("has format "+newer, "use a later release")
	}
	equal(t, "the directory", d.tree("outflank-data"), before)

	c := &cluster{desk: d, url: "nats://127.0.0.1:0"}
	c.startNATS()
	conn, err := nats.Connect(c.url)
	must(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	must(t, err)
	_, err = js.CreateStream(t.Context(), jetstream.StreamConfig{Name: wire.LogStream, Metadata: map[string]string{"outflank.format": newer}})
	must(t, err)
	before = d.tree("nats")
	c.as("admin", "coordinator").wait(2).said("has format " + newer)
	equal(t, "the server's store", d.tree("nats"), before)
}

// The disk is a small tmpfs that only the coordinator has, and the test reaches it through /proc.
// Games stop before it fills up. If something else fills it, NATS fails, and needs a restart.
func TestAFullDiskStopsWorkAndLosesNothing(t *testing.T) {
	bwrap := testenv.Program(t, "bwrap", "bubblewrap")
	t.Parallel()
	config := "games: 20000\n" + instant
	_, _, want := deskWith(t, config).play()
	d := deskWith(t, config)
	must(t, os.Mkdir(d.path("disk"), 0o755))
	d.write("listen", ":0")
	d.write("again", "")
	d.write("loop.sh", `while rm again; do sh -c 'echo $$ > pid; exec "$0" coordinator --listen $(cat listen) --data disk' "$1"; done`)
	c := &cluster{desk: d}
	c.coordinator = d.command(bwrap, "--dev-bind", "/", "/", "--size", fmt.Sprint(64<<20), "--tmpfs", d.path("disk"), "--die-with-parent", "sh", "loop.sh", outflank(t)).start()
	c.url = c.coordinator.await(`url=(nats://\S+)`)
	d.write("listen", strings.TrimPrefix(c.url, "nats://"))
	c.coordinator.await("the coordinator is ready")
	pid := func() int { pid, _ := strconv.Atoi(strings.TrimSpace(d.read("pid"))); return pid }
	kill := func() {
		if process, err := os.FindProcess(pid()); err == nil {
			_ = process.Kill()
		}
	}
	t.Cleanup(kill)
	disk := &desk{TB: t, dir: filepath.Join("/proc", fmt.Sprint(pid()), "root", d.path("disk"))}
	for _, role := range []string{"admin", "worker"} {
		d.write("outflank-data/"+role+".token", disk.read(role+".token"))
	}
	c.admin("submit", "t.yaml")
	ballast := int64(c.coordinator.metric("outflank_disk_free_bytes")) - 16<<20 - 300_000
	disk.write("ballast", strings.Repeat("x", int(ballast)))
	c.worker("one")
	c.awaitReason("the disk of disk is full")
	status, text := c.coordinator.get("/readyz")
	if games := c.played("t"); games == 0 || games == 20000 || status != 503 || !strings.Contains(text, "is full") {
		t.Fatalf("after %v games /readyz is %d %s", games, status, text)
	}
	before := c.played("t")
	must(t, os.Truncate(disk.path("ballast"), ballast-600_000))
	eventually(t, "it goes on by itself", func() bool { return c.played("t") > before })

	_ = os.WriteFile(disk.path("more"), make([]byte, 64<<20), 0o644) // as much as fits
	c.coordinator.await("no space left")
	must(t, errors.Join(os.Remove(disk.path("ballast")), os.Remove(disk.path("more"))))
	d.write("again", "")
	kill()
	_, _, games := c.finish(c.submitAndWait())
	equal(t, "games", games, want)
}
