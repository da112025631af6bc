package tournament_test

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

func TestSubmitJoinsReopensOrReplaces(t *testing.T) {
	first, second := coordtest.Config(2, "a", "b", "c"), coordtest.Config(4, "a", "b", "c")
	var h tournament.History
	var complete bool
	submit := func(c *spec.Tournament, events, runs int) {
		t.Helper()
		decided := h.Submit(c, complete)
		h = coordtest.Apply(t, h, decided...)
		if len(decided) != events || len(h) != runs {
			t.Fatalf("got %+v and %d runs", decided, len(h))
		}
	}
	submit(first, 1, 1)
	submit(first, 0, 1)
	submit(second, 2, 2)
	if old := h[0]; old.State != report.Cancelled || old.Reason != "replaced by t@2" || old.Until == 0 {
		t.Errorf("the first run is %+v", old)
	}
	h = coordtest.Apply(t, h, h.Latest().Withdraw(map[int]string{1: "b broke"}))
	if h.Latest().Active(1) {
		t.Error("b is still in the run")
	}
	h = coordtest.Apply(t, h, h.Latest().Withdraw(map[int]string{2: "c broke"}))
	if run := h.Latest(); run.State != report.Failed || run.Reason != "c broke" {
		t.Errorf("with one engine left the run is %+v", run)
	}
	submit(second, 1, 2)
	if run := h.Latest(); run.State != report.Running || len(run.Withdrawn) > 0 {
		t.Errorf("reopened, the run is %+v", run)
	}
	h = coordtest.Apply(t, h, h.Latest().Withdraw(map[int]string{1: "b broke"}))
	submit(second, 1, 2) // b gets another try at once
	h, complete = coordtest.Apply(t, h, tournament.Event{Ended: &tournament.Ended{State: report.Finished}}), true
	submit(second, 0, 2)
	complete = false // the store was damaged
	submit(second, 1, 2)
	h = coordtest.Apply(t, h, tournament.Event{Ended: &tournament.Ended{State: report.Finished}})
	submit(first, 1, 3)
}

func TestAStoredConfigIsNotCheckedByTodaysRules(t *testing.T) {
	stored := coordtest.Config(2, "a", "b")
	stored.Adjudicate, stored.Engines[1].Threads = spec.MaxAdjudicated+1, spec.MaxThreads+1
	if stored.Check() == nil {
		t.Fatal("the config would be accepted today")
	}
	if run := coordtest.Apply(t, nil, tournament.Event{Started: stored}).Latest(); run.Spec.Adjudicate != stored.Adjudicate {
		t.Errorf("the run is %+v", run)
	}
	stored.UnmetNeeds = []string{"later_key"}
	if _, err := (tournament.History{}).Apply(tournament.Event{Started: stored}, 1); err == nil || !strings.Contains(err.Error(), "later_key") {
		t.Errorf("a config from a later release gave %v", err)
	}
}
