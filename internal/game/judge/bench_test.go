package judge

import (
	"fmt"
	"math"
	"testing"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

// BenchmarkDepths times the judging of the search's games against itself, and reports the discs that one side seems
// to lose in a game. What a search deeper than the judge's loses by opinion is mostly the judge's own error.
func BenchmarkDepths(b *testing.B) {
	search, _ := engine.Lookup("search")
	for _, depth := range []int{1, 4, 6, 8, 11, 14, 17} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			var seed uint64
			lost := map[bool]float64{}
			for ; b.Loop(); seed++ {
				b.StopTimer()
				g := selfPlay(board.Othello, search.New(engine.Limit{Depth: depth}), seed)
				b.StartTimer()
				judgements, err := g.Judge(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				for _, v := range judgements {
					lost[v.Exact] += v.Loss() / 2
				}
			}
			b.ReportMetric(lost[false]/float64(seed), "opinion-discs")
			b.ReportMetric(lost[true]/float64(seed), "exact-discs")
		})
	}
}

// BenchmarkOpinion compares searches with the solver, in the last two positions of each game that are not solved at
// the standard effort. For each depth it reports the mean error of a value, its bias, and the mean error of a loss.
func BenchmarkOpinion(b *testing.B) {
	sums, positions := map[string]float64{}, 0.0
	for seed := uint64(0); b.Loop(); seed++ {
		g := playedGame(board.Othello, 4+int(seed%3), seed)
		truth, err := g.judge(b.Context(), min(len(g.Moves), 60-SolveEmpties-2), Effort{Solve: 64})
		if err != nil {
			b.Fatal(err)
		}
		for _, exact := range truth[:min(2, len(truth))] {
			positions++
			sums["true-loss"] += exact.Loss()
			for _, depth := range []int{4, 8, Depth - 1, Depth} {
				v, _ := Move(b.Context(), exact.Before, exact.Played, Effort{Depth: depth})
				sums[fmt.Sprint("value-error-", depth)] += math.Abs(v.BestDiscs - exact.BestDiscs)
				sums[fmt.Sprint("value-bias-", depth)] += v.BestDiscs - exact.BestDiscs
				sums[fmt.Sprint("loss-error-", depth)] += math.Abs(v.Loss() - exact.Loss())
				sums[fmt.Sprint("loss-", depth)] += v.Loss()
			}
		}
	}
	for name, sum := range sums {
		b.ReportMetric(sum/positions, name)
	}
}
