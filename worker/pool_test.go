package worker

import (
	"log/slog"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// playersMade has slots take turns to play ten repetitions of the pairings in which one of the first leaders of n
// engines meets a later engine. It counts the players that the pool had to make.
func playersMade(t *testing.T, n, leaders, slots int) (made int) {
	w := &Worker{pool: playerPool{size: 8 * slots}}
	a := &assignment{Assignment: wire.Assignment{Spec: new(spec.Tournament)}, worker: w, ctx: t.Context(), players: map[int]int{}}
	for range n {
		a.engines = append(a.engines, &player.Engine{Engine: spec.Engine{Builtin: "random"}})
	}
	playing, seen, turn := make([][]pooledPlayer, slots), map[*player.Group]bool{}, 0
	for range 10 {
		for first := range leaders {
			for second := first + 1; second < n; second++ {
				turn = (turn + 1) % slots
				w.pool.put(playing[turn]...)
				players := w.pool.take(new(slot), a, wire.Span{Engines: [2]int{second, first}})
				playing[turn], seen[players[0].Group], seen[players[1].Group] = players[:], true, true
				if len(w.pool.idle) > w.pool.size {
					t.Fatalf("%d players are idle", len(w.pool.idle))
				}
			}
		}
	}
	return len(seen)
}

func TestThePoolKeepsTheEnginesThatPlaySoonest(t *testing.T) {
	for _, c := range []struct{ engines, leaders, slots, most int }{
		{10, 10, 1, 10},
		{12, 12, 1, 78}, // closing the oldest would make 480
		{12, 12, 2, 52}, // and here 167
		{12, 1, 1, 31},
	} {
		if made := playersMade(t, c.engines, c.leaders, c.slots); made > c.most {
			t.Errorf("%+v: made %d players", c, made)
		}
	}
}

func TestThePoolCountsEachProcessOfAnEngine(t *testing.T) {
	for games, kept := range map[int][]int{7: {0, 1}, 8: {0}} {
		w := &Worker{pool: playerPool{size: 8}}
		a := &assignment{Assignment: wire.Assignment{Spec: new(spec.Tournament)}, worker: w, ctx: t.Context(), players: map[int]int{}}
		a.engines = []*player.Engine{{Engine: spec.Engine{Protocol: "jsonl"}}, {Engine: spec.Engine{Protocol: "gtp"}}}
		players := w.pool.take(new(slot), a, wire.Span{Engines: [2]int{0, 1}})
		for _, p := range players {
			p.Player(games - 1)
		}
		w.pool.put(players[:]...)
		w.pool.trim()
		var idle []int
		for _, p := range w.pool.idle {
			idle = append(idle, p.engine)
		}
		check.Equal(t, "the engines kept", idle, kept)
	}
}

func TestAWarmProgramStaysOnItsDevice(t *testing.T) {
	w := &Worker{pool: playerPool{size: 8}}
	a := &assignment{Assignment: wire.Assignment{Spec: new(spec.Tournament)}, worker: w, ctx: t.Context(), players: map[int]int{}}
	a.engines = []*player.Engine{{Engine: spec.Engine{Command: []string{"net"}}}, {Engine: spec.Engine{Builtin: "random"}}}
	play := func(device string) [2]pooledPlayer {
		players := w.pool.take(&slot{device: device}, a, wire.Span{Engines: [2]int{0, 1}})
		w.pool.put(players[:]...)
		return players
	}
	first, other, same := play("0"), play("1"), play("0")
	check.Equal(t, "shared with another device", []bool{other[0].Group == first[0].Group, other[1].Group == first[1].Group}, []bool{false, true})
	check.Equal(t, "shared with the same device", same[0].Group == first[0].Group, true)
}

func TestAnUntrustedConfigCannotMultiplyProcesses(t *testing.T) {
	net := &player.Engine{Engine: spec.Engine{Protocol: "jsonl", Concurrency: 1024}}
	for _, c := range []struct {
		opponent spec.Engine
		trust    bool
		games    int
	}{
		{spec.Engine{Protocol: "gtp"}, false, 8},
		{spec.Engine{Protocol: "jsonl", Restart: true}, false, 8},
		{spec.Engine{Builtin: "mcts", Limit: spec.Limit{Nodes: 1000}}, false, 8},
		{spec.Engine{Protocol: "gtp"}, true, 1024},
		{spec.Engine{Protocol: "jsonl"}, false, 1024},
		{spec.Engine{Builtin: "random"}, false, 1024},
	} {
		w := &Worker{options: Options{Slots: 2, Pool: 16, Trust: c.trust, Log: slog.New(slog.DiscardHandler)}}
		a := &assignment{Assignment: wire.Assignment{Spec: new(spec.Tournament)}, worker: w}
		games := a.gamesAtOnce(net, &player.Engine{Engine: c.opponent})
		check.Equal(t, "games at once, and whether it warns", []any{games, len(a.warnings) > 0}, []any{c.games, c.games < 1024})
	}
}
