package worker

import (
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// testRun is an assignment whose jobs all take the same time and slots. With no jobTime it has no jobs.
type testRun struct {
	priority int
	jobTime  time.Duration
	slots    int
}

// shareOut plays a minute of jobs on one slot, choosing them as slot.pull does. It returns each run's slot time.
func shareOut(w *Worker, runs map[string]testRun) map[string]time.Duration {
	for id, run := range runs {
		if w.assignments[id] == nil {
			w.assignments[id] = &assignment{Assignment: wire.Assignment{ID: id}, offer: new(wire.Offer), usage: usage{priority: run.priority}}
		}
	}
	got := map[string]time.Duration{}
	for began := time.Now(); time.Since(began) < time.Minute; {
		list, _ := w.playableByUsage()
		i := 0
		for runs[list[i].ID].jobTime == 0 {
			i++
		}
		run := runs[list[i].ID]
		end := w.beginJob(&list[i].usage, list[:i])
		time.Sleep(run.jobTime)
		end(run.slots)
		got[list[i].ID] += run.jobTime * time.Duration(run.slots)
	}
	return got
}

func TestRunsShareTheWorkersTime(t *testing.T) {
	const second = time.Second
	usual := testRun{1, second / 4, 1}
	for name, c := range map[string]struct {
		before, runs map[string]testRun
		want         map[string]time.Duration
	}{
		"by priority": {
			runs: map[string]testRun{"a": usual, "b": {3, second / 4, 1}},
			want: map[string]time.Duration{"a": 15 * second, "b": 45 * second},
		},
		"however long their jobs are": {
			runs: map[string]testRun{"a": {1, second / 100, 1}, "b": {1, second, 1}},
			want: map[string]time.Duration{"a": 30 * second, "b": 30 * second},
		},
		"counting every slot of a job": {
			runs: map[string]testRun{"a": usual, "b": {1, second / 4, 2}},
			want: map[string]time.Duration{"a": 40 * second, "b": 40 * second},
		},
		"a new run is not owed the time before it began": {
			before: map[string]testRun{"a": usual},
			runs:   map[string]testRun{"a": usual, "b": usual},
			want:   map[string]time.Duration{"a": 30 * second, "b": 30 * second},
		},
		"a run is not owed the time in which it had no jobs": {
			before: map[string]testRun{"a": usual, "b": {priority: 1}},
			runs:   map[string]testRun{"a": usual, "b": usual},
			want:   map[string]time.Duration{"a": 30 * second, "b": 30 * second},
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := &Worker{assignments: map[string]*assignment{}}
			if c.before != nil {
				shareOut(w, c.before)
			}
			if got := shareOut(w, c.runs); !maps.EqualFunc(got, c.want, func(a, b time.Duration) bool { return (a - b).Abs() <= second }) {
				t.Errorf("%s: got %v, want %v", name, got, c.want)
			}
		})
	}
}

func TestSlotsThatBeginJobsTogetherTakeTurnsBetweenRuns(t *testing.T) {
	w := &Worker{assignments: map[string]*assignment{}}
	for id, offer := range map[string]*wire.Offer{"a": {}, "b": {}, "0 refused": {Refusal: "no"}, "0 not offered": nil} {
		w.assignments[id] = &assignment{Assignment: wire.Assignment{ID: id}, offer: offer}
	}
	got := ""
	for range 4 {
		list, _ := w.playableByUsage()
		w.beginJob(&list[0].usage, nil)
		got += list[0].ID
	}
	if got != "abab" {
		t.Errorf("got %s", got)
	}
}
