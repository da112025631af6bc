package format

import (
	"cmp"
	"slices"
)

// ladder is a contest in which engines challenge the engine one rung above: those on odd rungs in one
// round, and those on even rungs in the next.
type ladder struct {
	rung         []int // each engine's rung, 0 being the top
	round, total int
}

func newLadder(n, rounds int) *ladder { return &ladder{rung: indexes(n), total: rounds} }

func indexes(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// Winner leaves the rung with its holder after a level score.
func (*ladder) Winner(_ [2]int, lead Lead) int { return winner(lead.Wins, 1) }

func (l *ladder) Record(r Round) {
	for i, bout := range r.Bouts {
		if holder, challenger := bout.Engines[0], bout.Engines[1]; l.Winner(bout.Engines, r.Leads[i]) == 1 {
			l.rung[holder], l.rung[challenger] = l.rung[challenger], l.rung[holder]
		}
	}
	l.round++
}

func (l *ladder) Next(active func(int) bool) (bouts [][2]int, byes []int, over bool) {
	order := ranked(len(l.rung), active, l.CompareRanks)
	for i := min(1+l.round%2, len(order)-1); i < len(order); i += 2 {
		bouts = append(bouts, [2]int{order[i-1], order[i]})
	}
	return bouts, nil, l.round == l.total
}

func (l *ladder) CompareRanks(a, b int) int { return cmp.Compare(l.rung[a], l.rung[b]) }

// ranked returns the active ones of n engines, best first.
func ranked(n int, active func(int) bool, ahead func(a, b int) int) []int {
	order := slices.DeleteFunc(indexes(n), func(engine int) bool { return !active(engine) })
	slices.SortStableFunc(order, ahead)
	return order
}
