package system

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/version"
)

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
	newer := fmt.Sprint(version.StoreFormat + 1)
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
	s := c.coordinator.site()
	room := s.openRoom(guestNamed("a"), "")
	players := []*visitor{s.visit(room, guestNamed("a")), s.visit(room, guestNamed("b"))}
	players[0].send(`{"type": "launch"}`)
	playUpTo(2, players...)
	c.admin("submit", "t.yaml")
	ballast := int64(c.coordinator.metric("outflank_disk_free_bytes")) - 16<<20 - 300_000
	disk.write("ballast", strings.Repeat("x", int(ballast)))
	c.worker("one")
	c.awaitReason("the disk of disk is full")
	status, text := c.coordinator.get("/readyz")
	if games := c.played("t"); games == 0 || games == 20000 || status != 503 || !strings.Contains(text, "is full") {
		t.Fatalf("after %v games /readyz is %d %s", games, status, text)
	}
	s.visit(room, guestNamed("a")).isRefused(`{"type": "resign"}`, "has been taken back")
	game := s.visit(room, guestNamed("a")).Table
	equal(t, "the room's game", []any{len(game.Moves), game.Ended}, []any{4, ""})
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
