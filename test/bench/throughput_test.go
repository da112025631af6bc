package bench

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// rounds is how many times each measurement is repeated.
const rounds = 7

// timedRun is one whole `outflank run`, from its start to its exit.
type timedRun struct {
	seconds, megabytes float64
	report             report.Report
}

func timeRun(d *harness.Dir, games int) timedRun {
	binary := programs.Outflank(d)
	began := time.Now()
	p := d.Command(binary, "run", "t.yaml", "--json", "--set", fmt.Sprint("games=", games)).Start()
	megabytes := watchMemory(p)
	p.Wait(0)
	m := timedRun{time.Since(began).Seconds(), megabytes(), p.Report()}
	check.Equal(d, "games", m.report.Games, int64(games))
	return m
}

// compare alternates Outflank and its baseline, so that both meet the same noise. It reports both rates,
// and gives the baseline's.
func compare(b *testing.B, games int, ours, baseline func() float64) float64 {
	var seconds, baselineSeconds float64
	for range rounds {
		seconds += ours()
		baselineSeconds += baseline()
	}
	total := float64(rounds * games)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total/seconds, "games/s")
	b.ReportMetric(total/baselineSeconds, "baseline-games/s")
	b.ReportMetric(baselineSeconds/seconds, "ratio")
	return total / baselineSeconds
}

// The target is a ratio of 0.9.
func BenchmarkMillisecondGames(b *testing.B) {
	const games = 10_000
	var margin float64
	rate := compare(b, games,
		func() float64 {
			m := timeRun(harness.DirWithConfig(b, harness.MillisecondGames), games)
			margin = m.report.Pairings[0].MeanMargin
			return m.seconds
		},
		func() float64 {
			seconds, total := bareLoop(harness.DirWithConfig(b, harness.MillisecondGames), games)
			check.Equal(b, "the bare loop's total margin", float64(total), math.Round(margin*games))
			return seconds
		})
	b.ReportMetric(1000*float64(runtime.GOMAXPROCS(0))/rate, "ms/game")
}

// bareLoop plays the same games as `run` with nothing around them, and gives
// the first engine's total margin.
func bareLoop(d *harness.Dir, games int) (seconds float64, margin int64) {
	c, err := config.Load(d.Path("t.yaml"), nil, nil)
	check.NoError(d, err)
	t := &c.Spec
	source, err := opening.NewSource(t.Rules, t.Openings, c.Book)
	check.NoError(d, err)
	order, sign := [2]int{0, 1}, 1
	if t.Engines[1].Identity() < t.Engines[0].Identity() {
		order, sign = [2]int{1, 0}, -1
	}
	key := t.Conditions().Key(t.Engines[0].Identity(), t.Engines[1].Identity())
	var next, total atomic.Int64
	seconds = onAllCores(func() {
		var players [2]engine.Player
		for i, at := range order {
			b, _ := engine.Lookup(t.Engines[at].Builtin)
			players[i] = b.New(t.Engines[at].Limit.PerMove())
		}
		for rep := next.Add(1) - 1; rep < int64(games/2); rep = next.Add(1) - 1 {
			for game := range 2 {
				p, moves := source.Append(nil, key, rep)
				for _, move := range moves {
					p, _ = p.Follow(move)
				}
				for colour := range 2 {
					players[colour^game].NewGame(key.Seed(rep, uint64(2*game+colour)))
				}
				for !p.Over() {
					if p.Moves() == 0 {
						p = p.Pass()
					}
					p, _ = p.Play(players[int(p.Turn)^game].Move(context.Background(), p))
				}
				total.Add(int64(sign * p.Margin(board.Colour(game))))
			}
		}
	})
	return seconds, total.Load()
}

func onAllCores(work func()) (seconds float64) {
	began := time.Now()
	var all sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		all.Go(work)
	}
	all.Wait()
	return time.Since(began).Seconds()
}

// The target is a ratio of 0.5.
func BenchmarkInstantGames(b *testing.B) {
	const games = 256 * 5000
	compare(b, games,
		func() float64 { return timeRun(harness.DirWithConfig(b, harness.InstantGames), games).seconds },
		func() float64 { return bareJetStream(b, games) })
}

// bareJetStream plays nothing. Jobs go through a work queue on disk, and each
// is answered by a stored result of 256 games of 200 bytes, then acknowledged.
func bareJetStream(b *testing.B, games int) (seconds float64) {
	const perMessage, gameSize = 256, 200
	ctx := b.Context()
	server, err := broker.Embed(b.TempDir(), nil, slog.Default())
	check.NoError(b, err)
	defer server.Close()
	conn, err := server.Connect()
	check.NoError(b, err)
	defer conn.Close()
	jobs, err := conn.JS.CreateStream(ctx, jetstream.StreamConfig{Name: "jobs", Retention: jetstream.WorkQueuePolicy})
	check.NoError(b, err)
	_, err = conn.JS.CreateStream(ctx, jetstream.StreamConfig{Name: "results"})
	check.NoError(b, err)
	consumer, err := jobs.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: "slots", AckPolicy: jetstream.AckExplicitPolicy})
	check.NoError(b, err)

	var left atomic.Int64
	left.Store(int64(games / perMessage))
	go func() {
		for range games / perMessage {
			if _, err := conn.JS.Publish(ctx, "jobs", make([]byte, 100)); err != nil {
				b.Error(err)
			}
		}
	}()
	result := make([]byte, perMessage*gameSize)
	return onAllCores(func() {
		for left.Add(-1) >= 0 {
			job, err := consumer.Next()
			if err == nil {
				_, err = conn.JS.Publish(ctx, "results", result)
			}
			if err == nil {
				err = job.Ack()
			}
			if err != nil {
				b.Error(err)
				return
			}
		}
	})
}

// The targets are 12 for time and 2 for memory at ten times the games, 300 MB,
// and 5 s to reopen.
func BenchmarkScale(b *testing.B) {
	for _, games := range []int{300_000, 1_000_000} {
		b.Run(fmt.Sprint(games, "x10"), func(b *testing.B) {
			small, d := timeRun(harness.DirWithConfig(b, harness.InstantGames), games), harness.DirWithConfig(b, harness.InstantGames)
			large := timeRun(d, 10*games)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small.seconds, "baseline-s")
			b.ReportMetric(large.seconds, "s")
			b.ReportMetric(large.seconds/small.seconds, "time-ratio")
			b.ReportMetric(small.megabytes, "baseline-MB")
			b.ReportMetric(large.megabytes, "MB")
			b.ReportMetric(large.megabytes/small.megabytes, "memory-ratio")
			b.ReportMetric(timeRun(d, 10*games).seconds, "reopen-s")
		})
	}
}

// Each figure runs from the start of the process to its first new committed
// game; the baseline is a tournament of a hundred thousand games.
func BenchmarkStart(b *testing.B) {
	begin := func(d *harness.Dir, games string) (*harness.Process, float64) {
		binary := programs.Outflank(d)
		began := time.Now()
		p := d.Command(binary, "run", "t.yaml", "--set", "games="+games).Start()
		p.AwaitMetric(harness.CommittedGames, 1)
		return p, time.Since(began).Seconds()
	}
	p, baseline := begin(harness.DirWithConfig(b, harness.InstantGames), "100000")
	p.Kill()
	d := harness.DirWithConfig(b, harness.InstantGames)
	p, fresh := begin(d, "10000000")
	for p.Metric(harness.CommittedGames) < 9_500_000 {
		time.Sleep(100 * time.Millisecond)
	}
	p.Kill()
	_, resumed := begin(d, "10000000")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(baseline, "baseline-s")
	b.ReportMetric(fresh, "ten-million-s")
	b.ReportMetric(resumed, "after-kill-s")
}

// watchMemory gives a function that waits for a process to exit and gives its peak resident memory, or
// NaN without /proc. The figure in the process's rusage would include the test's own memory from before
// the exec.
func watchMemory(p *harness.Process) (megabytes func() float64) {
	peak := make(chan float64, 1)
	go func() {
		last := math.NaN()
		for {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Cmd.Process.Pid))
			if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
				kibibytes, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
				last = kibibytes * 1024 / 1e6
			}
			select {
			case <-p.Exited:
				peak <- last
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	return func() float64 { return <-peak }
}
