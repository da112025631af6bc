// Package coordtest has what the coordinator's tests share: configs, and a stand-in for a
// worker that plays real games at random.
package coordtest

import (
	"context"
	"encoding/json"
	"math/bits"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// Config returns a round robin named "t", with so many games in each pairing.
func Config(games int64, engines ...string) *spec.Tournament {
	config := &spec.Tournament{
		Name: "t", Format: spec.RoundRobin, Rules: board.Othello, Games: games,
		Openings: spec.Openings{Random: 2}, Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second},
	}
	for _, name := range engines {
		config.Engines = append(config.Engines, spec.Engine{Name: name, Builtin: "random"})
	}
	return config
}

// Apply returns a history after the events, which must be valid.
func Apply(t testing.TB, h tournament.History, events ...tournament.Event) tournament.History {
	t.Helper()
	for _, e := range events {
		var err error
		h, err = h.Apply(e, 9)
		check.NoError(t, err)
	}
	return h
}

// Play returns a pair of legal games, which depend only on the arguments. Each move takes a millisecond.
func Play(t testing.TB, config *spec.Tournament, key spec.Key, rep int64) *referee.Pair {
	openings, err := opening.NewSource(config.Rules, config.Openings, nil)
	check.NoError(t, err)
	return PlayFrom(t, config, openings, key, rep)
}

// PlayFrom is Play for a config with a book.
func PlayFrom(t testing.TB, config *spec.Tournament, openings *opening.Source, key spec.Key, rep int64) *referee.Pair {
	start, moves := openings.Append(nil, key, rep)
	pair := &referee.Pair{Key: key, Rep: rep, OpeningPlies: len(moves)}
	player := randomPlayer{rand.New(rand.NewPCG(uint64(key), uint64(rep)))}
	for i := range pair.Games {
		check.NoError(t, referee.Play(t.Context(), &pair.Games[i], referee.Terms{Rules: config.Rules, Start: start}, moves, [2]referee.Player{player, player}, fixedStopwatch{}))
	}
	return pair
}

type randomPlayer struct{ *rand.Rand }

func (r randomPlayer) Move(_ context.Context, p board.Position, _ []board.Square) (referee.Reply, error) {
	moves := p.Moves()
	for range r.IntN(bits.OnesCount64(moves)) {
		moves &= moves - 1
	}
	return referee.Reply{Move: board.Square(bits.TrailingZeros64(moves))}, nil
}

type fixedStopwatch struct{}

func (fixedStopwatch) Start() {}

func (fixedStopwatch) Lap(time.Duration) time.Duration { return time.Millisecond }

// PlayJob waits for one of an assignment's jobs, and returns its result as a worker with a name would.
func PlayJob(t testing.TB, conn *broker.Conn, assignment *wire.Assignment, worker string) wire.Result {
	t.Helper()
	puller := conn.Puller()
	defer puller.Close()
	msg, err := puller.Pull(assignment.ID, time.Minute)
	check.NoError(t, err)
	var job wire.Job
	check.NoError(t, json.Unmarshal(msg.Data, &job))
	result := wire.Result{Job: job.ID, Tournament: assignment.Tournament, Worker: worker}
	for _, span := range job.Spans {
		for rep := span.From; rep < span.To; rep++ {
			result.Pairs = paircodec.Append(result.Pairs, Play(t, assignment.Spec, span.Key, rep))
		}
	}
	return result
}

// Send sends a result from a worker whose id is its name, and returns the coordinator's reply.
func Send(t testing.TB, conn *broker.Conn, result wire.Result) string {
	t.Helper()
	reply, err := conn.NATS.Request(wire.ResultPrefix+result.Worker, result.Encode(), time.Minute)
	check.NoError(t, err)
	return string(reply.Data)
}

// ExpectMetric checks the sum of all the series of a counter or a gauge.
func ExpectMetric(t testing.TB, registry *prometheus.Registry, name string, want float64) {
	t.Helper()
	families, err := registry.Gather()
	check.NoError(t, err)
	for _, family := range families {
		if family.GetName() != name {
			continue
		}
		var got float64
		for _, m := range family.Metric {
			got += m.GetGauge().GetValue() + m.GetCounter().GetValue()
		}
		if got != want {
			t.Errorf("%s adds up to %v, want %v", name, got, want)
		}
		return
	}
	t.Errorf("there is no metric %s", name)
}
