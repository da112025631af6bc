package gallery

import (
	"iter"
	"math/bits"

	"github.com/outflank-reversi/outflank/coordinator/internal/api"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

// tally is a small report.Totals, as there is one for each opening.
type tally struct {
	games, wins, draws, forfeits int32
	margin                       int64
}

// add counts a game of a pair for the engine of that side, and gives its lead.
func (t *tally) add(r *row, side, game int) int {
	// Who won is a coin's toss, so it is counted without a branch.
	lead := int(r.margins[game]) * (1 - 2*(side^game))
	wins, losses := int32(uint(-lead)>>(bits.UintSize-1)), int32(uint(lead)>>(bits.UintSize-1))
	t.games, t.wins, t.draws, t.margin = t.games+1, t.wins+wins, t.draws+1-wins-losses, t.margin+int64(lead)
	if r.terminations[game] != referee.Normal && r.terminations[game].Forfeit() {
		t.forfeits += losses
	}
	return lead
}

func (t *tally) totals() report.Totals {
	return report.Totals{Games: int64(t.games), Wins: int64(t.wins), Draws: int64(t.draws), Forfeits: int64(t.forfeits), Margin: t.margin, Margins: int64(t.games)}
}

// pairsOf gives an engine's pairs that count, each with its side in the pairing.
func (g *Gallery) pairsOf(engine int) iter.Seq2[*row, int] {
	return func(yield func(*row, int) bool) {
		pairings, horizon := g.score.Plan().Pairings, g.horizon()
		for _, at := range g.own[engine] {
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
func (g *Gallery) Engine(engine int) api.Engine {
	e := api.Engine{Name: g.Run().Spec.Engines[engine].Name, Withdrawn: g.Run().Withdrawn[engine], Margins: make([]int64, 129), Time: g.clocks[engine].use()}
	var colours [2]tally
	for r, side := range g.pairsOf(engine) {
		for game := range 2 {
			e.Margins[max(-64, min(64, colours[side^game].add(r, side, game)))+64]++
		}
	}
	e.Black, e.White = colours[0].totals().Record(), colours[1].totals().Record()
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
