package gallery

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/api"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

func count(t *report.Totals, h hit) {
	// Who won is a coin's toss, so it is counted without a branch.
	lead := h.lead()
	halves := int64(referee.Halves(lead))
	t.Games, t.Margins, t.Margin, t.Wins, t.Draws = t.Games+1, t.Margins+1, t.Margin+int64(lead), t.Wins+halves>>1, t.Draws+halves&1
	if h.terminations[h.game].Forfeit() && lead < 0 {
		t.Forfeits++
	}
}

// Engine sums up an engine's games. Its standing and settings are left to the caller.
func (g *Gallery) Engine(engine int) api.Engine {
	e := api.Engine{Name: g.Run().Spec.Engines[engine].Name, Withdrawn: g.Run().Withdrawn[engine], Margins: make([]int64, 129), Time: g.clocks[engine].use()}
	var colours [2]report.Totals
	_ = g.each(api.Filter{Engine: e.Name}, false, func(h hit) { // the name is known
		count(&colours[h.colour], h)
		e.Margins[max(-64, min(64, h.lead()))+64]++
	})
	e.Black, e.White = colours[0].Record(), colours[1].Record()
	return e
}

// Opponents lists those that an engine has met, in the order of the standings.
func (g *Gallery) Opponents(name string) (list []api.Versus, err error) {
	engine, err := g.EngineNamed(name)
	if err != nil || !g.Run().Active(engine) {
		return nil, err
	}
	for _, opponent := range g.ranking() {
		if totals := g.score.Versus(engine, opponent); totals.Games > 0 {
			list = append(list, api.Versus{Opponent: g.Run().Spec.Engines[opponent].Name, Record: totals.Record()})
		}
	}
	return list, nil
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
