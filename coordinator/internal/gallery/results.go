package gallery

import (
	"cmp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/api"
	"github.com/outflank-reversi/outflank/internal/report"
)

func count(t *report.Totals, h hit) {
	lead := h.lead()
	t.Games, t.Margins, t.Margin = t.Games+1, t.Margins+1, t.Margin+int64(lead)
	switch {
	case lead > 0:
		t.Wins++
	case lead == 0:
		t.Draws++
	case h.terminations[h.game].Forfeit():
		t.Forfeits++
	}
}

// Engine sums up an engine's games. Its settings are left to the caller.
func (g *Gallery) Engine(engine int) api.Engine {
	e := api.Engine{Name: g.Run().Spec.Engines[engine].Name, Withdrawn: g.Run().Withdrawn[engine], Margins: make([]int64, 129), Time: g.clocks[engine].use()}
	var colours [2]report.Totals
	_ = g.each(api.Filter{Engine: e.Name}, false, func(h hit) { // the name is known
		count(&colours[h.colour], h)
		e.Margins[max(-64, min(64, h.lead()))+64]++
	})
	e.Black, e.White = colours[0].Record(), colours[1].Record()
	for _, s := range g.Reporter()(false, "").Standings {
		if s.Name == e.Name {
			e.Standing = &s
		}
	}
	return e
}

// Opponents lists those that an engine has met, in the order of the standings.
func (g *Gallery) Opponents(engine string) (list []api.Versus, err error) {
	pairings, engines := g.score.Plan().Pairings, g.Run().Spec.Engines
	totals := make([]report.Totals, len(engines))
	err = g.each(api.Filter{Engine: engine}, false, func(h hit) { count(&totals[pairings[h.pairing].Engines[1^h.colour^h.game]], h) })
	for _, at := range g.ranking() {
		if totals[at].Games > 0 {
			list = append(list, api.Versus{Opponent: engines[at].Name, Record: totals[at].Record()})
		}
	}
	return list, err
}

// ranking gives the engines in the order of the standings.
func (g *Gallery) ranking() (order []int) {
	places := map[string]int{}
	for i, e := range g.Run().Spec.Engines {
		places[e.Name] = i
	}
	for _, s := range g.Reporter()(false, "").Standings {
		order = append(order, places[s.Name])
	}
	return order
}

// Crosstable gives the results among the engines in a window of the standings.
func (g *Gallery) Crosstable(w api.Window) api.Page[api.CrossRow] {
	shown := api.Cut(g.ranking(), w)
	return api.Convert(shown, func(engine int) api.CrossRow {
		row := api.CrossRow{Name: g.Run().Spec.Engines[engine].Name}
		for _, opponent := range shown.Items {
			record := g.score.Versus(engine, opponent).Record()
			row.Points, row.Games = append(row.Points, record.Points), append(row.Games, record.Games)
		}
		return row
	})
}

// Openings are told apart by as many moves as keep them within this many groups.
const openingGroups = 24

// Openings groups an engine's games that begin with some moves by how they go on, the commonest first.
func (g *Gallery) Openings(engine, beginning string) ([]api.Opening, error) {
	totals := make([]report.Totals, len(g.openings))
	if err := g.each(api.Filter{Engine: engine, Opening: beginning}, false, func(h hit) { count(&totals[h.opening], h) }); err != nil {
		return nil, err
	}
	var list []api.Opening
	for plies := (len(beginning) - setUpLength(beginning)) / 2; ; plies++ {
		finer, longer := g.group(totals, plies)
		if len(list) > 1 && len(finer) > openingGroups {
			break
		} else if list = finer; !longer {
			break
		}
	}
	slices.SortFunc(list, func(a, b api.Opening) int {
		return cmp.Or(cmp.Compare(b.Games, a.Games), cmp.Compare(a.Opening, b.Opening))
	})
	return list, nil
}

func setUpLength(opening string) int { return strings.LastIndexByte(opening, ' ') + 1 }

// group sums openings by their first plies, and reports whether any goes on.
func (g *Gallery) group(totals []report.Totals, plies int) (list []api.Opening, longer bool) {
	var sums []report.Totals
	places := map[string]int{}
	for i, name := range g.openings {
		if totals[i].Games == 0 {
			continue
		}
		head := name[:min(len(name), setUpLength(name)+2*plies)]
		at, known := places[head]
		if !known {
			at, places[head] = len(list), len(list)
			list, sums = append(list, api.Opening{Opening: name, Whole: true}), append(sums, report.Totals{})
		} else {
			list[at].Opening, list[at].Whole = head, false
		}
		sums[at].Add(totals[i])
		longer = longer || known
	}
	for i := range list {
		list[i].Record = sums[i].Record()
	}
	return list, longer
}
