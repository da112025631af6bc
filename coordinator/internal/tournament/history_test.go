package tournament

import (
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

func config(games int64, names ...string) *spec.Tournament {
	t := &spec.Tournament{Name: "t", Format: spec.RoundRobin, Rules: board.Othello, Games: games, Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second}}
	for _, name := range names {
		t.Engines = append(t.Engines, spec.Engine{Name: name, Builtin: "random"})
	}
	return t
}

func apply(t *testing.T, h History, events ...Event) History {
	t.Helper()
	for _, e := range events {
		var err error
		if h, err = h.Apply(e, 9); err != nil {
			t.Fatal(err)
		}
	}
	return h
}

func TestSubmitJoinsReopensOrReplaces(t *testing.T) {
	first, second := config(2, "a", "b", "c"), config(4, "a", "b", "c")
	var h History
	var complete bool
	submit := func(c *spec.Tournament, events, runs int) {
		t.Helper()
		decided := h.Submit(c, complete)
		h = apply(t, h, decided...)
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
	h = apply(t, h, h.Latest().Withdraw(map[int]string{1: "b broke"}))
	if h.Latest().Active(1) {
		t.Error("b is still in the run")
	}
	h = apply(t, h, h.Latest().Withdraw(map[int]string{2: "c broke"}))
	if run := h.Latest(); run.State != report.Failed || run.Reason != "c broke" {
		t.Errorf("with one engine left the run is %+v", run)
	}
	submit(second, 1, 2)
	if run := h.Latest(); run.State != report.Running || len(run.Withdrawn) > 0 {
		t.Errorf("reopened, the run is %+v", run)
	}
	h = apply(t, h, h.Latest().Withdraw(map[int]string{1: "b broke"}))
	submit(second, 1, 2) // b gets another try at once
	h, complete = apply(t, h, Event{Ended: &Ended{State: report.Finished}}), true
	submit(second, 0, 2)
	complete = false // the store was damaged
	submit(second, 1, 2)
	h = apply(t, h, Event{Ended: &Ended{State: report.Finished}})
	submit(first, 1, 3)
}

func TestAStoredConfigIsNotCheckedByTodaysRules(t *testing.T) {
	stored := config(2, "a", "b")
	stored.Adjudicate, stored.Engines[1].Threads = spec.MaxAdjudicated+1, spec.MaxThreads+1
	if stored.Check() == nil {
		t.Fatal("the config would be accepted today")
	}
	if run := apply(t, nil, Event{Started: stored}).Latest(); run.Spec.Adjudicate != stored.Adjudicate {
		t.Errorf("the run is %+v", run)
	}
	stored.UnmetNeeds = []string{"later_key"}
	if _, err := (History{}).Apply(Event{Started: stored}, 1); err == nil || !strings.Contains(err.Error(), "later_key") {
		t.Errorf("a config from a later release gave %v", err)
	}
}
