package worker

import (
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestOneSlotBothJudgesAndPlays(t *testing.T) {
	c := newTestCoordinator(t)
	game, err := judge.ParseGame(board.Othello.Start().String(), "f5d6c3d3c4f4", 4)
	check.NoError(t, err)
	c.gameToJudge.Store(&game) // there is always another
	c.assign(wire.HeartbeatReply{Assignments: []wire.Assignment{{ID: "run", Tournament: "T", Spec: against(t, greedy)}}, JudgingWanted: true})
	c.startWorker(Options{})
	hasJudgements := func(beat wire.Heartbeat) bool { return len(beat.Judged) > 0 }
	check.NoError(t, game.Verify(c.awaitHeartbeat("judgements", hasJudgements).Judged[game.Key()]))

	c.queueJob(1, [2]int{0, 1}, 0, 1)
	if _, pairs := c.answerResult(wire.ResultSettled); len(pairs) != 1 {
		t.Errorf("played %d pairs", len(pairs))
	}
	c.gameToJudge.Store(nil)
	c.awaitHeartbeat("nothing left to judge or send", func(beat wire.Heartbeat) bool {
		return beat.Games == 2 && beat.Busy+len(beat.Judging)+len(beat.Judged) == 0
	})
}

func TestJudgingWaitsForRunsThatHaveHadLessTime(t *testing.T) {
	w := &Worker{assignments: map[string]*assignment{}}
	for id, seconds := range map[string]float64{"behind": 1, "ahead": 3} {
		w.assignments[id] = &assignment{Assignment: wire.Assignment{ID: id}, offer: new(wire.Offer), usage: usage{seconds: seconds}}
	}
	w.judging.wanted, w.judging.seconds = true, 2
	if list, wanted := w.aheadOfJudging(); !wanted || len(list) != 1 || list[0].ID != "behind" {
		t.Errorf("got %v, %v", list, wanted)
	}
}
