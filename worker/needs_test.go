package worker

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

func TestAWorkerRefusesOnlyTheRunWhoseKeyItLacks(t *testing.T) {
	t.Parallel()
	c, known, later := newTestCoordinator(t), against(t, greedy), against(t, greedy)
	known.ShareOpenings()
	later.UnmetNeeds = []string{"handicap"}
	c.assign(wire.HeartbeatReply{Assignments: []wire.Assignment{{ID: "known", Spec: known}, {ID: "later", Spec: later}}})
	c.startWorker(Options{})
	offers := c.awaitHeartbeat("both offers", func(h wire.Heartbeat) bool { return len(h.Offers) == 2 }).Offers
	if offers["known"].Refusal != "" || !strings.Contains(offers["later"].Refusal, `its config needs "handicap"`) {
		t.Errorf("the offers are %+v", offers)
	}
}
