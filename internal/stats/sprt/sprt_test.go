package sprt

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

func TestLLRsMatchTheReference(t *testing.T) {
	for file, cells := range map[string]int{"pentanomial.csv": 5, "trinomial.csv": 3} {
		rows, err := csv.NewReader(strings.NewReader(testenv.Data(t, "stats/"+file))).ReadAll()
		if err != nil || len(rows) < 10 {
			t.Fatalf("%d rows, %v", len(rows), err)
		}
		for _, row := range rows[1:] {
			column := func(name string) float64 {
				value, _ := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
				return value
			}
			var counts []int64
			for _, name := range rows[0][1 : 1+cells] {
				counts = append(counts, int64(column(name)))
			}
			for _, model := range []string{Logistic, Normalized} {
				got := Test{Model: model, Bounds: [2]float64{column("elo0"), column("elo1")}}.LLR(counts)
				if want := column("llr_" + model); !(math.Abs(got-want) < 0.0001) {
					t.Errorf("%s, %s, %s: got %.6f, want %.6f", file, row[0], model, got, want)
				}
			}
		}
	}
}

// For many pairs the ratio is that of two normal distributions.
func TestDiscsAgreesWithTheNormalApproximation(t *testing.T) {
	counts := make([]int64, MarginCells)
	counts[64-20], counts[64+1], counts[64+22] = 10_000, 20_000, 10_000
	const n, mean, variance = 40_000, 1.0, 21 * 21 / 2.0
	want := n * 0.25 * (mean - (0.8+1.05)/2) / variance
	if got := (Test{Model: Discs, Bounds: [2]float64{0.8, 1.05}}).LLR(counts); math.Abs(got/want-1) > 0.001 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnyCountsGiveAFiniteRatioThatMirrors(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	trials := 30_000
	if testing.Short() {
		trials = 3000
	}
	for range trials {
		test := Test{Model: Models()[rng.IntN(3)]}
		for reach := math.Pow(10, 3.1*rng.Float64()); test.CheckBounds() != nil; {
			test.Bounds = [2]float64{reach * (2*rng.Float64() - 1), reach * (2*rng.Float64() - 1)}
		}
		counts := make([]int64, 3+2*rng.IntN(2))
		if test.Model == Discs {
			counts = make([]int64, MarginCells)
		}
		for range rng.IntN(7) {
			counts[rng.IntN(len(counts))] += int64(math.Pow(10, 9*rng.Float64()*rng.Float64()))
		}
		llr := test.LLR(counts)
		slices.Reverse(counts)
		mirror := Test{Model: test.Model, Bounds: [2]float64{-test.Bounds[1], -test.Bounds[0]}}.LLR(counts)
		if !(math.Abs(llr+mirror) <= 0.001+1e-5*math.Abs(llr)) {
			t.Fatalf("%+v: %v gave %v, and reversed %v", test, counts, mirror, llr)
		}
	}
}

func TestFarBoundsAreRefused(t *testing.T) {
	for _, model := range Models() {
		for _, bounds := range [][2]float64{{-1500, -500}, {5, 0}, {0, 0}, {math.NaN(), 1}, {0, math.Inf(1)}} {
			if (Test{Model: model, Bounds: bounds}).CheckBounds() == nil {
				t.Errorf("%s took %v", model, bounds)
			}
		}
	}
}

func TestExpectedGamesAgreeWithSimulatedTests(t *testing.T) {
	test, rng := Test{Normalized, [2]float64{0, 30}, 0.05, 0.05}, rand.New(rand.NewPCG(1, 1))
	for _, truth := range []float64{0, 15, 30} {
		const trials = 400
		ratio := truth / normalizedScale
		win, games := 0.5+ratio/2/math.Sqrt(1+ratio*ratio), 0.0
		for range trials {
			for counts := make([]int64, 5); test.Verdict(test.LLR(counts)) == Undecided; games += 2 {
				counts[2*int(rng.Float64()+win)+2*int(rng.Float64()+win)]++
			}
		}
		if want := test.ExpectedGames(truth, 0); math.Abs(games/trials/want-1) > 0.12 {
			t.Errorf("at %v: %.0f games, estimated %.0f", truth, games/trials, want)
		}
	}
}

func BenchmarkLLR(b *testing.B) {
	for _, model := range []string{Logistic, Normalized} {
		b.Run(model, func(b *testing.B) {
			for b.Loop() {
				Test{Model: model, Bounds: [2]float64{0, 5}}.LLR([]int64{120, 410, 900, 470, 150})
			}
		})
	}
}
