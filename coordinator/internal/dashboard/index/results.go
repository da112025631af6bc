package index

import (
	"iter"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

// tally is a report.Totals for passes over a million games. Its methods
// are short enough to inline, and have no branch on who won, which is a coin's toss.
type tally struct {
	games, wins, losses, forfeits int32
	margin                        int64
}

// lead is that of the engine on a side of the pairing.
func (r *row) lead(side, game int) int32 { return int32(r.margins[game]) * int32(1-2*(side^game)) }

func (t *tally) add(lead int32, how referee.Termination) {
	t.games, t.wins, t.losses, t.margin = t.games+1, t.wins-(-lead)>>31, t.losses-lead>>31, t.margin+int64(lead)
	if how.Forfeit() {
		t.forfeits -= lead >> 31
	}
}

func (t *tally) totals() report.Totals {
	games := int64(t.games)
	return report.Totals{Games: games, Wins: int64(t.wins), Draws: games - int64(t.wins+t.losses), Forfeits: int64(t.forfeits), Margin: t.margin, Margins: games}
}

// pairsOf gives an engine's pairs that count, each with its side in the pairing.
func (g *Index) pairsOf(engine int) iter.Seq2[*row, int] {
	return func(yield func(*row, int) bool) {
		pairings, horizon := g.score.Plan().Pairings, g.repLimit()
		for _, at := range g.rowsByEngine[engine] {
			r, side := &g.rows[at], 0
			if pairings[r.pairing].Engines[1] == engine {
				side = 1
			}
			if r.rep < horizon && !yield(r, side) {
				return
			}
		}
	}
}

// Engine sums up an engine's games. Its standing and settings are left to the caller.
func (g *Index) Engine(engine int) api.Engine {
	e := api.Engine{Name: g.Run().Spec.Engines[engine].Name, Withdrawn: g.Run().Withdrawn[engine], Margins: make([]int64, 129), Time: g.thinkTimes[engine].summary()}
	var colours [2]tally
	for r, side := range g.pairsOf(engine) {
		for game := range 2 {
			lead := r.lead(side, game)
			colours[side^game].add(lead, r.terminations[game])
			e.Margins[max(-64, min(64, lead))+64]++
		}
	}
	e.Black, e.White = colours[0].totals().Record(), colours[1].totals().Record()
	return e
}

// Opponents lists those that an engine has met, in the order of the standings.
func (g *Index) Opponents(name string) (list []api.Versus, err error) {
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
func (g *Index) ranking() (order []int) {
	places := map[string]int{}
	for i, e := range g.Run().Spec.Engines {
		places[e.Name] = i
	}
	for _, s := range g.Reporter().Brief().Standings {
		order = append(order, places[s.Name])
	}
	return order
}

// Crosstable gives the results among the engines in a window of the standings.
func (g *Index) Crosstable(w api.Window) api.Page[api.CrossRow] {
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
