package chaos

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// The disk is a small tmpfs that only the coordinator has, and the test reaches it through /proc.
// Games stop before it fills up. If something else fills it, NATS fails, and needs a restart.
func TestAFullDiskStopsWorkAndLosesNothing(t *testing.T) {
	harness.ParallelWaiting(t)
	bwrap := testenv.Program(t, "bwrap", "bubblewrap")
	config := "games: 20000\n" + harness.InstantGames
	_, _, want := harness.DirWithConfig(t, config).Play()
	d := harness.DirWithConfig(t, config)
	check.NoError(t, os.Mkdir(d.Path("disk"), 0o755))
	d.Write("again", "")
	d.Write("loop.sh", `while rm again; do sh -c 'echo $$ > pid; exec "$0" coordinator --listen "$1" --data disk' "$1" "$2"; done`)
	c := harness.NewStoppedCluster(d)
	c.Coordinator = d.Command(bwrap, "--dev-bind", "/", "/", "--size", fmt.Sprint(64<<20), "--tmpfs", d.Path("disk"), "--die-with-parent", "sh", "loop.sh", programs.Outflank(t), strings.TrimPrefix(c.URL, "nats://")).Start()
	c.Coordinator.AwaitStderr("the coordinator is ready")
	pid := func() int { pid, _ := strconv.Atoi(strings.TrimSpace(d.Read("pid"))); return pid }
	kill := func() {
		if process, err := os.FindProcess(pid()); err == nil {
			_ = process.Kill()
		}
	}
	t.Cleanup(kill)
	disk := &harness.Dir{TB: t, Root: filepath.Join("/proc", fmt.Sprint(pid()), "root", d.Path("disk"))}
	for _, role := range []string{"admin", "worker"} {
		d.Write("outflank-data/"+role+".token", disk.Read(role+".token"))
	}
	s := c.Coordinator.Dashboard()
	room := s.OpenRoom(harness.AsGuest("a"), "")
	players := []*harness.RoomClient{s.JoinRoom(room, harness.AsGuest("a")), s.JoinRoom(room, harness.AsGuest("b"))}
	players[0].Send(`{"type": "launch"}`)
	harness.PlayUpTo(2, players...)
	c.Admin("submit", "t.yaml")
	ballast := int64(c.Coordinator.Metric("outflank_disk_free_bytes")) - 16<<20 - 300_000
	disk.Write("ballast", strings.Repeat("x", int(ballast)))
	c.StartWorker("one")
	c.AwaitStatus("the disk of disk is full")
	status, text := c.Coordinator.Get("/readyz")
	if games := c.Played("t"); games == 0 || games == 20000 || status != 503 || !strings.Contains(text, "is full") {
		t.Fatalf("after %v games /readyz is %d %s", games, status, text)
	}
	s.JoinRoom(room, harness.AsGuest("a")).ExpectRefusal(`{"type": "resign"}`, "has been taken back")
	game := s.JoinRoom(room, harness.AsGuest("a")).Table
	check.Equal(t, "the room's game", []any{len(game.Moves), game.Ended}, []any{4, ""})
	before := c.Played("t")
	check.NoError(t, os.Truncate(disk.Path("ballast"), ballast-600_000))
	check.Eventually(t, "it goes on by itself", func() bool { return c.Played("t") > before })

	_ = os.WriteFile(disk.Path("more"), make([]byte, 64<<20), 0o644) // as much as fits
	c.Coordinator.AwaitStderr("no space left")
	check.NoError(t, errors.Join(os.Remove(disk.Path("ballast")), os.Remove(disk.Path("more"))))
	d.Write("again", "")
	kill()
	_, _, games := c.Finish(c.SubmitAndWait())
	check.Equal(t, "games", games, want)
}
