package bench

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// A test's length goes with the inverse square of its effect in standard
// deviations. So the ratio is how many times fewer games the discs model takes
// when both models' bounds are 0 and the true lead.
func BenchmarkDiscsModel(b *testing.B) {
	const games = 40_000
	for _, change := range [][2]string{
		{"search, limit: {nodes: 120}", "search, limit: {nodes: 100}"},
		{"search, limit: {nodes: 600}", "search, limit: {nodes: 500}"},
		{"search, limit: {nodes: 2400}", "search, limit: {nodes: 2000}"},
		{"search, limit: {depth: 3}", "search, limit: {depth: 2}"},
		{"mcts, limit: {nodes: 48}", "mcts, limit: {nodes: 40}"},
		{"positional", "positional, params: {discs: 3}"},
		{"positional", "positional, params: {offered_corner: 0}"},
	} {
		b.Run(change[0]+" against "+change[1], func(b *testing.B) {
			_, r, played := harness.DirWithConfig(b, fmt.Sprintf("games: %d\nengines: [{name: new, builtin: %s}, {name: old, builtin: %s}]", games, change[0], change[1])).Play()
			var sums, squares [2]float64
			for i := 0; i < games; i += 2 {
				sign := map[string]float64{"new": 0.5, "old": -0.5}[played[i].Black]
				for model, lead := range []float64{played[i].Result - played[i+1].Result, float64(played[i].Margin - played[i+1].Margin)} {
					sums[model], squares[model] = sums[model]+sign*lead/(games/2), squares[model]+lead*lead/4/(games/2)
				}
			}
			spread := func(model int) float64 { return math.Sqrt(squares[model] - sums[model]*sums[model]) }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(*r.Pairings[0].Elo, "Elo")
			b.ReportMetric(sums[1], "discs")
			b.ReportMetric(spread(0), "score-spread")
			b.ReportMetric(spread(1), "discs-spread")
			b.ReportMetric(math.Pow(sums[1]/spread(1)/(sums[0]/spread(0)), 2), "ratio")
		})
	}
}

// The baseline is a tenth of the games, among the same thousand players.
func BenchmarkRate(b *testing.B) {
	const players = 1000
	d, rng := harness.NewDir(b), rand.New(rand.NewPCG(1, 1))
	seconds := func(games int) float64 {
		f, err := os.Create(d.Path("games.csv"))
		check.NoError(b, err)
		w := bufio.NewWriter(f)
		fmt.Fprintln(w, "black,white,result")
		for range games {
			black := rng.IntN(players)
			white := (black + 1 + rng.IntN(players-1)) % players
			fmt.Fprintf(w, "p%d,p%d,%d\n", black, white, int(rng.Float64()+1/(1+math.Pow(10, float64(white-black)/400))))
		}
		check.NoError(b, w.Flush())
		check.NoError(b, f.Close())
		binary, began := programs.Outflank(b), time.Now()
		r := harness.DecodeStdout[report.Ratings](d.Command(binary, "rate", "games.csv", "--json").Start().Wait(0))
		check.Equal(b, "games and players", [2]int{int(r.Games), len(r.Standings)}, [2]int{games, players})
		return time.Since(began).Seconds()
	}
	baseline, full := seconds(1_000_000), seconds(10_000_000)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(baseline, "baseline-s")
	b.ReportMetric(full, "s")
	b.ReportMetric(full/baseline, "ratio")
}
