package bench

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// The baseline is a long match. A test's length goes with the inverse square of its lead in standard deviations, so
// the ratio of those squares is how many times fewer games a screen needs. It is negative if the screen has the wrong sign.
func BenchmarkScreen(b *testing.B) {
	const search, rhino = "builtin: search, limit: ", "protocol: gtp, command: gtp-rhino -b 0 "
	for _, c := range []struct {
		name, changed, old      string
		matchGames, screenGames int
	}{
		{"nodes-1000-to-1200", search + "{nodes: 1200}", search + "{nodes: 1000}", 8000, 1200},
		{"nodes-300-to-250", search + "{nodes: 250}", search + "{nodes: 300}", 10_000, 1200},
		{"nodes-5000-to-10000", search + "{nodes: 10000}", search + "{nodes: 5000}", 1000, 300},
		{"depth-4-to-5", search + "{depth: 5}", search + "{depth: 4}", 3000, 300},
		{"mcts-200-to-300", "builtin: mcts, limit: {nodes: 300}", "builtin: mcts, limit: {nodes: 200}", 2400, 300},
		{"offered-corner-70-to-35", "builtin: positional, params: {offered_corner: 35}", "builtin: positional, params: {offered_corner: 70}", 80_000, 3000},
		{"rhino-depth-2-to-3", rhino + "-m 3 -e 6 -w 6", rhino + "-m 2 -e 6 -w 6", 800, 240},
		{"rhino-solves-6-to-9", rhino + "-m 2 -e 9 -w 9", rhino + "-m 2 -e 6 -w 6", 1800, 800},
		{"rhino-discs-for-wins", rhino + "-m 2 -e 8 -w 8", rhino + "-m 2 -e 1 -w 10", 2400, 1000},
	} {
		b.Run(c.name, func(b *testing.B) {
			engines := fmt.Sprintf("engines: [{name: new, %s}, {name: old, %s}]", c.changed, c.old)
			if strings.Contains(engines, rhino) {
				engines = strings.ReplaceAll(engines, "gtp-rhino", testenv.Program(b, "gtp-rhino", "grhino"))
			}
			play := func(format string, games, seed int) (r report.Report, secondsEach float64) {
				d, began := harness.DirWithConfig(b, fmt.Sprintf("format: %s\ngames: %d\nseed: %d\n%s", format, games, seed, engines)), time.Now()
				r = d.Start("run", "t.yaml", "--json", "--slots", "1").Wait(0).Report()
				return r, time.Since(began).Seconds() / float64(games)
			}
			match, matchSeconds := play("match", c.matchGames, 101)
			screened, screenSeconds := play("screen", c.screenGames, 202)
			s := screened.Screen
			spread := (s.High - s.Low) / (2 * 1.96) * math.Sqrt(float64(s.Pairs))
			gain := s.Discs / spread / normalizedLead(match.Pairings[0].Pentanomial)
			fewerGames := gain * math.Abs(gain)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(*match.Pairings[0].Elo, "Elo")
			b.ReportMetric(s.Discs, "forecast-discs")
			b.ReportMetric(fewerGames, "times-fewer-games")
			b.ReportMetric(fewerGames*matchSeconds/screenSeconds, "times-quicker")
		})
	}
}

// normalizedLead returns the mean score of pairs above an even one, in standard deviations.
func normalizedLead(pentanomial [5]int64) float64 {
	var pairs, sum, squares float64
	for i, count := range pentanomial {
		n, lead := float64(count), float64(i-2)
		pairs, sum, squares = pairs+n, sum+n*lead, squares+n*lead*lead
	}
	return sum / math.Sqrt(pairs*squares-sum*sum)
}
