package rating

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

func table(t *testing.T, name string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(testenv.Data(t, "stats/"+name))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

func near(t *testing.T, what string, got *float64, want, tolerance float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s is missing, want %.2f", what, want)
	} else if !(math.Abs(*got-want) <= tolerance) {
		t.Errorf("%s is %.2f, want %.2f", what, *got, want)
	}
}

func rate(n int, results []Result) (estimates []Estimate) {
	for _, r := range Rate(n, results, NoAnchor).Ratings {
		estimates = append(estimates, r.Estimate)
	}
	return estimates
}

func TestRatingsMatchOrdo(t *testing.T) {
	for _, n := range []string{"5", "12"} {
		games, ordo := table(t, "games_"+n+".csv"), table(t, "ordo_"+n+".csv")
		var results []Result
		for i := 0; i < len(games); i += 2 {
			r := Result{A: int(number(games[i][0][1:])) - 1, B: int(number(games[i][1][1:])) - 1, Distinct: 1}
			r.Pairs[int(2*(number(games[i][2])+1-number(games[i+1][2])))]++
			results = append(results, r)
		}
		for i, e := range rate(len(ordo), results) {
			near(t, ordo[i][0], e.Elo, number(ordo[i][3]), 0.1)
		}
		for i, e := range Rate(len(ordo), results, 0).Ratings {
			near(t, ordo[i][0]+" anchored", e.Elo, number(ordo[i][4]), 0.1)
		}
	}
}

func TestGapMatchesFishtestOnLargeSamples(t *testing.T) {
	compared := 0
	for _, row := range table(t, "pentanomial.csv") {
		r := Result{B: 1, Distinct: 1}
		for i := range r.Pairs {
			r.Pairs[i] = int64(number(row[1+i]))
		}
		if _, _, pairs := r.totals(); pairs < 500 || math.Abs(number(row[9])) > 300 || r.Pairs[1] == 0 {
			continue
		}
		compared++
		gap, tolerance := r.Gap(), 0.02+number(row[10])/25
		near(t, row[0], gap.Elo, number(row[9]), 0.02)
		near(t, row[0]+" low", gap.Low, number(row[11]), tolerance)
		near(t, row[0]+" high", gap.High, number(row[12]), tolerance)
		near(t, row[0]+" superiority", new(r.Superiority()), number(row[13]), 0.005)
		near(t, row[0]+" anchored", Rate(2, []Result{r}, 1).Ratings[0].High, *gap.High, 0.02)
		near(t, row[0]+" above", Rate(2, []Result{r}, NoAnchor).ChanceStronger(0, 1), r.Superiority(), 0.0002)
		// With two engines about zero, each has half of the gap.
		near(t, row[0]+" as a table", rate(2, []Result{r})[0].High, *gap.High/2, 0.02)
	}
	if compared < 3 {
		t.Errorf("only %d rows were compared", compared)
	}
}

func width(r Result) float64 { return *r.Gap().High - *r.Gap().Low }

func TestVarianceComesFromPairs(t *testing.T) {
	// Both have 100 wins and 100 losses.
	split, together := Result{Pairs: [5]int64{5, 0, 90, 0, 5}, Distinct: 1}, Result{Pairs: [5]int64{50, 0, 0, 0, 50}, Distinct: 1}
	if width(split)*2.5 > width(together) {
		t.Errorf("widths are %.0f and %.0f", width(split), width(together))
	}
}

func TestRepeatsAndTinySamplesStayWide(t *testing.T) {
	once := Result{Pairs: [5]int64{0, 0, 1, 0, 0}, Distinct: 1}
	repeated := Result{Pairs: [5]int64{0, 0, 500, 0, 0}, Distinct: 1.0 / 500}
	if width(once) < 900 || width(once) != width(repeated) {
		t.Errorf("one pair is %.0f wide, and the same pair 500 times %.0f", width(once), width(repeated))
	}
}

func sweep(a, b int) Result { return Result{A: a, B: b, Pairs: [5]int64{4: 50}, Distinct: 1} }
func level(a, b int) Result {
	return Result{A: a, B: b, Pairs: [5]int64{10, 0, 30, 0, 10}, Distinct: 1}
}

// shape returns a letter for each estimate: L for a lower bound alone, H for an upper bound alone, E for a rating
// with both bounds, 0 for the reference and - for nothing.
func shape(estimates []Estimate) (text string) {
	for _, e := range estimates {
		text += map[[3]bool]string{
			{false, true, false}: "L", {false, false, true}: "H", {true, true, true}: "E", {true}: "0", {}: "-",
		}[[3]bool{e.Elo != nil, e.Low != nil, e.High != nil}]
	}
	return text
}

func TestPerfectScoresGetBounds(t *testing.T) {
	p := math.Pow(0.025, 1.0/50)
	bound := 400 * math.Log10(p/(1-p))
	one := sweep(0, 1)
	near(t, "the gap's bound", one.Gap().Low, bound, 0.01)
	match := rate(2, []Result{one})
	near(t, "the winner", match[0].Low, bound/2, 0.01)
	near(t, "the loser", match[1].High, -bound/2, 0.01)
	chain := rate(3, []Result{sweep(0, 1), sweep(1, 2)})
	near(t, "the top", chain[0].Low, bound, 0.01)
	near(t, "the bottom", chain[2].High, -bound, 0.01)

	for want, results := range map[string][]Result{
		"LH":    {one},
		"L0H":   {sweep(0, 1), sweep(1, 2), sweep(0, 2)},
		"LEEH":  {sweep(0, 1), sweep(0, 2), level(1, 2), sweep(1, 3), sweep(2, 3), sweep(0, 3)},
		"LLEEE": {level(0, 1), sweep(1, 2), level(2, 3), level(3, 4)},
		"EEE--": {level(0, 1), level(1, 2), level(3, 4)},
		"--":    {{A: 0, B: 1}},
	} {
		if got := shape(rate(len(want), results)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestUnconnectedEnginesAreOnScalesOfTheirOwn(t *testing.T) {
	results := []Result{level(0, 1), level(1, 2), {A: 3, B: 4, Singles: [3]int64{1, 0, 3}, Distinct: 1}, sweep(5, 3), sweep(2, 7)}
	for anchor, want := range map[int][]int{NoAnchor: {1, 1, 1, 2, 2, 2, 0, 1}, 4: {2, 2, 2, 1, 1, 1, 0, 2}} {
		table := Rate(8, slices.Clone(results), anchor)
		for i, r := range table.Ratings {
			if r.Scale != want[i] || (r.Estimate == Estimate{}) != (r.Scale != 1) {
				t.Errorf("anchor %d: engine %d has %+v", anchor, i, r)
			}
		}
		near(t, "the local rating", table.Ratings[3].Local, 200*math.Log10(3), 0.01)
		if table.ChanceStronger(0, 3) != nil || *table.ChanceStronger(3, 5) > 0.001 || table.Compare(5, 3) >= 0 || table.Compare(7, 6) >= 0 || table.Compare(2, 7) >= 0 {
			t.Errorf("anchor %d: the order is wrong", anchor)
		}
	}
}

func TestAnEngineIsListedAboveOneThatItSwept(t *testing.T) {
	table := Rate(4, []Result{level(0, 1), sweep(0, 2), sweep(3, 2)}, NoAnchor)
	if x := table.Ratings[3]; x.Scale != 2 || x.Estimate != (Estimate{}) || table.Compare(3, 2) >= 0 {
		t.Errorf("got %+v", table.Ratings)
	}
}

func TestClustersCountARepeatedBookOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var repeated, fresh Clusters
	book := make([]int64, 2000)
	for i := range 5 * len(book) {
		if i < len(book) {
			book[i] = rng.Int64N(5)
		}
		if repeated.Add(i%len(book), book[i%len(book)]) != (i >= len(book)) || i < len(book) && repeated.IndependentShare() != 1 {
			t.Fatalf("pair %d is misjudged", i)
		}
		fresh.Add(i%len(book), rng.Int64N(5))
	}
	near(t, "repeats", new(repeated.IndependentShare()), 0.2, 0.001)
	near(t, "fresh results", new(fresh.IndependentShare()), 1, 0.06)
}

func TestAnyResultsGiveFiniteOrderedFigures(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		n := 2 + rng.IntN(5)
		var results []Result
		for a := range n {
			for b := range a {
				r := Result{A: a, B: b, Distinct: rng.Float64()}
				for range rng.IntN(3) {
					r.Pairs[[]int{0, 0, 0, 1, 2, 3, 4, 4, 4}[rng.IntN(9)]] += int64(math.Pow(10, float64(rng.IntN(9))))
				}
				results = append(results, r)
			}
		}
		for _, e := range append(rate(n, slices.Clone(results)), results[0].Gap()) {
			last := math.Inf(-1)
			for _, value := range []*float64{e.Low, e.Elo, e.High} {
				if value == nil {
					continue
				}
				if !(*value >= last) || math.IsInf(*value, 0) {
					t.Fatalf("%v gave %v after %v", results, *value, last)
				}
				last = *value
			}
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	truth := []float64{-150, -40, 0, 60, 130}
	rng := rand.New(rand.NewPCG(2, 2))
	for _, pairs := range []int{5, 50} {
		covered, trials := 0, 0
		for range 1000 {
			var results []Result
			for a := range truth {
				for b := range a {
					r, p := Result{A: a, B: b, Distinct: 1}, expectedScore((truth[a]-truth[b])/eloPerLogit)
					for range pairs {
						// Each opening favours one colour by as much as it hurts the other.
						bias, halves := rng.Float64()*min(p, 1-p), 0
						for _, chance := range []float64{p + bias, p - bias} {
							if rng.Float64() < chance {
								halves += 2
							}
						}
						r.Pairs[halves]++
					}
					results = append(results, r)
				}
			}
			for i, e := range rate(len(truth), results) {
				trials++
				if (e.Low == nil || *e.Low <= truth[i]) && (e.High == nil || truth[i] <= *e.High) {
					covered++
				}
			}
		}
		share := float64(covered) / float64(trials)
		t.Logf("%d pairs a pairing: %.1f%% covered", pairs, 100*share)
		if share < 0.93 || share > 0.97 {
			t.Fail()
		}
	}
}

func TestInAGauntletMorePointsRankHigher(t *testing.T) {
	for _, pairs := range []int64{1, 10, 1000} {
		for _, distinct := range []float64{1, 0.1} {
			table := Rate(5, []Result{
				{A: 1, Pairs: [5]int64{4: pairs}, Distinct: distinct},
				{A: 2, Pairs: [5]int64{3: 1, 4: pairs - 1}, Distinct: distinct},
				{A: 3, Pairs: [5]int64{0: pairs - 1, 1: 1}, Distinct: distinct},
				{A: 4, Pairs: [5]int64{0: pairs}, Distinct: distinct},
			}, NoAnchor)
			for engine := 1; engine < 4; engine++ {
				if table.Compare(engine, engine+1) >= 0 {
					t.Errorf("%d pairs, %v distinct: engine %d is not above the next, which has fewer points", pairs, distinct, engine)
				}
			}
		}
	}
}
