package judging

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// endings returns different games, of which only the last moves are judged.
func endings(t *testing.T, n int) (games []judge.Game) {
	config := coordtest.Config(2, "a", "b")
	for rep := range int64(n) {
		games = append(games, judge.Game{Start: board.Othello.Start(), Moves: coordtest.Play(t, config, 1, rep).Games[0].Moves(), OpeningPlies: 52})
	}
	return games
}

func newQueue(t *testing.T, config Config) (*Queue, *prometheus.Registry) {
	registry := prometheus.NewRegistry()
	config.WakeWorkers, config.Log, config.Metrics = func() {}, slog.New(slog.DiscardHandler), registry
	q := NewQueue(t.Context(), config)
	t.Cleanup(q.Wait)
	return q, registry
}

// judgeAll checks the judgements, and returns the last progress and every note.
func judgeAll(t *testing.T, judgeGames judge.Func, games []judge.Game) (last judge.Progress, notes string) {
	got, err := judgeGames(t.Context(), games, func(p judge.Progress) { last, notes = p, notes+p.Note })
	want, _ := judge.Locally(t.Context(), games, nil)
	if err != nil || !reflect.DeepEqual(got, want) || last.Done != len(games) {
		t.Errorf("%+v, %v; the judgements are right: %v", last, err, reflect.DeepEqual(got, want))
	}
	return last, notes
}

func TestAStoreKeepsJudgementsWithoutACoordinator(t *testing.T) {
	conn, games := brokertest.Connect(t), endings(t, 6)
	games[5].OpeningPlies = 60 // nothing to judge
	if AnyStored(t.Context(), conn) || Stored(t.Context(), conn, games) != nil {
		t.Error("a new store has judgements")
	}
	if p, notes := judgeAll(t, For(conn), games[:4]); p.Cached != 0 || notes != "" {
		t.Errorf("at first: %+v, %q", p, notes)
	}
	if stored := Stored(t.Context(), conn, games); len(stored) != 4 || !AnyStored(t.Context(), conn) {
		t.Errorf("%d games are stored", len(stored))
	}
	_, err := conn.JS.Publish(t.Context(), wire.JudgementPrefix+games[0].Key(), []byte("spoilt"))
	check.NoError(t, err)
	if p, _ := judgeAll(t, For(conn), games); p.Cached != 3 {
		t.Errorf("then: %+v", p)
	}
}

func TestRequestsAtOnceShareTheWork(t *testing.T) {
	conn, games := brokertest.Connect(t), endings(t, wire.MaxGamesToJudge+20)
	q, registry := newQueue(t, Config{JS: conn.JS, CanStore: func() bool { return false }, OnCluster: true})
	_, err := broker.Serve(conn, wire.JudgeSubject, func(r wire.JudgeRequest) (wire.JudgeReply, error) { return q.Ask(t.Context(), r) })
	check.NoError(t, err)
	var callers sync.WaitGroup
	callers.Go(func() { judgeAll(t, For(conn), games) })
	callers.Go(func() { judgeAll(t, For(conn), games[100:]) })
	if _, notes := judgeAll(t, For(conn), endings(t, len(games)+1)[len(games):]); !strings.Contains(notes, "No worker can judge") {
		t.Errorf("the notes are %q", notes)
	}
	callers.Wait()
	coordtest.ExpectMetric(t, registry, "outflank_judged_games_total", float64(len(games)+1))
	if _, err := conn.JS.Stream(t.Context(), wire.JudgementStream); err == nil {
		t.Error("a store that may not be written was")
	}
}

func TestAnotherJudgeIsNotUsed(t *testing.T) {
	conn := brokertest.Connect(t)
	_, err := broker.Serve(conn, wire.JudgeSubject, func(wire.JudgeRequest) (wire.JudgeReply, error) { return wire.JudgeReply{Judge: "0"}, nil })
	check.NoError(t, err)
	if _, notes := judgeAll(t, For(conn), endings(t, 2)); !strings.Contains(notes, "another judge") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestIllegalGamesAndEndedContextsFail(t *testing.T) {
	judgeGames := For(brokertest.Connect(t))
	if _, err := judgeGames(t.Context(), []judge.Game{{Start: board.Othello.Start(), Moves: []board.Square{0}}}, nil); err == nil {
		t.Error("a1 was judged")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := judgeGames(ctx, endings(t, 1), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// script drives a queue with a clock of its own.
type script struct {
	*testing.T
	q   *Queue
	now time.Time
}

func newScript(t *testing.T, workers ...string) *script {
	q, _ := newQueue(t, Config{OnCluster: true})
	s := &script{t, q, time.Now()}
	for _, id := range workers {
		s.beat(wire.Heartbeat{ID: id})
	}
	return s
}

// beat returns once the heartbeat's judgements have been checked.
func (s *script) beat(beat wire.Heartbeat) bool {
	beat.Judge = judge.Version()
	defer s.q.running.Wait()
	return s.q.heartbeat(beat, s.now)
}

func (s *script) ask(games ...judge.Game) (reply wire.JudgeReply) {
	var keys []string
	for _, g := range games {
		keys = append(keys, g.Key())
	}
	s.q.answer(&reply, wire.JudgeRequest{Games: games, Urgent: len(games) == 1}, keys, nil, s.now)
	s.q.running.Wait()
	return reply
}

func (s *script) takes(worker string, want *judge.Game) {
	s.Helper()
	if got := s.q.take(worker, s.now); !reflect.DeepEqual(got, want) {
		s.Fatalf("worker %s got %v, want %v", worker, got, want)
	}
}

func (s *script) judged(g judge.Game) map[string][]byte {
	judgements, err := g.Judge(s.Context())
	check.NoError(s.T, err)
	return map[string][]byte{g.Key(): judge.Pack(judgements)}
}

func TestAShortRequestDoesNotWaitBehindALongOne(t *testing.T) {
	s, g := newScript(t, "a"), endings(t, 5)
	s.ask(g[:4]...)
	s.takes("a", &g[0])
	s.ask(g[4])
	s.takes("a", &g[4])
	s.takes("a", &g[1])
	s.now = s.now.Add(forgetAfter + 1)
	s.takes("a", nil) // nobody asks for the others any more
}

func TestALostWorkersGameGoesToAnother(t *testing.T) {
	s, g := newScript(t, "lost", "slow", "leaves", "b"), endings(t, 3)
	s.ask(g...)
	s.takes("lost", &g[0])
	s.takes("slow", &g[1])
	s.takes("leaves", &g[2])
	s.beat(wire.Heartbeat{ID: "leaves", Leaving: true})
	s.takes("b", &g[2])
	s.beat(wire.Heartbeat{ID: "b", Judged: s.judged(g[2])})
	for range wire.WorkerTimeout/time.Second + 1 {
		s.takes("b", nil)
		s.now = s.now.Add(time.Second)
		s.ask(g...)
		s.beat(wire.Heartbeat{ID: "slow", Judging: []string{g[1].Key()}})
		s.beat(wire.Heartbeat{ID: "b"})
	}
	s.takes("b", &g[0])
	s.takes("b", nil)
	s.beat(wire.Heartbeat{ID: "b", Judged: s.judged(g[0])})
	s.beat(wire.Heartbeat{ID: "slow", Judged: s.judged(g[1]), Leaving: true})
	if reply := s.ask(g...); len(reply.Judgements) != 3 {
		t.Errorf("got %+v", reply)
	}
}

func TestOnlySoundWorkersOfThisJudgeAreAsked(t *testing.T) {
	s, g := newScript(t, "wrong", "b"), endings(t, 2)
	s.ask(g...)
	if s.q.heartbeat(wire.Heartbeat{ID: "old"}, s.now) || s.beat(wire.Heartbeat{ID: "draining", Draining: true}) || !s.beat(wire.Heartbeat{ID: "b"}) {
		t.Error("the wrong workers were asked to judge")
	}
	s.takes("old", nil)
	s.takes("wrong", &g[0])
	s.beat(wire.Heartbeat{ID: "wrong", Judged: map[string][]byte{g[0].Key(): s.judged(g[1])[g[1].Key()]}})
	s.takes("wrong", nil)
	s.takes("b", &g[0])
}

func TestOnlyASingleGameIsTakenFromBusyWorkers(t *testing.T) {
	s, g := newScript(t, "busy"), endings(t, 3)
	for range 2 {
		if len(s.ask(g[0]).Judgements)+len(s.ask(g[1:]...).Judgements) > 0 {
			t.Fatal("the coordinator did not wait for its worker")
		}
		s.now = s.now.Add(busyAfter/2 + 1)
	}
	s.ask(g[0])
	if one, many := s.ask(g[0]), s.ask(g[1:]...); len(one.Judgements) != 1 || len(many.Judgements) != 0 || !strings.Contains(many.Note, "Waiting for a slot") {
		t.Errorf("got %+v and %+v", one, many)
	}
}
