package format

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// training rates checkpoints of known strengths, with one block in play while the next is planned.
type training struct {
	Newcomers
	elo    []float64
	random *rand.Rand
}

func newTraining(seed uint64) *training {
	return &training{Newcomers: Newcomers{Pairs: 200, Room: func(int, int) int64 { return math.MaxInt32 }}, random: rand.New(rand.NewPCG(seed, 1))}
}

// add returns how many pairs the new engines have cost, and among how many pairings.
func (s *training) add(elo ...float64) (pairs int64, pairings int) {
	for _, e := range elo {
		s.Active, s.Engines, s.elo = append(s.Active, s.Engines), s.Engines+1, append(s.elo, e)
	}
	before := len(s.Results)
	for {
		next := s.Plan().Bouts
		if next == nil && s.Pending == nil {
			return pairs, len(s.Results) - before
		}
		for _, bout := range s.Pending {
			s.play(bout)
			pairs += bout.Pairs
		}
		s.Pending = next
	}
}

func (s *training) play(bout Bout) {
	a, b := slices.Min(bout.Engines[:]), slices.Max(bout.Engines[:])
	at := slices.IndexFunc(s.Results, func(r rating.Result) bool { return r.A == a && r.B == b })
	if at < 0 {
		at, s.Results = len(s.Results), append(s.Results, rating.Result{A: a, B: b, Distinct: 1})
	}
	for range bout.Pairs {
		halves := 0
		for range 2 {
			if s.random.Float64() < 1/(1+math.Pow(10, (s.elo[b]-s.elo[a])/400)) {
				halves += 2
			}
		}
		s.Results[at].Pairs[halves]++
	}
}

// eloError returns the root mean square of the ratings' errors, with both means at 0.
func (s *training) eloError() float64 {
	fit := rating.FitWithWeakPrior(s.Engines, s.Results)
	var sum, squares float64
	for i, elo := range s.elo {
		gap, _ := fit.Gap(i, 0)
		sum, squares = sum+gap-elo, squares+(gap-elo)*(gap-elo)
	}
	n := float64(s.Engines)
	return math.Sqrt(squares/n - sum*sum/n/n)
}

func TestEveryCheckpointCostsTheSameAndIsRatedWell(t *testing.T) {
	s := newTraining(1)
	s.add(0)
	for step := 1; step < 80; step++ {
		elo := 1000 * (1 - math.Exp(-float64(step)/20))
		if step == 50 {
			elo = 200 // the training has diverged for a while
		}
		if pairs, pairings := s.add(elo); pairs != s.Pairs || pairings > maxOpponents {
			t.Fatalf("checkpoint %d took %d pairs against %d opponents", step, pairs, pairings)
		}
	}
	t.Logf("the ratings are out by %.1f Elo", s.eloError())
	if s.eloError() > 30 {
		t.Fail()
	}
}

func TestCheckpointsThatComeTogetherAreConnected(t *testing.T) {
	s := newTraining(2)
	if pairs, _ := s.add(0, 100, 200, 300, 400, 500); pairs != 5*s.Pairs || len(mainGroup(s.Active, s.meetings())) != 6 || s.eloError() > 40 {
		t.Errorf("%d pairs gave %+v", pairs, s.Results)
	}
	// Replacing engines can leave two groups that have enough games each.
	s.Results = slices.DeleteFunc(s.Results, func(r rating.Result) bool { return r.A < 3 && r.B >= 3 })
	if s.add(); len(mainGroup(s.Active, s.meetings())) != 6 {
		t.Errorf("the groups stay apart: %+v", s.Results)
	}
}

func TestPrecisionOrALackOfOpeningsStopsANewcomerEarly(t *testing.T) {
	s := newTraining(3)
	s.Pairs, s.Block, s.Precision = 5000, 20, 60
	if pairs, _ := s.add(0, 50, 100); pairs < 80 || pairs > 400 {
		t.Errorf("±60 Elo took %d pairs", pairs)
	}
	s = newTraining(4)
	s.Room = func(a, b int) int64 { return 10 - s.meetings()[a][b] }
	if pairs, _ := s.add(0, 50, 100); pairs != 30 {
		t.Errorf("10 openings gave %d pairs", pairs)
	}
}
