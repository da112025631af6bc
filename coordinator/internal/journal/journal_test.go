package journal

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var must = check.NoError

func newLog(t *testing.T) *Log {
	log, err := Create(t.Context(), brokertest.Connect(t).JS, 1)
	must(t, err)
	return log
}

func load(t *testing.T, log *Log) *State {
	t.Helper()
	s, err := log.Replay(t.Context(), "ID")
	must(t, err)
	return s
}

func start(t *testing.T, s *State, games int64) {
	t.Helper()
	must(t, s.Record(t.Context(), tournament.Event{Started: &spec.Tournament{
		Name: "a.b *", Format: spec.Match, Rules: board.Othello, Games: games, Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second},
		Engines: []spec.Engine{{Name: "a", Builtin: "random"}, {Name: "b", Builtin: "random"}},
	}}))
}

func commit(t *testing.T, s *State, from, to int64) (needed int, err error) {
	result := wire.Result{Worker: "w"}
	for rep := from; rep < to; rep++ {
		result.Pairs = paircodec.Append(result.Pairs, &referee.Pair{Key: s.Score.Plan().Pairings[0].Key, Rep: rep, Games: [2]referee.Game{{Margin: int(rep%7) - 2}}})
	}
	err = s.Commit(t.Context(), []wire.Result{result}, func(_ *referee.Pair, isNew bool) {
		if isNew {
			needed++
		}
	})
	return needed, err
}

func add(t *testing.T, s *State, from, to int64, want int) {
	t.Helper()
	if needed, err := commit(t, s, from, to); err != nil || needed != want {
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
	s := load(t, log)
	start(t, s, 200)
	add(t, s, 10, 40, 30)
	s.unsaved = snapshotAfter
	must(t, s.SaveSnapshot(t.Context()))
	add(t, s, 0, 50, 20)
	restored := load(t, log)
	same(t, restored, s)
	if restored.savedSize == 0 {
		t.Error("the snapshot was not used")
	}

	_, err := log.snapshots.PutString(t.Context(), "ID", "junk")
	must(t, err)
	if got := load(t, log).Score.Pairs; got != 50 {
		t.Errorf("%d pairs with a damaged snapshot", got)
	}
}

func TestRunsShareGamesAndStayApart(t *testing.T) {
	log := newLog(t)
	s := load(t, log)
	start(t, s, 20)
	add(t, s, 0, 6, 6)
	start(t, s, 8)
	add(t, s, 0, 10, 0)
	start(t, s, 100)
	add(t, s, 0, 30, 24)
	same(t, load(t, log), s)
	for i, want := range []int64{6, 4, 30} {
		if score, err := s.Reader().Score(t.Context(), s.History[i]); err != nil || score.Pairs != want {
			t.Errorf("run %d has %d pairs, want %d; %v", i+1, score.Pairs, want, err)
		}
	}
	if ids, err := log.Catalog(t.Context()); err != nil || !reflect.DeepEqual(ids, Catalog{"a.b *": "ID"}) {
		t.Errorf("the catalogue is %v, %v", ids, err)
	}
}

func TestPairsComeInScheduleOrderAcrossPages(t *testing.T) {
	const batch, batches = 1000, 80
	s := load(t, newLog(t))
	start(t, s, 2*batch*batches)
	for i := range int64(batches) {
		from := i * 37 % batches * batch
		add(t, s, from, from+batch, batch)
	}
	var next int64
	must(t, s.Reader().Pairs(t.Context(), s.Score, func(worker string, p *referee.Pair) error {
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
	_, err := log.append(t.Context(), "ID", 0, count{}, []byte{formatVersion + 1, kindEvent}, nil)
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

func TestOnlyTheLatestRunNeedsItsEnginesFiles(t *testing.T) {
	run := func(book, list string) *tournament.Run {
		return &tournament.Run{Spec: spec.Tournament{Openings: spec.Openings{Book: book}, Engines: []spec.Engine{{Files: list}}}}
	}
	needed := NeededFiles(tournament.History{run("old book", "old list"), run("book", "list")})
	if !reflect.DeepEqual(needed, Files{[]string{"old book", "book"}, []string{"list"}}) {
		t.Errorf("it needs %q", needed)
	}
}
