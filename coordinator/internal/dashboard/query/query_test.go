package query

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/version"
)

var must = check.NoError

// store is one tournament in a real log. It stands in for the drivers, which this package may not import.
type store struct {
	t     *testing.T
	state *journal.State
	lines []*journal.RunLine
	*Service
}

func newStore(t *testing.T, config *spec.Tournament) *store {
	conn := brokertest.Connect(t)
	log, err := journal.Create(t.Context(), conn.JS, 1)
	must(t, err)
	s := &store{t: t}
	s.state, err = log.Replay(t.Context(), "ID")
	must(t, err)
	s.Service = New(Sources{
		Conn: conn, Tournaments: s, BusySlots: func() int { return 3 }, Wake: func() {},
		Workers: func() (connected, gone []Worker) {
			return []Worker{{Worker: report.Worker{Name: "busy", Slots: 4, Busy: 3}, Seen: time.Now()}, {Worker: report.Worker{Name: "idle", Slots: 1}, Seen: time.Now()}},
				[]Worker{{Worker: report.Worker{Name: "left", Slots: 9}, Leaving: true}, {Worker: report.Worker{Name: "lost", Slots: 9}}}
		},
	})
	s.record(tournament.Event{Started: config})
	return s
}

func (s *store) record(event tournament.Event) { must(s.t, s.state.Record(s.t.Context(), event)) }

func (s *store) play(rep int64) *referee.Pair {
	return coordtest.Play(s.t, &s.state.History.Latest().Spec, s.state.Score.Plan().Pairings[0].Key, rep)
}

func (s *store) commit(pairs ...*referee.Pair) {
	result := wire.Result{Worker: "w"}
	for _, pair := range pairs {
		result.Pairs = paircodec.Append(result.Pairs, pair)
	}
	must(s.t, s.state.Commit(s.t.Context(), []wire.Result{result}, func(*referee.Pair, bool) {}))
}

func (s *store) LoadUnfinished(context.Context) {}

func (s *store) TestLog(context.Context) ([]*journal.RunLine, error) { return s.lines, nil }

func (s *store) AllViews() []*view.Tournament { return []*view.Tournament{stateDriver{s.state}.View()} }

func (s *store) View(_ context.Context, name string) (*view.Tournament, error) {
	if name != "t" {
		return nil, nil
	}
	return s.AllViews()[0], nil
}

type stateDriver struct{ *journal.State }

func (d stateDriver) View() *view.Tournament {
	v := &view.Tournament{ID: "ID", Driver: d, Progress: d.Score.Progress(), History: d.History, Log: d.Reader()}
	if run := d.History.Latest(); run.State == report.Running {
		v.Assignment = &wire.Assignment{ID: "A", Spec: &run.Spec}
	} else {
		v.Final = d.Score.Reporter()
	}
	return v
}

func (d stateDriver) Report(_ context.Context, _ int, options scoring.ReportOptions) (*report.Report, error) {
	return d.Score.Reporter().Report(options)
}

func ask[T any](s *store, q api.Query) T {
	s.t.Helper()
	q.Run, q.Limit = cmp.Or(q.Run, "t"), 100
	answer, err := s.Answer(s.t.Context(), wire.Caller{}, q)
	must(s.t, err)
	return answer.(T)
}

// forfeit makes White crash at its first move of a pair's first game.
func forfeit(pair *referee.Pair, cause string) *referee.Pair {
	pair.Games[0] = referee.Game{Squares: pair.Games[0].Squares, Plies: 3, Margin: 64, Termination: referee.Crash, Cause: cause}
	pair.Games[0].Evidence.Stderr = "first line\n" + cause
	return pair
}

func TestGamesAreReadFromTheLogAsItGrows(t *testing.T) {
	s := newStore(t, coordtest.Config(8, "a", "b"))
	games := func(run string) int {
		return ask[api.Page[api.GameLine]](s, api.Query{Topic: api.OfGames, Run: run}).Total
	}
	s.commit(s.play(0))
	before := games("t")
	pair := s.play(2)
	s.commit(s.play(1), pair)
	if after := games("t"); before != 2 || after != 6 {
		t.Errorf("%d games, and then %d", before, after)
	}
	g := ask[api.Game](s, api.Query{Topic: api.OfGame, Game: pair.Key.GameID(2, 1)})
	if want := &pair.Games[1]; g.Moves != record.FormatTranscript(want.Moves()) || g.Worker != "w" || g.Twin != pair.Key.GameID(2, 0) || len(g.MoveMS) != want.Plies-2 || g.MoveMS[0] != 1 {
		t.Errorf("got %+v", g)
	}

	s.record(tournament.Event{Started: coordtest.Config(4, "a", "b")})
	if earlier := ask[api.Summary](s, api.Query{Topic: api.OfSummary, Run: "t@1"}); earlier.Games != 6 || earlier.Runs != 2 || games("t@1") != 6 || games("t") != 4 {
		t.Errorf("the first run is %+v, and the runs list %d and %d games", earlier, games("t@1"), games("t"))
	}
	s.record(tournament.Event{Voided: &tournament.Voided{Worker: "w"}})
	if left := games("t"); left != 0 {
		t.Errorf("%d games are listed after they were voided", left)
	}
}

func TestWhatDoesNotExistIsMissing(t *testing.T) {
	s := newStore(t, coordtest.Config(2, "a", "b"))
	for _, q := range []api.Query{
		{Topic: api.OfReport, Run: "u"}, {Topic: api.OfReport, Run: "t@2"},
		{Topic: api.OfGame, Run: "t", Game: "x"}, {Topic: api.OfEngine, Run: "t", Filter: api.Filter{Engine: "z"}},
	} {
		if _, err := s.Answer(t.Context(), wire.Caller{}, q); !errors.As(err, new(api.Missing)) {
			t.Errorf("%+v gave %v", q, err)
		}
	}
}

func TestAnswersHideTheEnginesEnvironment(t *testing.T) {
	const secret = "correct-horse-battery"
	config := coordtest.Config(2, "a", "b")
	for i, name := range []string{"a", "b"} {
		config.Engines[i] = spec.Engine{Name: name, Protocol: "gtp", Command: []string{name}, Env: map[string]string{"KEY": secret}, Build: spec.Build{Hash: name}}
	}
	s := newStore(t, config)
	s.commit(forfeit(s.play(0), "bad key "+secret))
	s.record(tournament.Event{Warned: []string{"it printed " + secret}})
	loser := config.Engines[s.state.Score.Plan().Pairings[0].Engines[1]].Name
	for _, topic := range []api.Topic{api.OfTournaments, api.OfSummary, api.OfReport, api.OfForfeits, api.OfSample} {
		answer, err := json.Marshal(ask[any](s, api.Query{Topic: topic, Filter: api.Filter{Engine: loser}}))
		if err != nil || strings.Contains(string(answer), secret) || !strings.Contains(string(answer), spec.Hidden) {
			t.Errorf("%s gave %s, %v", topic, answer, err)
		}
	}
	if kept := s.state.History.Latest().Warnings[0]; !strings.Contains(kept, secret) {
		t.Errorf("hiding changed the run's own warning to %q", kept)
	}
}

func TestListsOfTournamentsAndWorkers(t *testing.T) {
	s := newStore(t, coordtest.Config(2, "a", "b"))
	pair := forfeit(s.play(0), "crashed")
	pair.Games[1].Margin = -2
	s.commit(pair)
	s.record(*s.state.Score.Decide())
	winner := s.state.History.Latest().Spec.Engines[s.state.Score.Plan().Pairings[0].Engines[0]].Name
	finished := ask[api.Page[api.Tournament]](s, api.Query{Topic: api.OfTournaments, Phase: api.Finished})
	running := ask[api.Page[api.Tournament]](s, api.Query{Topic: api.OfTournaments, Phase: api.Running})
	if running.Total != 0 || finished.Total != 1 || finished.Items[0].Leader != winner {
		t.Errorf("finished: %+v; running: %+v", finished, running)
	}
	if got, want := ask[api.Overview](s, api.Query{Topic: api.OfOverview}), (api.Overview{Version: version.String(), Finished: 1, Games: 2, Workers: 2, Slots: 5, Busy: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	var states []string
	for _, w := range ask[api.Page[api.Worker]](s, api.Query{Topic: api.OfWorkers}).Items {
		states = append(states, w.State)
	}
	if !slices.Equal(states, []string{api.Playing, api.Idle, api.Left, api.Lost}) {
		t.Errorf("the workers are %v", states)
	}
	if brief, full := ask[report.Report](s, api.Query{Topic: api.OfReport, Brief: true}), ask[report.Report](s, api.Query{Topic: api.OfReport}); brief.Pairings != nil || len(full.Pairings) != 1 {
		t.Errorf("the brief report has pairings %v, and the full report %v", brief.Pairings, full.Pairings)
	}
}

func TestTheWallShowsOnlyLegalGamesOfRunningRuns(t *testing.T) {
	s := newStore(t, coordtest.Config(2, "a", "b"))
	legal := wire.LiveGame{Assignment: "A", Engines: [2]int{1, 0}, Start: board.Othello.Start().String(), Moves: "f5d6"}
	illegal, otherRun, otherEngine := legal, legal, legal
	illegal.Moves, otherRun.Assignment, otherEngine.Engines[0] = "a1", "B", 2
	beat := wire.Heartbeat{ID: "SECRETWORKERID", Name: "w", Slots: 4, Busy: 4, Boards: []wire.Board{{Game: illegal}, {Slot: 1, Game: legal}, {Game: otherRun}, {Game: otherEngine}}}
	synctest.Test(t, func(t *testing.T) { // the clock stands still, so the request for boards cannot lapse
		s.wall()
		asked := s.RecordBoards(beat)
		wall := s.wall()
		if asked != 4 || wall.Busy != 3 || len(wall.Boards) != 1 || wall.Boards[0].Key != "SECRET-1" || wall.Boards[0].Game.Black != "b" || wall.Boards[0].Game.Moves != "f5d6" {
			t.Errorf("%d boards were asked for, and the wall is %+v", asked, wall)
		}
	})
}

func TestTheIndexCacheDropsTheLeastRecentlyUsedAndTheExpired(t *testing.T) {
	cache, start := newIndexCache(), time.Unix(1000, 0)
	first := cache.get(indexKey{run: 0}, start)
	for run := 1; run <= maxIndexes; run++ {
		now := start.Add(time.Duration(run) * time.Second)
		cache.get(indexKey{run: run}, now)
		if cache.get(indexKey{run: 0}, now) != first {
			t.Fatal("an index in use was dropped")
		}
	}
	if cache.indexes.Len() != maxIndexes || cache.indexes.Contains(indexKey{run: 1}) {
		t.Errorf("the cache has %v", cache.indexes.Keys())
	}
	cache.dropUnused(start.Add(indexLifetime + maxIndexes*time.Second))
	if got := cache.indexes.Keys(); !slices.Equal(got, []indexKey{{run: maxIndexes}, {run: 0}}) {
		t.Errorf("after ten minutes the cache has %v", got)
	}
}
