package journal

import (
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLog(t *testing.T) *Log {
	server, err := broker.Embed(t.TempDir(), nil, slog.Default())
	must(t, err)
	t.Cleanup(server.Close)
	conn, err := server.Connect()
	must(t, err)
	t.Cleanup(conn.Close)
	log, err := Create(t.Context(), conn.JS, 1)
	must(t, err)
	return log
}

func load(t *testing.T, log *Log) *State {
	t.Helper()
	f, err := log.Replay(t.Context(), "ID")
	must(t, err)
	return f
}

func start(t *testing.T, f *State, games int64) {
	t.Helper()
	must(t, f.Record(t.Context(), tournament.Event{Started: &spec.Tournament{
		Name: "a.b *", Format: spec.Match, Rules: board.Othello, Games: games, Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second},
		Engines: []spec.Engine{{Name: "a", Builtin: "random"}, {Name: "b", Builtin: "random"}},
	}}))
}

func commit(t *testing.T, f *State, from, to int64) (needed int, err error) {
	result := wire.Result{Worker: "w"}
	for rep := from; rep < to; rep++ {
		result.Pairs = paircodec.Append(result.Pairs, &referee.Pair{Key: f.Score.Plan().Pairings[0].Key, Rep: rep, Games: [2]referee.Game{{Margin: int(rep%7) - 2}}})
	}
	err = f.Commit(t.Context(), []wire.Result{result}, func(_ *referee.Pair, isNew bool) {
		if isNew {
			needed++
		}
	})
	return needed, err
}

func add(t *testing.T, f *State, from, to int64, want int) {
	t.Helper()
	if needed, err := commit(t, f, from, to); err != nil || needed != want {
		t.Fatalf("%d pairs were needed, want %d; %v", needed, want, err)
	}
}

func fullReport(s *State) *report.Report {
	r, _ := s.Score.Reporter().Report(scoring.ReportOptions{AllPairings: true})
	return r
}

func same(t *testing.T, got, want *State) {
	t.Helper()
	a, b := fullReport(got), fullReport(want)
	if !reflect.DeepEqual(a, b) || got.last != want.last {
		t.Errorf("got %s\nwant %s", a.Text(), b.Text())
	}
}

func TestAStaleWriterIsRefused(t *testing.T) {
	log := newLog(t)
	start(t, load(t, log), 20)
	current, stale := load(t, log), load(t, log)
	add(t, current, 0, 3, 3)
	if ok, err := stale.IsCurrent(t.Context()); ok || err != nil {
		t.Errorf("the stale state is current: %v, %v", ok, err)
	}
	if _, err := commit(t, stale, 2, 5); err == nil {
		t.Error("the stale state wrote")
	}
	same(t, load(t, log), current)
}

func TestSnapshotsChangeNoAnswer(t *testing.T) {
	log := newLog(t)
	f := load(t, log)
	start(t, f, 200)
	add(t, f, 10, 40, 30)
	f.unsaved = snapshotAfter
	must(t, f.SaveSnapshot(t.Context()))
	saved := f.last.Position
	add(t, f, 0, 50, 20)
	restored := load(t, log)
	same(t, restored, f)
	if restored.savedSize == 0 {
		t.Error("the snapshot was not used")
	}

	// As if the server had lost the entry that the snapshot was made from.
	must(t, log.stream.DeleteMsg(t.Context(), saved))
	if got := load(t, log).Score.Pairs; got != 20 {
		t.Errorf("%d pairs, but the log has 20", got)
	}
	_, err := log.snapshots.PutString(t.Context(), "ID", "junk")
	must(t, err)
	if got := load(t, log).Score.Pairs; got != 20 {
		t.Errorf("%d pairs with a damaged snapshot", got)
	}
}

func TestRunsShareGamesAndStayApart(t *testing.T) {
	log := newLog(t)
	f := load(t, log)
	start(t, f, 20)
	add(t, f, 0, 6, 6)
	start(t, f, 8)
	add(t, f, 0, 10, 0)
	start(t, f, 100)
	add(t, f, 0, 30, 24)
	same(t, load(t, log), f)
	for i, want := range []int64{6, 4, 30} {
		if score, err := f.Reader().Score(t.Context(), f.History[i]); err != nil || score.Pairs != want {
			t.Errorf("run %d has %d pairs, want %d; %v", i+1, score.Pairs, want, err)
		}
	}
	if ids, err := log.Catalog(t.Context()); err != nil || !reflect.DeepEqual(ids, Catalog{"a.b *": "ID"}) {
		t.Errorf("the catalogue is %v, %v", ids, err)
	}
}

func TestPairsComeInScheduleOrderAcrossPages(t *testing.T) {
	const batch, batches = 1000, 80
	f := load(t, newLog(t))
	start(t, f, 2*batch*batches)
	for i := range int64(batches) {
		from := i * 37 % batches * batch
		add(t, f, from, from+batch, batch)
	}
	var next int64
	must(t, f.Reader().Pairs(t.Context(), f.Score, func(worker string, p *referee.Pair) error {
		if p.Rep != next || worker != "w" {
			t.Fatalf("got pair %d from %q, want %d", p.Rep, worker, next)
		}
		next++
		return nil
	}))
	if next != batch*batches {
		t.Errorf("only %d pairs", next)
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	log := newLog(t)
	_, err := log.append(t.Context(), "ID", 0, []byte{formatVersion + 1, kindEvent}, nil)
	must(t, err)
	if _, err := log.Replay(t.Context(), "ID"); err == nil || !strings.Contains(err.Error(), "use a later Outflank") {
		t.Errorf("got %v", err)
	}
}

func TestADumpIsNotTrustedAfterAnErase(t *testing.T) {
	log := newLog(t)
	start(t, load(t, log), 10)
	ids, err := log.Dump(t.Context(), new(strings.Builder))
	must(t, err)
	must(t, log.StillHas(t.Context(), ids))
	must(t, log.Erase(t.Context(), "ID"))
	if log.StillHas(t.Context(), ids) == nil {
		t.Error("the erase was not noticed")
	}
}
