package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// The baseline is the linear algebra of the same fit done plainly with gonum: a factorisation for each of six
// Newton steps, an inverse and a product. The ratio is how many times faster the whole command is.
func BenchmarkLargeField(b *testing.B) {
	const gamesEach = 50
	for _, players := range []int{1000, 2000} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			d, rng := harness.NewDir(b), rand.New(rand.NewPCG(1, 1))
			var table strings.Builder
			table.WriteString("black,white,result\n")
			for range players * gamesEach {
				black := rng.IntN(players)
				white := (black + 1 + rng.IntN(players-1)) % players
				fmt.Fprintf(&table, "p%d,p%d,%d\n", black, white, int(rng.Float64()+1/(1+math.Pow(10, 2*float64(white-black)/float64(players)))))
			}
			d.Write("games.csv", table.String())
			binary, began := programs.Outflank(b), time.Now()
			r := harness.DecodeStdout[report.Ratings](d.Command(binary, "rate", "games.csv", "--json").Start().Wait(0))
			seconds := time.Since(began).Seconds()
			check.Equal(b, "players", len(r.Standings), players)
			baseline := plainFitSeconds(b, rng, players)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(baseline, "baseline-s")
			b.ReportMetric(seconds, "s")
			b.ReportMetric(baseline/seconds, "ratio")
		})
	}
}

func plainFitSeconds(b *testing.B, rng *rand.Rand, n int) float64 {
	curvature := mat.NewSymDense(n, nil)
	for i := range n {
		curvature.SetSym(i, i, float64(n))
		for j := range i {
			curvature.SetSym(i, j, rng.Float64())
		}
	}
	began := time.Now()
	var factors mat.Cholesky
	for range 6 {
		factors.Factorize(curvature)
	}
	var inverse mat.SymDense
	check.NoError(b, factors.InverseTo(&inverse))
	new(mat.Dense).Mul(mat.DenseCopyOf(&inverse), mat.DenseCopyOf(curvature))
	return time.Since(began).Seconds()
}
