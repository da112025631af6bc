package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const (
	// thinker takes a millisecond for each move.
	thinker = `import time
def move(turn):
    end = time.perf_counter() + 0.001
    while time.perf_counter() < end:
        pass
    return turn["legal"][0]
`
	hasty = "def move(turn): return turn['legal'][0]\n"
)

// The baseline is the same bot outside a sandbox, under the same time limit. The targets are a ratio of at most 1.1
// for moves, and of 2 for starts.
func BenchmarkSandbox(b *testing.B) {
	testenv.Sandbox(b)
	bot := fmt.Sprintf("python: bot.py, interpreter: %q, sandbox: SANDBOX", testenv.Python(b))
	b.Run("move", func(b *testing.B) {
		compareWithSandbox(b, thinker, fmt.Sprintf("[{name: a, %s}, {name: b, %[1]s}]", bot), 60, func(g harness.Game) int { return len(g.Moves)/2 - g.OpeningPlies })
	})
	b.Run("start", func(b *testing.B) {
		compareWithSandbox(b, hasty, fmt.Sprintf("[{restart: each-game, %s}, {builtin: random}]", bot), 40, func(harness.Game) int { return 1 })
	})
}

// compareWithSandbox reports the time for each of what count counts. It takes a run of two games from a long one, to
// leave out the start of Outflank itself.
func compareWithSandbox(b *testing.B, source, engines string, games int, count func(harness.Game) int) {
	var seconds, counted [2]float64
	for range rounds {
		for side, sandbox := range []string{"true", "false"} {
			for sign, length := range map[float64]int{1: games, -1: 2} {
				d := harness.DirWithConfig(b, fmt.Sprintf("games: %d\nlimit: {move_time: 1s}\nengines: %s", length, strings.ReplaceAll(engines, "SANDBOX", sandbox)))
				d.Write("bot.py", source)
				began := time.Now()
				_, _, played := d.Play("--slots", "1")
				seconds[side] += sign * time.Since(began).Seconds()
				harness.CheckTerminations(b, played, "normal")
				for _, g := range played {
					counted[side] += sign * float64(count(g))
				}
			}
		}
	}
	inside, outside := 1000*seconds[0]/counted[0], 1000*seconds[1]/counted[1]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(inside, "ms")
	b.ReportMetric(outside, "baseline-ms")
	b.ReportMetric(inside/outside, "ratio")
}
