package query

import (
	"fmt"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

func TestALargeFleetSendsOnlyWhatFitsTheWall(t *testing.T) {
	var w liveBoards
	now := time.Unix(1000, 0)
	round := func(from int) (asked int) {
		for i := from; i < 1000; i++ {
			asked += w.record(wire.Heartbeat{ID: fmt.Sprint(i), Slots: 7, Busy: 7, Boards: make([]wire.Board, 100)}, now)
		}
		return asked
	}
	shown := func() (boards int) {
		panels, _ := w.look(now)
		for _, p := range panels {
			boards += len(p.Boards)
		}
		return boards
	}
	if got := [...]int{round(0), shown(), round(0), shown()}; got != [...]int{0, 0, maxBoards, maxBoards} {
		t.Errorf("asked for and shown, before and after a look: %v", got)
	}
	now = now.Add(watchTimeout)
	shown()
	now = now.Add(time.Second)
	if got := round(4); got != maxBoards {
		t.Errorf("%d boards were asked for once the first workers had fallen silent", got)
	}
	now = now.Add(watchTimeout)
	if got := round(4); got != 0 {
		t.Errorf("%d boards were asked for after the last viewer had left", got)
	}
}
