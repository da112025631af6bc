package worker

import (
	"context"
	"slices"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/version"
)

// judging is the state of the games that the worker judges for the coordinator. Its usage gives it the share of a run
// with the default priority. Worker.mu guards it.
type judging struct {
	usage
	wanted bool
	// inHand has the keys of the games that slots are judging, and unsent the judgements that the coordinator lacks.
	inHand map[string]bool
	unsent map[string][]byte
}

func (w *Worker) setJudgingWanted(wanted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.judging.wanted = wanted
	if wanted {
		w.wakeSlots()
	}
}

// aheadOfJudging lists the assignments that have had less time than judging, least first. It reports false if there
// is nothing to judge.
func (w *Worker) aheadOfJudging() (_ []*assignment, wanted bool) {
	w.mu.Lock()
	wanted = w.judging.wanted
	w.mu.Unlock()
	if !wanted {
		return nil, false
	}
	list, _ := w.playableByUsage()
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(list, func(a *assignment) bool { return a.seconds >= w.judging.seconds }), true
}

// pullOrJudge is pull, but judges a game and returns nil if it is judging's turn.
func (s *slot) pullOrJudge(ctx context.Context) (*nats.Msg, []*assignment) {
	ahead, wanted := s.worker.aheadOfJudging()
	if !wanted {
		return s.pull(ctx)
	}
	for i, a := range ahead {
		if s.claim.Hold(ctx, a.minSlots) != nil {
			return nil, nil
		} else if msg, _ := s.jobs.Pull(a.ID, 0); msg != nil {
			return msg, ahead[:i]
		}
	}
	// The slot comes before the game: one that cannot start here is better left to another worker.
	if s.acquire(ctx, 1) {
		s.worker.judgeOneGame(ctx, ahead)
		s.markIdle()
	}
	return nil, nil
}

func (w *Worker) judgeOneGame(ctx context.Context, passedOver []*assignment) {
	poll := wire.JudgePoll{Protocol: wire.Protocol, ID: w.id, Name: w.options.Name, Version: version.String(), SlotToJudge: true}
	reply, err := broker.CallOnce[wire.JudgePollReply](ctx, w.conn, wire.WorkerSubject, poll)
	if err != nil || reply.Game == nil {
		w.setJudgingWanted(false) // until a heartbeat's reply says otherwise
		return
	}
	key := reply.Game.Key()
	w.mu.Lock()
	w.judging.inHand[key] = true
	w.mu.Unlock()

	end := w.beginJob(&w.judging.usage, passedOver)
	judgements, err := reply.Game.Judge(ctx)
	end(1)

	w.helped.Store(true)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.judging.inHand, key)
	if err == nil { // otherwise the worker is stopping, and the coordinator gives the game to another
		w.judging.unsent[key] = judge.Pack(judgements)
		w.metrics.judged.Inc()
		w.heartbeatSoon()
	}
}
