package checks

import (
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

type testQueue struct {
	*Queue
	t *testing.T
	// A value in failures makes one delivery fail.
	failures chan error
	outcomes chan report.EntryCheck
}

// withQueue runs a test on a false clock, with a queue that has the checks a, b and c.
func withQueue(t *testing.T, test func(q testQueue)) {
	synctest.Test(t, func(t *testing.T) {
		q := testQueue{t: t, failures: make(chan error, 1), outcomes: make(chan report.EntryCheck, 10)}
		q.Queue = NewQueue(t.Context(), Config{WakeWorkers: func() {}, Log: slog.New(slog.DiscardHandler), Done: func(_ string, outcome report.EntryCheck) error {
			if len(q.failures) > 0 {
				return <-q.failures
			}
			q.outcomes <- outcome
			return nil
		}})
		for _, id := range []string{"a", "b", "a", "c"} {
			q.Add(wire.EntryCheck{ID: id})
		}
		test(q)
	})
}

func (q testQueue) beat(worker string, beat wire.Heartbeat) bool {
	beat.ID, beat.Name, beat.Sandbox = worker, worker, true
	defer synctest.Wait()
	return q.Heartbeat(beat)
}

func (q testQueue) takes(worker, want string) {
	q.t.Helper()
	q.beat(worker, wire.Heartbeat{})
	got := ""
	if check := q.Take(worker); check != nil {
		got = check.ID
	}
	if got != want {
		q.t.Fatalf("worker %s took %q, want %q", worker, got, want)
	}
}

func (q testQueue) shows(id string, state report.EntryState, ahead int, doing string) {
	q.t.Helper()
	if got, gotState := q.Progress(id); gotState != state || got.Ahead != ahead || !strings.Contains(got.Doing, doing) {
		q.t.Errorf("check %s is %s with %+v, want %s with %d ahead and %q", id, gotState, got, state, ahead, doing)
	}
}

func TestChecksGoOutOnceAndInOrder(t *testing.T) {
	withQueue(t, func(q testQueue) {
		q.shows("c", report.EntryWaiting, 2, "no worker is connected")
		q.takes("w", "a")
		q.beat("w", wire.Heartbeat{Checking: map[string]report.EntryCheck{"a": {Doing: "building"}}})
		q.shows("a", report.EntryChecking, 0, "building")
		q.shows("c", report.EntryWaiting, 1, "free slot")
		q.Remove("b")
		q.takes("w", "c")
		q.takes("w", "")

		q.beat("other", wire.Heartbeat{Checked: map[string]wire.CheckOutcome{"a": {}}})
		q.failures <- errors.New("the log cannot be written")
		for range 2 {
			q.beat("w", wire.Heartbeat{Checked: map[string]wire.CheckOutcome{"a": {EntryCheck: report.EntryCheck{Moves: "its own"}}}})
			time.Sleep(deliverAgainAfter)
		}
		if outcome := <-q.outcomes; outcome.Moves != "its own" || len(q.outcomes) > 0 {
			q.t.Errorf("got the outcome %+v, and %d more", outcome, len(q.outcomes))
		}
	})
}

func TestALostCheckWaitsAgainInItsPlace(t *testing.T) {
	withQueue(t, func(q testQueue) {
		q.takes("vanishes", "a")
		time.Sleep(wire.WorkerTimeout + time.Second)
		q.takes("full", "a")
		q.beat("full", wire.Heartbeat{Checked: map[string]wire.CheckOutcome{"a": {Obstacle: "no space at /srv"}}})
		q.shows("a", report.EntryWaiting, 0, "no fault of the entry")
		if reason := q.Reason(); !strings.Contains(reason, "worker full could not check an entry: no space at /srv") {
			q.t.Errorf("the host is told %q", reason)
		}
		q.takes("full", "b")
		time.Sleep(firstPause)
		q.takes("full", "a")
		if len(q.outcomes) > 0 {
			q.t.Errorf("a worker's failure gave the outcome %+v", <-q.outcomes)
		}
	})
}

func TestANewCoordinatorLeavesACheckWithItsWorker(t *testing.T) {
	withQueue(t, func(q testQueue) {
		q.beat("w", wire.Heartbeat{Checking: map[string]report.EntryCheck{"a": {}}})
		q.takes("other", "b")
	})
}

func TestOnlyAWorkerThatCanSandboxChecks(t *testing.T) {
	withQueue(t, func(q testQueue) {
		if q.Heartbeat(wire.Heartbeat{ID: "plain", Name: "plain"}) || q.Take("plain") != nil {
			q.t.Error("a worker without --sandbox was asked to check")
		}
		q.shows("a", report.EntryWaiting, 0, "worker plain was started without --sandbox")
		if q.beat("lab", wire.Heartbeat{NoSandbox: "bwrap was not found; install bubblewrap"}) || q.Take("lab") != nil {
			q.t.Error("a worker whose sandbox does not work was asked to check")
		}
		q.shows("a", report.EntryWaiting, 0, "worker lab cannot run a sandbox: bwrap was not found")
		if !q.beat("lab", wire.Heartbeat{}) || q.Reason() != "" {
			q.t.Errorf("checks are still held up: %q", q.Reason())
		}
	})
}

func TestAWorkersOutcomeIsBounded(t *testing.T) {
	withQueue(t, func(q testQueue) {
		long := "\x1b[2J" + strings.Repeat("é", 1000)
		many := slices.Repeat([]string{long}, 100)
		q.takes("w", "a")
		q.beat("w", wire.Heartbeat{Checked: map[string]wire.CheckOutcome{"a": {EntryCheck: report.EntryCheck{
			Log: many, Passed: many, Moves: long, Failure: &report.CheckFailure{Step: long, Cause: long, Output: many, Advice: long, Position: long, Move: long},
		}}}})
		outcome := <-q.outcomes
		encoded, _ := json.Marshal(outcome)
		if f := outcome.Failure; len(encoded) > 26<<10 || strings.Contains(f.Cause, "\x1b") || f.Position+f.Move != "" {
			q.t.Errorf("the outcome has %d bytes: %.500s", len(encoded), encoded)
		}
	})
}

func TestOnlyACheckThatItsEntryMayBreakIsGivenUp(t *testing.T) {
	withQueue(t, func(q testQueue) {
		for _, suspect := range []bool{false, true} {
			for range maxSuspectTries {
				if len(q.outcomes) > 0 {
					q.t.Fatalf("it was given up early: %+v", <-q.outcomes)
				}
				time.Sleep(longestPause)
				q.takes("w", "a")
				q.beat("w", wire.Heartbeat{Checked: map[string]wire.CheckOutcome{"a": {Obstacle: "no space at /srv", Suspect: suspect}}})
			}
		}
		if f := (<-q.outcomes).Failure; f == nil || strings.Contains(f.Text(), "/srv") {
			q.t.Errorf("the failure is %+v", f)
		}
	})
}
