package worker

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

func TestABotsMoveIsReportedUntilAPollSucceeds(t *testing.T) {
	t.Parallel()
	c := newTestCoordinator(t)
	c.assign(wire.HeartbeatReply{BotMovesWanted: true})
	c.startWorker(Options{})
	receive(t, "a poll", c.polls)
	c.failNextPoll.Store(true)
	c.botMoves <- &wire.BotMoveRequest{ID: "move", Spec: *against(t, greedy)}
	failed, repeated := receive(t, "the poll that fails", c.polls), receive(t, "the next poll", c.polls)
	if failed.Last.ID != "move" || repeated.Last != failed.Last || repeated.Mover != 1 {
		t.Errorf("after %+v failed, the worker sent %+v", failed, repeated)
	}
	c.botMoves <- nil
	if last := receive(t, "a later poll", c.polls).Last; last.ID != "" {
		t.Errorf("a result that has arrived is sent again: %+v", last)
	}
}
