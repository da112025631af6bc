// Package marks turns a contest's games into a table for a grade book. It does no IO.
package marks

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Entrant is a row of the roster.
type Entrant struct {
	Name    string
	Columns []wire.Column
	// Playing is true if they have a working entry. Problem says why not, or why their newest does not play.
	Playing bool
	Problem string
}

// Results returns a row for each entrant, in the order given. ranking is the report of the final, or before that of
// the standings, and may be nil. Without gauntlets, the marks rest on its games too.
func Results(config *spec.Tournament, state report.ContestState, entrants []Entrant, ranking *report.Report, gauntlets []*report.Report) report.ContestResults {
	marks, roster := config.Contest.Marks, rosterHeadings(entrants)
	own := []string{"rank", "total"}
	for _, m := range marks {
		own = append(own, m.Rule(), m.Rule()+": evidence", m.Rule()+": too close to call")
	}
	own = append(own, "status", "note")
	results := report.ContestResults{State: state, Headings: slices.Concat([]string{"name"}, keepApart(roster, own), own), Rows: [][]string{}}

	status := "provisional"
	if state == report.ContestOver {
		status = "final"
	}
	g := newGames(entrants, ranking, gauntlets)
	for _, e := range entrants {
		var cells []string
		var total float64
		for _, m := range marks {
			v, points := g.judge(m, e), 0.0
			if v.earned {
				points = m.Points
			}
			total += points
			cells = append(cells, pointsText(points), v.evidence, map[bool]string{true: "yes", false: "no"}[v.close])
		}
		rank := ""
		if at := g.place(e.Name); at >= 0 {
			rank = strconv.Itoa(g.ranked[at].Rank)
		}
		results.Rows = append(results.Rows, slices.Concat([]string{e.Name}, rosterCells(e, roster), []string{rank, pointsText(total)}, cells, []string{status, g.note(e)}))
	}
	return results
}

// pointsText rounds away what adding decimals such as 0.1 and 0.2 leaves.
func pointsText(points float64) string {
	return strconv.FormatFloat(math.Round(points*1e6)/1e6, 'f', -1, 64)
}

// note says why an entrant has no rank, or what else the host should know of their entry.
func (g *games) note(e Entrant) string {
	reason, withdrawn := g.withdrawn[e.Name]
	switch {
	case !e.Playing:
		return strings.TrimSuffix("no working entry: "+e.Problem, ": ")
	case withdrawn:
		return "withdrawn: " + reason
	case g.place(e.Name) < 0:
		return cmp.Or(e.Problem, "no games yet")
	}
	return e.Problem
}

// rosterHeadings lists the roster's other columns as they first appear. Entrants may have come from several rosters.
func rosterHeadings(entrants []Entrant) (headings []string) {
	for _, e := range entrants {
		for _, column := range e.Columns {
			if !slices.Contains(headings, column.Heading) {
				headings = append(headings, column.Heading)
			}
		}
	}
	return headings
}

func rosterCells(e Entrant, headings []string) []string {
	cells := make([]string, len(headings))
	for _, column := range e.Columns {
		at := slices.Index(headings, column.Heading)
		cells[at] = cmp.Or(cells[at], column.Value)
	}
	return cells
}

// keepApart renames the roster's headings that a grade book would confuse with the results' own.
func keepApart(roster, own []string) (headings []string) {
	for _, heading := range roster {
		taken := slices.Concat([]string{"name"}, own, headings)
		for slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, heading) }) {
			heading = "roster " + heading
		}
		headings = append(headings, heading)
	}
	return headings
}
