package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const slowModel = `import time

def move_many(turns):
    time.sleep(0.005)
    return [turn["legal"][turn["seed"] % len(turn["legal"])] for turn in turns]
`

// A model takes 5 ms a call, whatever the batch. The target is for 64 games at once to be 20 times as fast as one.
func BenchmarkGamesAtOnce(b *testing.B) {
	testenv.Program(b, "python3", "python3")
	d := harness.NewDir(b)
	d.Write("model.py", slowModel)
	var seconds [2]float64
	var games [2][]harness.Game
	for i, concurrency := range []int{1, 64} {
		d.Write("t.yaml", fmt.Sprintf("games: 256\nengines: [{python: model.py, concurrency: %d}, {builtin: greedy}]", concurrency))
		began := time.Now()
		p := d.Start("run", "t.yaml", "--slots", "1", "--data", fmt.Sprint(i), "--json", "--out", "games.jsonl").Wait(0)
		seconds[i] = time.Since(began).Seconds()
		_, _, games[i] = d.Finish(p)
	}
	check.Equal(b, "games", games[1], games[0])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds[0], "baseline-s")
	b.ReportMetric(seconds[1], "s")
	b.ReportMetric(seconds[0]/seconds[1], "ratio")
}
