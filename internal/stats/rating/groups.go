package rating

import (
	"cmp"
	"math/big"
	"slices"
)

// group is a set of engines that have finite ratings relative to each other: each has scored against each,
// directly or through others. A group outranks an engine outside it if a chain of points scored leads there.
type group struct {
	members []int
	// below counts the engines that the group outranks, and above the engines that outrank the group.
	below, above int
	within       []Result // with engines numbered as in members
	across       []Result // against other groups; each is a sweep, in which one side won every game
	fit          *Fit
	// scale is the Rating.Scale of the members, or 0 until the group is placed on a scale.
	scale int
}

// splitIntoGroups returns the groups, each after every group that it outranks.
func splitIntoGroups(n int, results []Result) []*group {
	reach := reachable(n, results)
	var groups []*group
	of, place := make([]*group, n), make([]int, n)
	for i := range n {
		if of[i] != nil {
			continue
		}
		g := new(group)
		for j := range n {
			switch down, up := reach[i].Bit(j) == 1, reach[j].Bit(i) == 1; {
			case down && up:
				of[j], place[j] = g, len(g.members)
				g.members = append(g.members, j)
			case down:
				g.below++
			case up:
				g.above++
			}
		}
		groups = append(groups, g)
	}
	if len(groups) == 1 {
		groups[0].within = results // the usual case, which needs no renumbered copy
		return groups
	}
	for _, r := range results {
		if a, b := of[r.A], of[r.B]; a == b {
			r.A, r.B = place[r.A], place[r.B]
			a.within = append(a.within, r)
		} else {
			a.across, b.across = append(a.across, r), append(b.across, r)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(a.below, b.below) })
	return groups
}

// reachable sets bit j of row i if a chain of points scored leads from i to j.
func reachable(n int, results []Result) []big.Int {
	scoredAgainst := make([][]int32, n)
	for i := range results {
		r := &results[i]
		games, points, _ := r.totals()
		if points > 0 {
			scoredAgainst[r.A] = append(scoredAgainst[r.A], int32(r.B))
		}
		if points < games {
			scoredAgainst[r.B] = append(scoredAgainst[r.B], int32(r.A))
		}
	}
	reach := make([]big.Int, n)
	var pending []int32
	for i := range reach {
		row := &reach[i]
		row.SetBit(row, i, 1)
		pending = append(pending, scoredAgainst[i]...)
		for len(pending) > 0 {
			j := int(pending[len(pending)-1])
			pending = pending[:len(pending)-1]
			switch {
			case row.Bit(j) == 1:
			case j < i: // its row is complete
				row.Or(row, &reach[j])
			default:
				row.SetBit(row, j, 1)
				pending = append(pending, scoredAgainst[j]...)
			}
		}
	}
	return reach
}

// betterReference sorts first the group that is best to measure others against: the largest and, among equals, the
// group nearest the middle of the ranking.
func betterReference(a, b *group) int {
	return cmp.Or(
		cmp.Compare(len(b.members), len(a.members)),
		cmp.Compare(min(b.below, b.above), min(a.below, a.above)),
		cmp.Compare(b.below+b.above, a.below+a.above))
}
