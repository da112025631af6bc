package format

import (
	"cmp"
	"slices"
)

const nobody = -1

type knockout struct {
	// bracket has the engines that are still in, each beside its next opponent.
	bracket  []int
	survived []int // how many rounds each engine has come through
}

// newKnockout keeps the first two seeds apart until the final, the first four until the round before, and
// so on. The byes thus go to the highest seeds.
func newKnockout(n int) *knockout {
	bracket := []int{0}
	for len(bracket) < n {
		var wider []int
		for _, seed := range bracket {
			opponent := 2*len(bracket) - 1 - seed
			if opponent >= n {
				opponent = nobody
			}
			wider = append(wider, seed, opponent)
		}
		bracket = wider
	}
	return &knockout{bracket, make([]int, n)}
}

// Winner breaks a level score by discs, and then in favour of the higher seed.
func (*knockout) Winner(engines [2]int, lead Lead) int {
	return winner(lead.Wins, lead.Discs, int64(engines[1]-engines[0]))
}

func (k *knockout) Record(r Round) {
	through := slices.Clone(r.Byes)
	for i, bout := range r.Bouts {
		through = append(through, bout.Engines[k.Winner(bout.Engines, r.Leads[i])])
	}
	next := slices.Repeat([]int{nobody}, len(k.bracket)/2)
	for _, engine := range through {
		next[slices.Index(k.bracket, engine)/2] = engine
		k.survived[engine]++
	}
	k.bracket = next
}

func (k *knockout) Next(active func(int) bool) (bouts [][2]int, byes []int, over bool) {
	for two := range slices.Chunk(k.bracket, 2) {
		two = slices.DeleteFunc(slices.Clone(two), func(engine int) bool { return !active(engine) })
		switch len(two) {
		case 1:
			byes = append(byes, two[0])
		case 2:
			bouts = append(bouts, [2]int{slices.Min(two), slices.Max(two)})
		}
	}
	return bouts, byes, len(k.bracket) == 1
}

// CompareRanks gives the same rank to engines that went out in the same round.
func (k *knockout) CompareRanks(a, b int) int { return cmp.Compare(k.survived[b], k.survived[a]) }
