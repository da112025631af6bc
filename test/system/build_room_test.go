package system

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestARoomsBotIsBuiltAndBuiltAgainIfDamaged(t *testing.T) {
	harness.ParallelWaiting(t)
	d := dirWithSource(t, "")
	d.Write("src/build.sh", buildScript+"pwd > built-in\n")
	// The first bench damages the build in the cache, and its own copy so that no player takes that.
	d.Write("src/bench.sh", `mkdir "$ROOT/damaged" && tr a b < bot.sh > "$(cat built-in)/engine" && rm engine; echo done`)
	d.Write("bots.yaml", "engines: [{name: built, dir: src, build: sh build.sh, bench: {command: sh bench.sh, output: done}, command: ./engine, protocol: jsonl}]\n")
	d.Env = append(d.Env, "OUTFLANK_ROOM_ENGINES=bots.yaml")
	c := harness.NewCluster(d)
	c.StartWorker("one", "--trust", "--slots", "1")
	s := c.Coordinator.Dashboard()
	v := s.JoinRoom(s.OpenRoom(harness.AsGuest("a"), ""), harness.AsGuest("a"))
	v.Send(`{"type": "launch", "bots": ["built", "Level 1"]}`)
	v.ReadUntil(func() bool { return len(v.Table.Moves) >= 6 || v.Table.Ended != "" })
	check.Equal(t, "the game's end, and the builds", []any{v.Table.Ended, len(buildsIn(d))}, []any{"", 2})
}
