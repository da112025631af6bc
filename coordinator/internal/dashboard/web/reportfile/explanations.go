package reportfile

import (
	"encoding/json"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/explanation"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// maxTurningMoves is for each engine, and the next for all together.
	maxTurningMoves, maxAllTurningMoves = 12, 240
	// maxGamesToExplain keeps a report quick, since finding the samples reads every game of the run.
	maxGamesToExplain = 1_000_000
	// ofExplanation is the last step of the route's path.
	ofExplanation api.Topic = "explain"
)

// addExplanations explains the engines whose games have been judged, and returns the ids of the games that those
// pages link to.
func (c *collector) addExplanations(d *runData) (linked []string) {
	if c.err != nil || board.Rules(d.Summary.Rules) == board.AntiOthello || d.Report.Games == 0 || d.Report.Games > maxGamesToExplain {
		return nil
	}
	names := d.leaders()
	results, err := explanation.Stored(c.ctx, c.client.Conn(), c.run, names)
	c.err = err
	for i, name := range names {
		r := results[name]
		if r == nil || c.err != nil {
			continue
		}
		r.TurningMoves = r.TurningMoves[:min(len(r.TurningMoves), maxTurningMoves, maxAllTurningMoves/len(results))]
		for _, m := range r.TurningMoves {
			linked = append(linked, m.Game)
		}
		for _, f := range r.Forfeits {
			linked = append(linked, f.Game)
		}
		judged := r.Games.Judged
		d.Engines[i][ofExplanation], c.err = json.Marshal(api.Explanation{State: api.ExplanationDone, Judged: judged, Total: judged, Result: r, RunGames: d.Summary.Games})
	}
	return linked
}

func screenGames(s *report.Screen) (ids []string) {
	if s == nil {
		return nil
	}
	for _, example := range s.Examples {
		ids = append(ids, example.Game)
	}
	return ids
}

func (c *collector) addLinked(d *runData, ids []string) {
	slices.Sort(ids)
	d.LinkedGames = []json.RawMessage{}
	for _, id := range slices.Compact(ids) {
		d.LinkedGames = append(d.LinkedGames, get[json.RawMessage](c, api.Query{Topic: api.OfGame, Game: id}))
	}
}
