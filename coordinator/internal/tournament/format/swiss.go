package format

import (
	"cmp"
	"slices"
)

// Swiss is a contest that pairs engines with similar scores that have not met.
type Swiss struct {
	// Halves counts 2 for a bout won or a bye, and 1 for a level bout.
	Halves []int64
	// Buchholz adds up the Halves of each engine's opponents.
	Buchholz     []int64
	lead         []Lead
	byes         []int
	opponents    [][]int
	round, total int
}

func newSwiss(n, rounds int) *Swiss {
	return &Swiss{
		Halves: make([]int64, n), Buchholz: make([]int64, n), lead: make([]Lead, n),
		byes: make([]int, n), opponents: make([][]int, n), total: rounds,
	}
}

// Winner implements Contest.
func (*Swiss) Winner(_ [2]int, lead Lead) int { return winner(lead.Wins) }

// Record implements Contest.
func (s *Swiss) Record(r Round) {
	award := func(engine int, halves int64) {
		s.Halves[engine] += halves
		for _, opponent := range s.opponents[engine] {
			s.Buchholz[opponent] += halves
		}
	}
	for _, bout := range r.Bouts {
		for side, engine := range bout.Engines {
			opponent := bout.Engines[1-side]
			s.opponents[engine] = append(s.opponents[engine], opponent)
			s.Buchholz[engine] += s.Halves[opponent]
		}
	}
	for i, bout := range r.Bouts {
		for side, engine := range bout.Engines {
			sign := int64(1 - 2*side)
			award(engine, 1+int64(cmp.Compare(sign*r.Leads[i].Wins, 0)))
			s.lead[engine].Wins += sign * r.Leads[i].Wins
			s.lead[engine].Discs += sign * r.Leads[i].Discs
		}
	}
	for _, engine := range r.Byes {
		award(engine, 2)
		s.byes[engine]++
	}
	s.round++
}

// CompareRanks implements Contest.
func (s *Swiss) CompareRanks(a, b int) int {
	return cmp.Or(
		cmp.Compare(s.Halves[b], s.Halves[a]), cmp.Compare(s.Buchholz[b], s.Buchholz[a]),
		cmp.Compare(s.lead[b].Wins, s.lead[a].Wins), cmp.Compare(s.lead[b].Discs, s.lead[a].Discs))
}

// Next implements Contest.
func (s *Swiss) Next(active func(int) bool) (bouts [][2]int, byes []int, over bool) {
	if s.round == s.total {
		return nil, nil, true
	}
	order := ranked(len(s.Halves), active, s.CompareRanks)
	n := len(order)
	met := s.meetings(order)
	m := newMatching(len(met), func(a, b int) bool { return met[a][b] == 0 })
	// The bye is one more opponent, which is paired first, and from the bottom of the standings.
	for i := n - 1; len(met) > n && m.mate[n] == nobody; i-- {
		m.pairIfFree(i, n)
	}
	for i := range n {
		if s.round == 0 && i < n/2 {
			m.pairIfFree(i, i+n/2)
		}
		for j := i + 1; j < n && m.mate[i] == nobody; j++ {
			m.pairIfFree(i, j)
		}
	}
	m.complete()
	for i := range n {
		// An engine that is still unpaired must repeat an opponent, and takes the one that it has met
		// least.
		for j, best := i+1, nobody; j < n && (m.mate[i] == nobody || best != nobody); j++ {
			if m.mate[j] == nobody && (best == nobody || met[i][j] < met[i][best]) {
				if best != nobody {
					m.mate[best] = nobody
				}
				m.mate[i], m.mate[j], best = j, i, j
			}
		}
		if j := m.mate[i]; j == n {
			byes = append(byes, order[i])
		} else if j > i {
			bouts = append(bouts, [2]int{order[i], order[j]})
		}
	}
	return bouts, byes, false
}

// meetings counts how often each two of the engines have met, by their places in order. In an odd field
// the bye is one more opponent, which an engine has met once for each bye that it has had beyond the
// fewest.
func (s *Swiss) meetings(order []int) [][]int {
	n := len(order)
	met, place := make([][]int, n+n%2), slices.Repeat([]int{nobody}, len(s.Halves))
	for i := range met {
		met[i] = make([]int, len(met))
	}
	fewest := s.round
	for i, engine := range order {
		place[engine], fewest = i, min(fewest, s.byes[engine])
	}
	for i, engine := range order {
		for _, opponent := range s.opponents[engine] {
			if j := place[opponent]; j != nobody {
				met[i][j]++
			}
		}
		if n%2 == 1 {
			met[i][n], met[n][i] = s.byes[engine]-fewest, s.byes[engine]-fewest
		}
	}
	return met
}
