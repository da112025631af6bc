package marks

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// playPairs counts the pairs by the points of an engine that wins a share of its games. In a third of the pairs the
// opening suits one of the two, who gets the same result with both colours, so games are not independent.
func playPairs(random *rand.Rand, share float64, pairs int) (counts [5]int64) {
	game := func() int { return map[bool]int{true: 2}[random.Float64() < share] }
	for range pairs {
		first, second := game(), game()
		if random.IntN(3) == 0 {
			second = first
		}
		counts[first+second]++
	}
	return counts
}

// errorRate counts verdicts, and those that are wrong without being called close.
type errorRate struct{ all, close, wrong float64 }

func (e *errorRate) add(v verdict, deserved bool) {
	e.all++
	if v.close {
		e.close++
	} else if v.earned != deserved {
		e.wrong++
	}
}

func (e *errorRate) check(t *testing.T, what string, mostWrong, mostClose float64) {
	t.Helper()
	text := fmt.Sprintf("%s: %.1f%% are close, and %.2f%% wrong but not close", what, 100*e.close/e.all, 100*e.wrong/e.all)
	t.Log(text)
	if 100*e.wrong/e.all > mostWrong || 100*e.close/e.all > mostClose {
		t.Error(text)
	}
}

func TestAMarkThatIsNotCloseIsSeldomWrong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, games := range []int{20, 100, 400} {
		for _, needed := range []float64{60, 90} {
			var class, below, above errorRate
			try := func(rate *errorRate, percent float64) {
				pairing := against("ann", playPairs(random, 1-percent/100, games/2))
				rate.add(judgeScore(needed, &pairing), percent >= needed)
			}
			for range 3000 {
				try(&class, 100*random.Float64())
				try(&below, needed-0.01)
				try(&above, needed+0.01)
			}
			what := fmt.Sprintf("%v%% of %d games, ", needed, games)
			class.check(t, what+"any strength", 0.5, map[int]float64{20: 55, 100: 25, 400: 13}[games])
			below.check(t, what+"just too weak", 4, 100)
			above.check(t, what+"just strong enough", 4, 100)
		}
	}
}

func TestAMarkForRankThatIsNotCloseIsSeldomWrong(t *testing.T) {
	const entrants, top, gap = 20, 5, 30 // the gap between neighbours is in Elo
	random := rand.New(rand.NewPCG(3, 4))
	var rate errorRate
	for range 200 {
		field := report.Field{Totals: make([]report.Totals, entrants), Listed: func(int) bool { return true }}
		var results []rating.Result
		for a := range entrants {
			field.Names = append(field.Names, fmt.Sprint(a))
			for b := range a {
				pairs := playPairs(random, percentAgainst(float64(gap*(a-b)))/100, 5)
				results = append(results, rating.Result{A: a, B: b, Pairs: pairs, Distinct: 1})
				wins := pairs[2] + 2*pairs[4]
				field.Totals[a].Add(report.Totals{Games: 10, Wins: wins})
				field.Totals[b].Add(report.Totals{Games: 10, Wins: 10 - wins})
			}
		}
		field.Table = rating.Rate(entrants, results, rating.NoAnchor)
		standings, order := field.Standings(field.ByPoints)
		g := games{ranked: standings}
		for at, entrant := range order {
			rate.add(g.judgeRank(top, at), entrant < top)
		}
	}
	rate.check(t, "top 5 of 20", 0.5, 50)
}
