package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// Everything runs on one core. The baseline is a C loop that sends the same turns to the same two bots, over JSON Lines.
// The target is a ratio of 0.6.
func BenchmarkTurns(b *testing.B) {
	const games = 4000
	cc, taskset, python := testenv.Program(b, "cc", "gcc"), testenv.Program(b, "taskset", "util-linux"), testenv.Python(b)
	testdata := filepath.Join(testenv.Root(b), "test", "bench", "testdata")
	for _, kind := range [][2]string{{"jsonl", "protocol: jsonl, command: [%q, first.py]"}, {"python", "python: first.py, interpreter: %q"}} {
		b.Run(kind[0], func(b *testing.B) {
			d := harness.DirWithConfig(b, fmt.Sprintf("engines: [{name: a, %s}, {name: b, %[1]s}]\ngames: %d", fmt.Sprintf(kind[1], python), games))
			check.NoError(b, os.CopyFS(d.Root, os.DirFS(testdata)))
			d.Command(cc, "-O2", "-o", "exchange", "exchange.c").Start().Wait(0)
			turns := recordTurns(d)
			var seconds [2]float64
			for round := range rounds {
				for side, command := range [][]string{
					{programs.Outflank(b), "run", "t.yaml", "--json", "--data", fmt.Sprint(round)},
					{"./exchange", python, "-u", "first.py"},
				} {
					began := time.Now()
					d.Command(taskset, append([]string{"-c", "0"}, command...)...).Start().Wait(0)
					seconds[side] += time.Since(began).Seconds() / rounds
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(turns/seconds[0], "moves/s")
			b.ReportMetric(turns/seconds[1], "baseline-moves/s")
			b.ReportMetric(seconds[1]/seconds[0], "ratio")
		})
	}
}

// recordTurns plays the config, writes each line that an engine was sent to the file "turns" after that engine's
// name, and counts them.
func recordTurns(d *harness.Dir) (count float64) {
	_, _, games := d.Play("--engine-log", "log")
	harness.CheckTerminations(d, games, "normal")
	var turns strings.Builder
	for line := range strings.Lines(d.Read("log")) {
		if head, turn, sent := strings.Cut(line, " > "); sent {
			turns.WriteString(strings.Fields(head)[1][:1] + turn)
			count++
		}
	}
	d.Write("turns", turns.String())
	var moves float64
	for _, g := range games {
		moves += float64(len(g.Moves)/2 - g.OpeningPlies)
	}
	check.Equal(d, "turns", count, moves)
	return count
}

// BenchmarkNetwork plays the PyTorch example on one slot. The baseline is the same with one game at a time.
func BenchmarkNetwork(b *testing.B) {
	const games = 4096
	python := testenv.Python(b, "torch")
	var seconds []float64
	for _, concurrency := range []int{64, 1} {
		d := harness.NewDir(b)
		check.NoError(b, os.CopyFS(d.Root, os.DirFS(filepath.Join(testenv.Root(b), "configs"))))
		d.Write("t.yaml", d.Read("network.yaml"))
		began := time.Now()
		_, r, played := d.Play(append(harness.SetFlags(fmt.Sprintf("games=%d engines.0.concurrency=%d engines.0.interpreter=%s", games, concurrency, python)), "--slots", "1")...)
		seconds = append(seconds, time.Since(began).Seconds())
		harness.CheckTerminations(b, played, "normal")
		check.Equal(b, "the winner", r.Standings[0].Name, "network")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(games/seconds[0], "games/s")
	b.ReportMetric(games/seconds[1], "baseline-games/s")
	b.ReportMetric(seconds[1]/seconds[0], "ratio")
}
