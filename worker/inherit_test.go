package worker

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// gatedScript returns an engine that resigns each game, but not before open has been called. asked is closed at its first turn.
func gatedScript(t *testing.T) (engine string, log *onMove, asked chan struct{}, open func()) {
	gate, asked := filepath.Join(t.TempDir(), "gate"), make(chan struct{})
	engine = gtpScript(t, "until [ -e '"+gate+"' ]; do sleep 0.01; done; "+resign)
	return engine, &onMove{1, func() { close(asked) }}, asked, func() { check.NoError(t, os.WriteFile(gate, nil, 0o600)) }
}

func TestAPairInPlayIsFinishedOnlyIfTheNextRunInheritsIt(t *testing.T) {
	for want, inherited := range [][]uint64{nil, {7}} {
		c := newTestCoordinator(t)
		engine, log, asked, open := gatedScript(t)
		tournament := against(t, engine)
		c.assignRun(tournament)
		c.startWorker(Options{Trust: true, EngineLog: log})
		c.queueJob(7, [2]int{0, 1}, 0, 5)
		receive(t, "the engine's turn", asked)
		c.assign(wire.HeartbeatReply{Assignments: []wire.Assignment{{ID: "next", Tournament: "T", Spec: tournament, Inherited: inherited}}})
		c.awaitHeartbeat("an offer for the next run", func(beat wire.Heartbeat) bool { _, made := beat.Offers["next"]; return made })
		if inherited != nil {
			open()
		}
		if result, pairs := c.answerResult(wire.ResultSettled); result.Job != 7 || len(pairs) != want {
			t.Errorf("with %v inherited, job %d brought %d pairs, want %d", inherited, result.Job, len(pairs), want)
		}
	}
}
