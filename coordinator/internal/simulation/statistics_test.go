//go:build !race

// These tests each run one goroutine for millions of pairs, which the race detector would only slow down.

package simulation

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// needsManyTrials leaves a test to CI unless it is asked for. Together these tests take over a minute of CPU,
// and fewer trials could not tell a right rate from a wrong one.
func needsManyTrials(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	} else if os.Getenv("OUTFLANK_TEST_TRIALS") == "" {
		testenv.Missing(t, "needs OUTFLANK_TEST_TRIALS=1, since it measures a rate over many tournaments")
	}
}

// leads converts a lead in Elo to the unit of each model of a sequential test.
func leads(elo float64) map[string]float64 {
	const pairs = 2_000_000
	var w world
	o := oddsOf(elo)
	var sum, squares, discs float64
	for rep := range int64(pairs) {
		margins, _ := w.pair(1, rep, o)
		score := float64(max(-1, min(1, margins[0]))+max(-1, min(1, margins[1]))) / 4
		sum, squares, discs = sum+score, squares+score*score, discs+float64(margins[0]+margins[1])/2
	}
	mean := sum / pairs
	return map[string]float64{sprt.Logistic: elo, sprt.Normalized: mean / math.Sqrt(2*(squares/pairs-mean*mean)) * 800 / math.Ln10, sprt.Discs: discs / pairs}
}

func covers(e rating.Estimate, truth float64) float64 {
	if e.Low != nil && truth < *e.Low || e.High != nil && truth > *e.High {
		return 0
	}
	return 1
}

// A sequential test of this lead in Elo takes about 250 pairs, so the openings of the small books recur.
const lead = 30

var books = map[string]world{
	"fresh openings":                {},
	"300 openings, repeated games":  {openings: 300, deterministic: true},
	"100 openings, different games": {openings: 100},
}

func TestFalseVerdicts(t *testing.T) {
	needsManyTrials(t)
	t.Parallel()
	bounds, n := leads(lead), trials(1500)
	for name, w := range books {
		for _, model := range sprt.Models() {
			t.Run(name+", "+model, func(t *testing.T) {
				t.Parallel()
				w := w
				for truth, wrong := range []string{sprt.H1, sprt.H0} {
					var wrongs, undecided, covered, games float64
					for seed := range n {
						w.elo = []float64{lead * float64(truth), 0}
						config := w.config(spec.Match, 0, 2*seed+truth)
						if w.openings > 0 {
							config.Games = int64(trials(3000)) // without a cap, a few tests would take 50,000 games to give up
						}
						config.SPRT = &sprt.Test{Model: model, Bounds: [2]float64{0, bounds[model]}, Alpha: 0.05, Beta: 0.05}
						r := w.cluster(t, seed).run(config)
						switch r.SPRT.Verdict {
						case wrong:
							wrongs++
						case sprt.Undecided:
							undecided++
						}
						covered, games = covered+covers(r.Pairings[0].Estimate, w.elo[0]), games+float64(r.Games)
					}
					each := 100 / float64(n)
					t.Logf("false %s %.1f%%, undecided %.1f%%, interval at the stop covers %.1f%%, %.0f games", wrong, each*wrongs, each*undecided, each*covered, games/float64(n))
					if each*wrongs > 1.2*5 || w.openings == 0 && (undecided > 0 || each*wrongs < 3) {
						t.Fail()
					}
				}
			})
		}
	}
}

func TestATestGivesUpWhenItsOpeningsHaveNoMoreToTell(t *testing.T) {
	for _, c := range []struct {
		world
		pairs int64
	}{{world{openings: 1, deterministic: true}, 101}, {world{openings: 500, deterministic: true}, 600}, {world{openings: 10}, 1600}} {
		c.elo = []float64{0, 0}
		config := c.config(spec.Match, 0, 1)
		config.SPRT = &sprt.Test{Model: sprt.Logistic, Bounds: [2]float64{0, 0.5}, Alpha: 0.05, Beta: 0.05}
		if r := c.cluster(t, 1).run(config); r.SPRT.Pairs != c.pairs || r.SPRT.Verdict != sprt.Undecided || r.Reason == "" {
			t.Error(r.Text())
		}
	}
}

// Without allowing for repeats the error rate is far too high, which also shows that TestFalseVerdicts can
// fail.
func TestRepeatsTakenAsEvidencePassTooOften(t *testing.T) {
	needsManyTrials(t)
	t.Parallel()
	w, passes, n := world{elo: []float64{0, 0}, openings: 100, deterministic: true}, 0, trials(400)
	for seed := range n {
		config := w.config(spec.Match, 10_000, seed)
		config.SPRT, config.OpeningCount = &sprt.Test{Model: sprt.Logistic, Bounds: [2]float64{0, lead}, Alpha: 0.05, Beta: 0.05}, 0
		if w.cluster(t, seed).run(config).SPRT.Verdict == sprt.H1 {
			passes++
		}
	}
	t.Logf("false h1 %.1f%%", 100*float64(passes)/float64(n))
	if passes < n/10 {
		t.Fail()
	}
}

// Among equal engines, the intervals of a format that is planned from results cover more than they must.
func TestIntervalsCoverTheTruth(t *testing.T) {
	needsManyTrials(t)
	t.Parallel()
	two, eight := []float64{25, -25}, spread(8, 300)
	for name, c := range map[string]struct {
		world
		format string
		games  int64
		trials int
	}{
		"match of 20":                   {world{elo: two}, spec.Match, 20, 4000},
		"match of 200":                  {world{elo: two}, spec.Match, 200, 3000},
		"match, repeated games":         {world{elo: two, openings: 100, deterministic: true}, spec.Match, 500, 2000},
		"match, openings used 10 times": {world{elo: two, openings: 50}, spec.Match, 1000, 2000},
		"round robin":                   {world{elo: eight}, spec.RoundRobin, 40, 500},
		"round robin, repeated games":   {world{elo: eight, openings: 20, deterministic: true}, spec.RoundRobin, 100, 500},
		"gauntlet":                      {world{elo: eight}, spec.Gauntlet, 100, 500},
		"swiss":                         {world{elo: eight}, spec.Swiss, 60, 500},
		"knockout":                      {world{elo: eight}, spec.Knockout, 100, 500},
		"ladder":                        {world{elo: eight}, spec.Ladder, 60, 500},
		"swiss, 32 within 400 Elo":      {world{elo: spread(32, 400)}, spec.Swiss, 20, 150},
		"ladder, 16 within 200 Elo":     {world{elo: spread(16, 200)}, spec.Ladder, 40, 250},
		"adaptive, 20 within 200 Elo":   {world{elo: spread(20, 200)}, spec.Adaptive, 0, 150},
		"swiss, 16 equals":              {world{elo: spread(16, 0)}, spec.Swiss, 40, 100},
		"ladder, 16 equals":             {world{elo: spread(16, 0)}, spec.Ladder, 40, 100},
		"adaptive, 16 equals":           {world{elo: spread(16, 0)}, spec.Adaptive, 0, 50},
		"adaptive":                      {world{elo: spread(8, 800)}, spec.Adaptive, 0, 500},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var covered, all float64
			for seed := range trials(c.trials) {
				for _, s := range c.cluster(t, seed).run(configure(c.config(c.format, c.games, seed))).Standings {
					covered, all = covered+covers(s.Estimate, c.truth(s.Name)), all+1
				}
			}
			t.Logf("%.1f%% covered", 100*covered/all)
			if covered/all < 0.93 || covered/all > 0.97 && !strings.Contains(name, "equals") {
				t.Fail()
			}
		})
	}
}

// Of the neighbours that are said to be in order with some chance, that share must really be in order.
func TestTheChanceOfBeingAboveIsCalibrated(t *testing.T) {
	var said, right, all float64
	for seed := range trials(1000) {
		var w world
		for i := range 4 {
			w.elo = append(w.elo, 200*normal(uint64(4*seed+i)))
		}
		standings := w.cluster(t, seed).run(w.config(spec.RoundRobin, 40, seed)).Standings
		for i, s := range standings[:3] {
			if s.AboveNext != nil && *s.AboveNext < 0.95 {
				said, all = said+*s.AboveNext, all+1
				if w.truth(s.Name) > w.truth(standings[i+1].Name) {
					right++
				}
			}
		}
	}
	t.Logf("said %.1f%%, right %.1f%%", 100*said/all, 100*right/all)
	if math.Abs(said-right)/all > 0.04 {
		t.Fail()
	}
}

// gapError is the mean square error of the gaps between true neighbours.
func (w *world) gapError(r *report.Report) (mean float64) {
	standings := slices.SortedFunc(slices.Values(r.Standings), func(a, b report.Standing) int { return int(w.truth(a.Name) - w.truth(b.Name)) })
	for i, s := range standings[1:] {
		miss := *s.Elo - *standings[i].Elo - w.truth(s.Name) + w.truth(standings[i].Name)
		mean += miss * miss / float64(len(standings)-1)
	}
	return mean
}

// The adaptive run gets `fewer` times fewer games than the round robin, and must still be as precise.
func TestAdaptiveNeedsFewerGamesThanRoundRobin(t *testing.T) {
	needsManyTrials(t)
	t.Parallel()
	for _, c := range []struct {
		engines      int
		width, fewer float64
		trials       int
	}{{40, 3000, 2.5, 10}, {20, 400, 1, 40}} {
		w := world{elo: spread(c.engines, c.width)}
		var plain, adaptive float64
		for seed := range trials(c.trials) {
			r := w.cluster(t, seed).run(w.config(spec.RoundRobin, 100, seed))
			config := w.config(spec.Adaptive, 0, seed)
			config.Adaptive = &spec.AdaptiveSettings{Budget: int64(float64(r.Games)/c.fewer) &^ 1}
			plain, adaptive = plain+w.gapError(r), adaptive+w.gapError(w.cluster(t, seed).run(config))
		}
		t.Logf("%d engines over %v Elo: as precise in %.1f times fewer games", c.engines, c.width, c.fewer*plain/adaptive)
		if adaptive > plain {
			t.Fail()
		}
	}
}

func TestTuneFindsAKnownOptimum(t *testing.T) {
	needsManyTrials(t)
	t.Parallel()
	params := []spec.Param{
		{Name: "a", Start: 10, Min: 0, Max: 100, Step: 12, Whole: true}, {Name: "b", Start: 0.9, Min: 0, Max: 1, Step: 0.125}, {Name: "c", Start: 0, Min: -400, Max: 400, Step: 100},
	}
	best := []float64{62, 0.3, -150}
	// Each param costs 5 Elo at a step from its best.
	w := world{elo: []float64{0, 0}, tuned: func(texts map[string]string) (elo float64) {
		for i, p := range params {
			value, _ := strconv.ParseFloat(texts[p.Name], 64)
			steps := (value - best[i]) / p.Step
			elo -= 5 * steps * steps
		}
		return elo
	}}
	var lost float64
	n := trials(20)
	for seed := range n {
		config := w.config(spec.Tune, 20_000, seed)
		config.Tune = &spec.Tuning{Params: params, Block: 16}
		texts := map[string]string{}
		for i, p := range w.cluster(t, seed).run(config).Tune.Params {
			texts[p.Name] = fmt.Sprint(p.Value)
			if math.Abs(p.Value-best[i]) > params[i].Step {
				t.Errorf("seed %d: %s is %v", seed, p.Name, p.Value)
			}
		}
		lost -= w.tuned(texts) / float64(n)
	}
	t.Logf("from %.0f Elo below the best to %.1f", -w.tuned(map[string]string{"a": "10", "b": "0.9", "c": "0"}), lost)
	if lost > 1.5 {
		t.Fail()
	}
}

func TestOnlyAWorkerThatDoesNotFitIsFlagged(t *testing.T) {
	needsManyTrials(t)
	t.Parallel()
	for _, elo := range [][]float64{{20, 0}, {600, 0}, spread(6, 400)} {
		w, caught, n := world{elo: elo, workers: []int{100, 60, 30, 5, 1}}, 0, trials(100)
		for seed := range n {
			config := w.config(spec.RoundRobin, 8000/int64(len(elo)-1), seed)
			w.cheats = nil
			if len(w.cluster(t, seed).run(config).SuspectWorkers) > 0 {
				t.Errorf("%v, seed %d: an honest worker was flagged", elo, seed)
			}
			w.cheats = map[string]float64{"w1": -200}
			if suspects := w.cluster(t, seed).run(config).SuspectWorkers; slices.Equal(suspects, []string{"w1"}) {
				caught++
			} else if len(suspects) > 0 {
				t.Errorf("%v, seed %d: %v were flagged", elo, seed, suspects)
			}
		}
		t.Logf("%.0f: a worker that costs the first engine 200 Elo was flagged in %d of %d", elo, caught, n)
		if caught < n*95/100 {
			t.Fail()
		}
	}
}
