package marks

import (
	"fmt"
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// games has what the reports say of the entrants.
type games struct {
	// ranked has the entrants who have played, the best first, with their ranks among themselves.
	ranked []report.Standing
	// pairings is by the names of its engine and its opponent.
	pairings map[[2]string]*report.Pairing
	// withdrawn has the reason for each entry that could not start.
	withdrawn map[string]string
}

func newGames(entrants []Entrant, ranking *report.Report, gauntlets []*report.Report) *games {
	g := &games{pairings: map[[2]string]*report.Pairing{}, withdrawn: map[string]string{}}
	playing := map[string]bool{}
	for _, e := range entrants {
		playing[e.Name] = e.Playing
	}
	if ranking != nil {
		g.ranked = Rank(ranking.Standings, func(name string) bool { return playing[name] })
	}
	for i, r := range slices.Concat([]*report.Report{ranking}, gauntlets) {
		if r == nil {
			continue
		}
		for _, w := range r.Withdrawn {
			g.withdrawn[w.Name] = w.Reason
		}
		if i == 0 && len(gauntlets) > 0 {
			continue
		}
		for at := range r.Pairings {
			p := &r.Pairings[at]
			if !playing[p.Engine] { // the house's engines come first
				g.pairings[[2]string{p.Engine, p.Opponent}] = p
			}
		}
	}
	return g
}

// Rank keeps the standings of the entrants who have played, and ranks them among themselves. Those who are level
// share a rank.
func Rank(standings []report.Standing, isEntrant func(name string) bool) (ranked []report.Standing) {
	var overall int // the rank that the last entrant had among all engines
	for _, s := range standings {
		if !isEntrant(s.Name) || s.Games == 0 {
			continue
		}
		if len(ranked) > 0 && s.Rank == overall {
			s.Rank = ranked[len(ranked)-1].Rank
		} else {
			overall, s.Rank = s.Rank, len(ranked)+1
		}
		ranked = append(ranked, s)
	}
	return ranked
}

// place returns an entrant's index in ranked, or -1.
func (g *games) place(name string) int {
	return slices.IndexFunc(g.ranked, func(s report.Standing) bool { return s.Name == name })
}

// verdict is one mark of one entrant. It is close if other openings might well have given the other outcome.
type verdict struct {
	earned, close bool
	evidence      string
}

func (g *games) judge(m spec.Mark, e Entrant) verdict {
	switch {
	case !e.Playing:
		return verdict{evidence: "no working entry"}
	case m.Works:
		return verdict{earned: true, evidence: "passed its check"}
	case m.Top > 0:
		return g.judgeRank(m.Top, g.place(e.Name))
	}
	if reason, withdrawn := g.withdrawn[m.Beats]; withdrawn {
		return verdict{close: true, evidence: fmt.Sprintf("no games, as %s was withdrawn: %s", m.Beats, reason)}
	}
	return judgeScore(m.Percent, g.pairings[[2]string{m.Beats, e.Name}])
}

// judgeScore judges the opponent of a pairing, whose figures are those of the house's engine.
func judgeScore(needed float64, house *report.Pairing) verdict {
	if house == nil || house.Games == 0 {
		return verdict{evidence: "no games"}
	}
	played := float64(house.Games)
	percent := 100 * (played - house.Points) / played
	lowElo, highElo := bounds(house.Estimate)
	low, high := percentAgainst(highElo), percentAgainst(lowElo)
	record := report.Record{Wins: house.Losses, Draws: house.Draws, Losses: house.Wins}
	return verdict{
		earned:   percent >= needed-1e-9,
		close:    low <= needed && needed <= high,
		evidence: fmt.Sprintf("%s: %.1f%% (95%% interval %.1f%% to %.1f%%)", recordText(record), percent, low, high),
	}
}

// percentAgainst is the score to expect against an opponent who is so many Elo stronger.
func percentAgainst(elo float64) float64 { return 100 / (1 + math.Pow(10, elo/400)) }

// judgeRank compares an entrant with the nearest one on the other side of the cut.
func (g *games) judgeRank(top, at int) verdict {
	if at < 0 {
		return verdict{evidence: "no games"}
	}
	s := &g.ranked[at]
	v := verdict{earned: s.Rank <= top}
	v.evidence = fmt.Sprintf("rank %d of %d with %s: %.1f%%", s.Rank, len(g.ranked), recordText(s.Record), 100*s.Points/float64(s.Games))
	if s.Elo != nil && s.Low != nil && s.High != nil {
		v.evidence += fmt.Sprintf(" (Elo %d, 95%% interval %d to %d)", int(math.Round(*s.Elo)), int(math.Round(*s.Low)), int(math.Round(*s.High)))
	}
	if at < top && top < len(g.ranked) {
		v.close = !clearlyAbove(s, &g.ranked[top])
	} else if at >= top {
		v.close = !clearlyAbove(&g.ranked[top-1], s)
	}
	return v
}

// clearlyAbove reports whether the intervals of two ratings lie apart, with a's above.
func clearlyAbove(a, b *report.Standing) bool {
	low, _ := bounds(a.Estimate)
	_, high := bounds(b.Estimate)
	return a.Group == b.Group && a.Rank < b.Rank && low > high
}

// bounds returns an interval's ends, of which a missing one is infinite.
func bounds(e rating.Estimate) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if e.Low != nil {
		low = *e.Low
	}
	if e.High != nil {
		high = *e.High
	}
	return low, high
}

func recordText(r report.Record) string {
	return fmt.Sprintf("%d won, %d drawn, %d lost", r.Wins, r.Draws, r.Losses)
}
