package format

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// play runs a contest to its end, and checks that each round has every engine at most once.
func play(t *testing.T, c Contest, n int, lead func(a, b int) Lead, visit func(bouts [][2]int, byes []int)) (ranking []int) {
	t.Helper()
	active := func(engine int) bool { return engine >= 0 }
	for {
		bouts, byes, over := c.Next(active)
		if over {
			return ranked(n, active, c.CompareRanks)
		}
		round, busy := Round{Block: Block{Byes: byes}}, slices.Clone(byes)
		for _, engines := range bouts {
			round.Bouts, round.Leads = append(round.Bouts, Bout{Engines: engines}), append(round.Leads, lead(engines[0], engines[1]))
			busy = append(busy, engines[:]...)
		}
		slices.Sort(busy)
		if len(slices.Compact(busy)) != len(byes)+2*len(bouts) {
			t.Fatalf("an engine plays twice in %v and %v", bouts, byes)
		}
		visit(bouts, byes)
		c.Record(round)
	}
}

func byStrength(strength []int) func(a, b int) Lead {
	return func(a, b int) Lead { return Lead{Wins: int64(cmp.Compare(strength[a], strength[b]))} }
}

// mostPairs finds the size of a maximum matching by trying everything.
func mostPairs(free uint, allowed func(a, b int) bool) int {
	if free == 0 {
		return 0
	}
	a := bits.TrailingZeros(free)
	free &^= 1 << a
	most := mostPairs(free, allowed)
	for rest := free; rest != 0 && most < (bits.OnesCount(free)+1)/2; rest &= rest - 1 {
		if b := bits.TrailingZeros(rest); allowed(a, b) {
			most = max(most, 1+mostPairs(free&^(1<<b), allowed))
		}
	}
	return most
}

func TestSwissAvoidsRepeatsAndSharesByes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 600 {
		n := 2 + rng.IntN(10)
		met, rests := map[[2]int]bool{}, make([]int, n)
		fresh := func(a, b int) bool {
			if b == n {
				return rests[a] == slices.Min(rests)
			}
			return !met[[2]int{a, b}]
		}
		play(t, newSwiss(n, n+3), n, func(int, int) Lead { return Lead{rng.Int64N(3) - 1, rng.Int64N(9)} }, func(bouts [][2]int, byes []int) {
			possible, got := mostPairs(1<<(n+n%2)-1, fresh), len(byes)
			for _, bout := range bouts {
				if fresh(bout[0], bout[1]) {
					got++
				}
				met[bout], met[[2]int{bout[1], bout[0]}] = true, true
			}
			for _, engine := range byes {
				rests[engine]++
			}
			if len(bouts) != n/2 || len(byes) != n%2 || got != possible || slices.Max(rests)-slices.Min(rests) > 1 {
				t.Fatalf("%v and byes %v: %d of %d possible are new; byes so far %v", bouts, byes, got, possible, rests)
			}
		})
	}
}

func TestSwissPairsLikeScoresAndBreaksTies(t *testing.T) {
	var rounds [][][2]int
	s := newSwiss(8, 3)
	ranking := play(t, s, 8, byStrength([]int{8, 7, 6, 5, 4, 3, 2, 1}), func(bouts [][2]int, _ []int) { rounds = append(rounds, bouts) })
	if want := [][][2]int{{{0, 4}, {1, 5}, {2, 6}, {3, 7}}, {{0, 1}, {2, 3}, {4, 5}, {6, 7}}}; !reflect.DeepEqual(rounds[:2], want) {
		t.Errorf("the rounds are %v", rounds)
	}
	buchholz := make([]int64, 8)
	for _, bout := range slices.Concat(rounds...) {
		buchholz[bout[0]] += s.Halves[bout[1]]
		buchholz[bout[1]] += s.Halves[bout[0]]
	}
	inOrder := slices.IsSortedFunc(ranking, func(a, b int) int { return int(cmp.Or(s.Halves[b]-s.Halves[a], buchholz[b]-buchholz[a])) })
	if ranking[0] != 0 || s.Halves[0] != 6 || !slices.Equal(s.Buchholz, buchholz) || !inOrder {
		t.Errorf("%v have %v and %v", ranking, s.Halves, s.Buchholz)
	}
}

func TestKnockoutKeepsSeedsApartAndGivesThemTheByes(t *testing.T) {
	for n := 2; n <= 70; n++ {
		size, played := 1<<bits.Len(uint(n-1)), 0
		ranking := play(t, newKnockout(n), n, func(int, int) Lead { return Lead{} }, func(bouts [][2]int, byes []int) {
			slices.Sort(byes)
			if !slices.Equal(byes, indexes(max(0, size-n))) {
				t.Fatalf("%d engines: byes for %v", n, byes)
			}
			for _, bout := range bouts {
				played++
				if bout[0]+bout[1] != size-1 {
					t.Fatalf("%d engines: %v meet among the last %d", n, bout, size)
				}
			}
			size /= 2
		})
		if played != n-1 || !slices.Equal(ranking, indexes(n)) {
			t.Fatalf("%d engines: %d bouts gave %v", n, played, ranking)
		}
		strength := rand.New(rand.NewPCG(uint64(n), 1)).Perm(n)
		if winner := play(t, newKnockout(n), n, byStrength(strength), func([][2]int, []int) {})[0]; strength[winner] != n-1 {
			t.Fatalf("%d won among %v", winner, strength)
		}
	}
}

func TestLevelScores(t *testing.T) {
	for lead, want := range map[Lead][3]int{{0, 0}: {-1, 0, 0}, {0, -2}: {-1, 1, 0}, {-1, 9}: {1, 1, 1}, {1, -9}: {0, 0, 0}} {
		for i, c := range []Contest{newSwiss(2, 1), newKnockout(2), newLadder(2, 1)} {
			if got := c.Winner([2]int{0, 1}, lead); got != want[i] {
				t.Errorf("%T: %+v goes to %d", c, lead, got)
			}
		}
	}
}

func TestALadderSortsItselfInAsManyRoundsAsRungs(t *testing.T) {
	for n := 2; n <= 40; n++ {
		strength, played := rand.New(rand.NewPCG(uint64(n), 1)).Perm(n), int64(0)
		l := newLadder(n, n)
		ranking := play(t, l, n, byStrength(strength), func(bouts [][2]int, _ []int) {
			for _, bout := range bouts {
				played++
				if l.rung[bout[1]] != l.rung[bout[0]]+1 {
					t.Fatalf("%v are not neighbours on %v", bout, l.rung)
				}
			}
		})
		planned := (&spec.Tournament{Format: spec.Ladder, Rounds: n}).Meetings(n)
		if !slices.IsSortedFunc(ranking, func(a, b int) int { return strength[b] - strength[a] }) || played != planned {
			t.Fatalf("%v ended as %v after %d of %d bouts", strength, ranking, played, planned)
		}
	}
}

func TestATuneStaysInRangeWhateverTheResults(t *testing.T) {
	params := []spec.Param{{Start: 1, Min: 0, Max: 3, Step: 1, Whole: true}, {Start: 0.002, Min: 0.001, Max: 0.002, Step: 0.0003}}
	config, rng := &spec.Tournament{Games: 100, Tune: &spec.Tuning{Params: params}}, rand.New(rand.NewPCG(1, 1))
	var read *Round
	var before *Block
	for number := range 500 {
		pairs := 1 + rng.Int64N(50)
		block := TuneBlock(config, number, pairs, before, read)
		before, read = &block, &Round{Block: block}
		for _, bout := range block.Bouts {
			pairs, read.Leads = pairs-bout.Pairs, append(read.Leads, Lead{Wins: rng.Int64N(41) - 20})
			for i, p := range params {
				if a, b := bout.Params[0][i], bout.Params[1][i]; a == b || min(a, b) < p.Min || max(a, b) > p.Max || p.Whole && a != float64(int(a)) {
					t.Fatalf("block %d plays %v against %v", number, a, b)
				}
			}
		}
		if pairs != 0 {
			t.Fatalf("block %d is %d pairs short", number, pairs)
		}
	}
}
