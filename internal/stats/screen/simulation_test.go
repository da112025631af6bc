package screen

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// A shape draws a pair's score, in discs, with a mean of lead standard deviations.
type shape struct {
	name string
	draw func(rng *rand.Rand, lead float64) float64
}

var shapes = []shape{
	{"normal", func(rng *rand.Rand, lead float64) float64 { return 4 * (rng.NormFloat64() + lead) }},
	{"normal and tiny", func(rng *rand.Rand, lead float64) float64 { return 0.2 * (rng.NormFloat64() + lead) }},
	{"Student's t with 3 degrees", func(rng *rand.Rand, lead float64) float64 {
		chiSquared := 2*rng.ExpFloat64() + math.Pow(rng.NormFloat64(), 2)
		return 4 * (rng.NormFloat64()/math.Sqrt(chiSquared) + lead)
	}},
	{"zero in 9 pairs of 10", mostlyZero(0.1)},
	{"zero in 49 pairs of 50", mostlyZero(0.02)},
	{"small gains and rare losses", rareLosses(1)},
	{"small losses and rare gains", rareLosses(-1)},
}

// mostlyZero scores 4 discs either way in a share of the pairs.
func mostlyZero(share float64) func(*rand.Rand, float64) float64 {
	return func(rng *rand.Rand, lead float64) float64 {
		mean := lead * math.Sqrt(share/(1+lead*lead))
		switch u := rng.Float64(); {
		case u >= share:
			return 0
		case u < (share+mean)/2:
			return 4
		}
		return -4
	}
}

// rareLosses loses 8 discs in one pair of fifty, and makes up for it in all others.
func rareLosses(sign float64) func(*rand.Rand, float64) float64 {
	const share, loss = 0.02, 8
	return func(rng *rand.Rand, lead float64) float64 {
		score := sign*loss*share + lead*loss*math.Sqrt(share*(1-share))
		if rng.Float64() < share {
			score -= sign * loss
		}
		return score
	}
}

// simulate runs screens to their stop, and returns each verdict's share and the mean number of pairs.
func simulate(s shape, lead float64) (share map[string]float64, pairs float64) {
	times, _ := strconv.Atoi(os.Getenv("OUTFLANK_TEST_TRIALS"))
	trials := 500 * cmp.Or(times, 1)
	rng, share := rand.New(rand.NewPCG(1, 2)), map[string]float64{}
	for range trials {
		var tally Tally
		verdict := Undecided
		for verdict == Undecided {
			tally.Add(int64(math.Round(100 * s.draw(rng, lead))))
			verdict = tally.Verdict()
		}
		share[verdict] += 1 / float64(trials)
		pairs += float64(tally.Pairs) / float64(trials)
	}
	return share, pairs
}

// allowedRisk leaves room for the simulation's own error.
const allowedRisk = 1.2 * Risk

func TestEqualEnginesAreSeldomToldApart(t *testing.T) {
	for _, s := range shapes {
		share, pairs := simulate(s, 0)
		t.Logf("%-28s better %.1f%%, worse %.1f%%, %.0f pairs", s.name, 100*share[Better], 100*share[Worse], pairs)
		if share[Better]+share[Worse] > allowedRisk {
			t.Errorf("%s: the verdicts on equal engines are %v", s.name, share)
		}
	}
}

func TestALeadOfTheMarginIsSeldomMissed(t *testing.T) {
	for _, s := range shapes {
		share, pairs := simulate(s, Margin)
		t.Logf("%-28s same %.1f%%, worse %.1f%%, %.0f pairs", s.name, 100*share[Same], 100*share[Worse], pairs)
		if share[Same]+share[Worse] > allowedRisk {
			t.Errorf("%s: the verdicts on a better engine are %v", s.name, share)
		}
	}
}

func TestALargeLeadIsFoundSoon(t *testing.T) {
	share, pairs := simulate(shapes[0], -0.5)
	t.Logf("%v, %.0f pairs", share, pairs)
	if share[Worse] < 0.999 || pairs > 80 {
		t.Errorf("the verdicts on a far worse engine are %v, after %.0f pairs", share, pairs)
	}
}

func TestAFaultInOnePairOfFiftyIsFound(t *testing.T) {
	share, pairs := simulate(shape{draw: func(rng *rand.Rand, _ float64) float64 {
		if rng.IntN(50) == 0 {
			return -1
		}
		return 0
	}}, 0)
	t.Logf("%v, %.0f pairs", share, pairs)
	if share[Worse] < 1-allowedRisk {
		t.Errorf("the verdicts are %v", share)
	}
}

func TestFixedScreensCoverTheLeadAndKeepTheRisk(t *testing.T) {
	const trials, pairs = 4000, 500
	rng := rand.New(rand.NewPCG(3, 4))
	for _, s := range shapes {
		var covered, toldApart float64
		for range trials {
			var tally Tally
			for range pairs {
				tally.Add(int64(math.Round(100 * s.draw(rng, 0))))
			}
			if _, low, high := tally.Interval(); low <= 0 && 0 <= high {
				covered += 1.0 / trials
			}
			if verdict := tally.FinalVerdict(); verdict == Better || verdict == Worse {
				toldApart += 1.0 / trials
			}
		}
		t.Logf("%-28s covered %.1f%%, told apart %.1f%%", s.name, 100*covered, 100*toldApart)
		allowed := allowedRisk
		if strings.Contains(s.name, "rare") {
			allowed = 0.09 // ten rare scores are too few for a plain interval, as the manual says
		}
		if 1-covered > allowed || toldApart > allowed {
			t.Errorf("%s: %.1f%% covered, and %.1f%% told apart", s.name, 100*covered, 100*toldApart)
		}
	}
}
