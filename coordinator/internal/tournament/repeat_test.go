package tournament

import (
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

func TestAnOccurrenceStartsOnceWhateverTheClockDoes(t *testing.T) {
	noon := time.Date(2027, time.May, 1, 12, 0, 0, 0, time.UTC)
	config := spec.Tournament{
		Name: "t", Format: spec.Match, Rules: board.Othello, Games: 2, Seed: 5, Timeouts: spec.Timeouts{Start: 1, Move: 1},
		Engines: []spec.Engine{{Name: "a", Builtin: "random"}, {Name: "b", Use: "b"}}, Repeat: &spec.Repeat{Cron: "@daily", Zone: "UTC"},
	}
	config.Occasion.At = noon
	var h History
	position := uint64(0)
	apply := func(events []Event, err error) {
		t.Helper()
		for _, e := range events {
			position++
			if err == nil {
				h, err = h.Apply(e, position)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	at := func(hours time.Duration, wantRuns int) {
		t.Helper()
		apply(h.Latest().NextOccurrence(noon.Add(hours*time.Hour)), nil)
		if len(h) != wantRuns {
			t.Fatalf("after %d hours there are %d runs, want %d", hours, len(h), wantRuns)
		}
	}
	finished := []Event{{Ended: &Ended{State: report.Finished}}}
	apply(h.Submit(&config, true), nil)
	apply([]Event{{Bound: map[int]spec.Build{1: {Hash: "a worker's"}}}}, nil)
	at(13, 1) // the first is still running
	apply(finished, nil)
	at(11, 1)
	at(13, 2)
	apply(finished, nil)
	at(-100, 2)
	at(13, 2)
	at(24*30, 3)
	apply(finished, nil)
	at(24*30, 3)
	apply(h.Latest().ChangeState(report.Cancelled, ""))
	at(24*31, 3)
	apply(h.Submit(&config, true), nil)
	at(24*31, 4)
	keys := map[spec.Key]bool{}
	for _, run := range h {
		keys[schedule.NewPlan(&run.Spec).Pairings[0].Key] = true
	}
	if again := config.ScheduledAt(h[3].Spec.Occasion.At); len(keys) != 4 || again.Seed != h[3].Spec.Seed {
		t.Errorf("the runs have %d keys, and the last the seed %d where its time gives %d", len(keys), h[3].Spec.Seed, again.Seed)
	}
}
