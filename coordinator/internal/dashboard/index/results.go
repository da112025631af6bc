package index

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

// tally adds up an engine's games by colour or by opening, which the run's score does not keep apart. It
// stands in for report.Totals in passes over a million games: its methods are short enough to inline, and
// do not branch on who won, which a CPU cannot predict.
type tally struct {
	games, wins, losses, forfeits int32
	margin                        int64
}

// lead returns the final lead in discs, in one game, of the engine on a side of the pairing.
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

// side returns an engine's place, 0 or 1, in the pairing of one of the engine's rows.
func (r *row) side(pairings []schedule.Pairing, engine int) int {
	if pairings[r.pairing].Engines[1] == engine {
		return 1
	}
	return 0
}

// Engine adds up an engine's games. The caller fills in the engine's standing and settings.
func (ix *Index) Engine(engine int) api.Engine {
	e := api.Engine{Name: ix.Run().Spec.Engines[engine].Name, Withdrawn: ix.Run().Withdrawn[engine], Margins: make([]int64, 129), Time: ix.thinkTimes[engine].summary()}
	var colours [2]tally
	pairings := ix.score.Plan().Pairings
	for _, r := range ix.countedRows(engine, oldestFirst) {
		side := r.side(pairings, engine)
		for game := range 2 {
			lead := r.lead(side, game)
			colours[side^game].add(lead, r.terminations[game])
			e.Margins[max(-64, min(64, lead))+64]++
		}
	}
	e.Black, e.White = colours[0].totals().Record(), colours[1].totals().Record()
	return e
}

// Opponents returns an engine's results against each engine that it has met, in the order of the
// standings.
func (ix *Index) Opponents(name string) (list []api.Versus, err error) {
	engine, err := ix.EngineNamed(name)
	if err != nil || !ix.Run().Active(engine) {
		return nil, err
	}
	for _, opponent := range ix.ranking() {
		if totals := ix.score.Versus(engine, opponent); totals.Games > 0 {
			list = append(list, api.Versus{Opponent: ix.Run().Spec.Engines[opponent].Name, Record: totals.Record()})
		}
	}
	return list, nil
}

// ranking gives the engines in the order of the standings.
func (ix *Index) ranking() (order []int) {
	places := map[string]int{}
	for i, e := range ix.Run().Spec.Engines {
		places[e.Name] = i
	}
	for _, s := range ix.Reporter().Brief().Standings {
		order = append(order, places[s.Name])
	}
	return order
}

// Crosstable gives the results among the engines in a window of the standings.
func (ix *Index) Crosstable(w api.Window) api.Page[api.CrossRow] {
	shown := api.PageOf(ix.ranking(), w)
	return api.MapPage(shown, func(engine int) api.CrossRow {
		row := api.CrossRow{Name: ix.Run().Spec.Engines[engine].Name}
		for _, opponent := range shown.Items {
			record := ix.score.Versus(engine, opponent).Record()
			row.Points, row.Games = append(row.Points, record.Points), append(row.Games, record.Games)
		}
		return row
	})
}
