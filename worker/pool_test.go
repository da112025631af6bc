package worker

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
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
				players := w.pool.take(nil, a, wire.Span{Engines: [2]int{second, first}})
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
