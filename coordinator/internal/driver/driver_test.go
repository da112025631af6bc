package driver

import (
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/metrics"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var must = check.NoError

// leader is a Set on a real NATS server, which takes results as a coordinator's does.
type leader struct {
	*Set
	t        *testing.T
	registry *prometheus.Registry
}

func lead(t *testing.T, conn *broker.Conn, config Config) *leader {
	var err error
	config.Journal, err = journal.Create(t.Context(), conn.JS, 1)
	must(t, err)
	contents, err := config.Journal.Contents(t.Context())
	must(t, err)
	registry := prometheus.NewRegistry()
	config.Conn, config.Fleet, config.Counters = conn, dispatch.NewFleet(), metrics.NewCounters(registry)
	config.Log, config.Replicas, config.Wake = slog.New(slog.DiscardHandler), 1, func() {}
	set := NewSet(t.Context(), config, contents)
	t.Cleanup(set.Close)
	set.LoadUnfinished(t.Context())
	return &leader{set, t, registry}
}

func (l *leader) submit(config *spec.Tournament) report.Progress {
	l.t.Helper()
	progress, err := l.Set.submit(wire.Caller{}, *config) // Submit would drop OfContest
	must(l.t, err)
	return progress
}

// view returns the view of tournament "t" once its driver has done all that follows from earlier calls.
func (l *leader) view() *view.Tournament {
	l.t.Helper()
	d, err := l.Find("t")
	must(l.t, err)
	must(l.t, d.do(l.t.Context(), func() error { return d.checkJobs(d.ctx) }))
	return d.View()
}

// offer has a worker with one slot answer the present assignment.
func (l *leader) offer(worker string, offer wire.Offer) *wire.Assignment {
	assignment := l.view().Assignment
	beat := wire.Heartbeat{ID: worker, Name: worker, Slots: 1, Offers: map[string]wire.Offer{assignment.ID: offer}}
	l.config.Fleet.Record(beat, time.Now())
	l.OffersChanged(beat)
	return assignment
}

func (l *leader) play(worker string) wire.Result {
	return coordtest.PlayJob(l.t, l.config.Conn, l.offer(worker, wire.Offer{}), worker)
}

func (l *leader) send(result wire.Result, want string) {
	l.t.Helper()
	results, err := l.config.Conn.NATS.Subscribe(wire.ResultPrefix+"*", l.HandleResult)
	must(l.t, err)
	if got := coordtest.Send(l.t, l.config.Conn, result); got != want {
		l.t.Fatalf("the result was answered %q, want %q", got, want)
	}
	must(l.t, results.Unsubscribe())
}

func (l *leader) finish(worker string) *report.Report {
	l.t.Helper()
	for l.view().Progress.State == report.Running {
		l.send(l.play(worker), wire.ResultSettled)
	}
	r, err := l.Report(wire.ReportRequest{Run: "t"})
	must(l.t, err)
	return &r.Report
}

func (l *leader) expect(state report.State, games int64) {
	l.t.Helper()
	if p := l.view().Progress; p.State != state || p.Games != games {
		l.t.Fatalf("the run is %s with %d games (%s), want %s with %d", p.State, p.Games, p.Reason, state, games)
	}
}

func expectRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if !input.IsError(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestARestartAndARepeatedResultChangeNothing(t *testing.T) {
	config := coordtest.Config(8, "a", "b", "c")
	undisturbed := lead(t, brokertest.Connect(t), Config{})
	undisturbed.submit(config)
	want := undisturbed.finish("w")

	conn := brokertest.Connect(t)
	first := lead(t, conn, Config{NoWorkersReason: "no workers"})
	if p := first.submit(config); p.Reason != "no workers" || p.PlannedGames != 24 || p.ID == "" {
		t.Errorf("the submission gave %+v", p)
	}
	result := first.play("w")
	first.send(result, wire.ResultSettled)
	first.send(result, wire.ResultSettled)
	first.expect(report.Running, 2)
	coordtest.ExpectMetric(t, first.registry, "outflank_unneeded_pairs_total", 1)
	first.Close()

	second := lead(t, conn, Config{})
	second.expect(report.Running, 2)
	if got := second.finish("w"); !reflect.DeepEqual(got, want) || got.State != report.Finished || got.Games != 24 {
		t.Errorf("got %s\nwant %s", got.Text(), want.Text())
	}
	if assignments := second.Assignments(wire.Heartbeat{}); len(assignments) != 0 {
		t.Errorf("a finished run is still assigned: %v", assignments)
	}
}

func TestALongerRunKeepsTheGamesOfTheLast(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(4, "a", "b"))
	first := l.finish("w")
	if p := l.submit(coordtest.Config(6, "a", "b")); p.Run != 2 || p.Games != 4 {
		t.Errorf("the second submission gave %+v", p)
	}
	l.finish("w")
	if earlier, err := l.Report(wire.ReportRequest{Run: "t@1"}); err != nil || !reflect.DeepEqual(&earlier.Report, first) {
		t.Errorf("the first run is now %+v, %v", earlier, err)
	}
	_, err := l.Progress("t@3")
	expectRefusal(t, err, "has no run 3; it has 2 runs")
	_, err = l.Progress("u")
	expectRefusal(t, err, `no tournament is named "u"`)
	_, err = l.Report(wire.ReportRequest{Run: "t", Anchor: "z"})
	expectRefusal(t, err, `rates no engine "z"`)
	_, err = l.SetState(wire.Caller{}, wire.StateRequest{Run: "t@1", State: "paused"})
	expectRefusal(t, err, "has been replaced by a later run")
}

func TestAResultThatDoesNotReplayIsPlayedAgain(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(2, "a", "b"))
	result := l.play("w")
	var changed []byte
	must(t, paircodec.Each(result.Pairs, func(p *referee.Pair, _ []byte) error {
		p.Games[0].Margin += 2
		changed = paircodec.Append(changed, p)
		return nil
	}))
	result.Pairs = changed
	l.send(result, wire.ResultSettled)
	l.expect(report.Running, 0)
	coordtest.ExpectMetric(t, l.registry, "outflank_invalid_results_total", 1)
	coordtest.ExpectMetric(t, l.registry, "outflank_job_retries_total", 1)
	if incidents := l.config.Fleet.Incidents("w"); len(incidents) != 1 || !strings.Contains(incidents[0].Text, "worker w sent a bad result") {
		t.Errorf("the worker's incidents are %v", incidents)
	}
	l.finish("w")
	l.expect(report.Finished, 2)
}

func TestAFullDiskHoldsResultsUpUntilThereIsSpace(t *testing.T) {
	var full atomic.Bool
	l := lead(t, brokertest.Connect(t), Config{CheckDisk: func() error {
		if full.Load() {
			return errors.New("the disk is full")
		}
		return nil
	}})
	l.submit(coordtest.Config(4, "a", "b"))
	result := l.play("w")
	full.Store(true)
	l.send(result, wire.ResultRetry)
	// view has replayed the log with success, which must not clear a failure to write.
	if v := l.view(); !errors.Is(v.Err, journal.ErrWrite) || !strings.Contains(v.Progress.Reason, "the disk is full") || v.Progress.Games != 0 {
		t.Errorf("the view has %+v and %v", v.Progress, v.Err)
	}
	full.Store(false)
	l.send(result, wire.ResultSettled)
	if v := l.view(); v.Err != nil || v.Progress.Games != 2 {
		t.Errorf("with space again the view has %+v and %v", v.Progress, v.Err)
	}
}

func TestGamesOfACancelledRunCanBeVoided(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(4000, "a", "b"))
	l.send(l.play("bad"), wire.ResultSettled)
	_, err := l.SetState(wire.Caller{}, wire.StateRequest{Run: "t", State: string(report.Cancelled)})
	must(t, err)
	if voided, err := l.Void(wire.Caller{}, wire.VoidRequest{Run: "t", Worker: "bad"}); err != nil || voided.Voided == 0 {
		t.Fatalf("got %+v, %v", voided, err)
	}
	l.expect(report.Cancelled, 0)
}

func TestPauseResumeAndPriority(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(4, "a", "b"))
	late := l.play("w")
	_, err := l.SetState(wire.Caller{}, wire.StateRequest{Run: "t", State: string(report.Paused)})
	must(t, err)
	l.send(late, wire.ResultSettled)
	l.expect(report.Paused, 0)

	_, err = l.SetState(wire.Caller{}, wire.StateRequest{Run: "t", State: string(report.Running)})
	must(t, err)
	_, err = l.SetPriority(wire.Caller{}, wire.PriorityRequest{Run: "t", Priority: 0})
	expectRefusal(t, err, "the priority is 0")
	_, err = l.SetPriority(wire.Caller{}, wire.PriorityRequest{Run: "t", Priority: 3})
	must(t, err)
	fresh := l.Assignments(wire.Heartbeat{})
	known := l.Assignments(wire.Heartbeat{Offers: map[string]wire.Offer{fresh[0].ID: {}}})
	if fresh[0].Priority != 3 || fresh[0].Spec == nil || known[0].Spec != nil {
		t.Errorf("a new worker is sent %+v, and one that has the config %+v", fresh, known)
	}
	l.finish("w")
	_, err = l.SetState(wire.Caller{}, wire.StateRequest{Run: "t", State: string(report.Cancelled)})
	expectRefusal(t, err, "it is finished")
}

func TestVoidedGamesArePlayedAgainByAnotherWorker(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(4, "a", "b"))
	l.finish("bad")
	_, err := l.Void(wire.Caller{}, wire.VoidRequest{Run: "t", Worker: "good"})
	expectRefusal(t, err, `has no games by a worker "good"`)
	if voided, err := l.Void(wire.Caller{}, wire.VoidRequest{Run: "t", Worker: "bad"}); err != nil || voided.Voided != 4 {
		t.Fatalf("got %+v, %v", voided, err)
	}
	l.send(l.play("bad"), wire.ResultSettled)
	l.expect(report.Running, 0)
	l.finish("good")
	l.expect(report.Finished, 4)
}

func TestALoneCoordinatorWithdrawsAnEngineThatCannotStart(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{Alone: true})
	l.submit(coordtest.Config(2, "a", "b", "c"))
	l.offer("w", wire.Offer{Broken: map[int]wire.StartFailure{1: {Cause: "no such file"}}})
	want := []report.Withdrawal{{Name: "b", Reason: `engine "b" did not start on worker w: no such file`}}
	if r := l.finish("w"); r.Games != 2 || !reflect.DeepEqual(r.Withdrawn, want) {
		t.Error(r.Text())
	}
}

func TestABrowsedStoreIsNeitherPlayedNorChanged(t *testing.T) {
	conn := brokertest.Connect(t)
	first := lead(t, conn, Config{})
	first.submit(coordtest.Config(2, "a", "b"))
	first.Close()
	l := lead(t, conn, Config{ReadOnly: true, StartDormant: true})
	if v := l.view(); v.Assignment != nil || v.Progress.Reason != report.Stopped {
		t.Errorf("the view is %+v", v)
	}
	_, err := l.Submit(wire.Caller{}, *coordtest.Config(4, "a", "b"))
	expectRefusal(t, err, "only being browsed")
}

func TestEraseKeepsATournamentThatHasChanged(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	id := l.submit(coordtest.Config(2, "a", "b")).ID
	before, err := l.config.Journal.Last(t.Context(), id)
	must(t, err)
	l.finish("w")
	if err := l.Erase(wire.Caller{}, "t", before.Position); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	last, err := l.config.Journal.Last(t.Context(), id)
	must(t, err)
	must(t, l.Erase(wire.Caller{}, "t", last.Position))
	if p := l.submit(coordtest.Config(2, "a", "b")); p.ID == id || p.Run != 1 || p.Games != 0 {
		t.Errorf("submitted again, the tournament is %+v", p)
	}
}

func TestAFormerLeaderCannotAppendOnceItsSuccessorHasRead(t *testing.T) {
	conn := brokertest.Connect(t)
	former := lead(t, conn, Config{})
	id := former.submit(coordtest.Config(2, "a", "b")).ID
	former.Close()
	stale, err := former.config.Journal.Replay(t.Context(), id)
	must(t, err)
	lease := conn.Lease(1)
	must(t, lease.Seize(t.Context()))
	lead(t, conn, Config{Lease: lease})
	if err := stale.Record(t.Context(), tournament.Event{Priority: 2}); !errors.Is(err, journal.ErrWrite) {
		t.Errorf("got %v", err)
	}
}
