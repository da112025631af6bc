package bench

import (
	"fmt"
	"math"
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
		compareWithSandbox(b, thinker, fmt.Sprintf("[{name: a, %s}, {name: b, %[1]s}]", bot), 40, func(g harness.Game) int { return len(g.Moves)/2 - g.OpeningPlies })
	})
	b.Run("start", func(b *testing.B) {
		compareWithSandbox(b, hasty, fmt.Sprintf("[{restart: each-game, %s}, {builtin: random}]", bot), 14, func(harness.Game) int { return 1 })
	})
}

// compareWithSandbox reports the time for each of what count counts. It takes the quickest run of two games from the
// quickest long one, to leave out the start of Outflank itself.
func compareWithSandbox(b *testing.B, source, engines string, games int, count func(harness.Game) int) {
	const tries = 3
	quickest := func(sandbox string, games int) (seconds, counted float64) {
		seconds = math.Inf(1)
		for range tries {
			d := harness.DirWithConfig(b, fmt.Sprintf("games: %d\nlimit: {move_time: 1s}\nengines: %s", games, strings.ReplaceAll(engines, "SANDBOX", sandbox)))
			d.Write("bot.py", source)
			began := time.Now()
			_, _, played := d.Play("--slots", "1")
			seconds = min(seconds, time.Since(began).Seconds())
			harness.CheckTerminations(b, played, "normal")
			for _, g := range played {
				counted += float64(count(g)) / tries
			}
		}
		return seconds, counted
	}
	milliseconds := func(sandbox string) float64 {
		long, many := quickest(sandbox, games)
		short, few := quickest(sandbox, 2)
		return 1000 * (long - short) / (many - few)
	}
	inside, outside := milliseconds("true"), milliseconds("false")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(inside, "ms")
	b.ReportMetric(outside, "baseline-ms")
	b.ReportMetric(inside/outside, "ratio")
}
