package query

import (
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/index"
	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

func (q *runQuery) forfeits(ix *index.Index, log journal.Reader, engine string) (api.Page[api.Game], error) {
	page, err := ix.Games(api.Filter{Engine: engine, Result: api.Loss, Termination: api.Forfeit}, q.Window)
	if err != nil {
		return api.Page[api.Game]{}, err
	}
	games, err := q.readGames(ix, log, page.Items...)
	return api.Page[api.Game]{Total: page.Total, Offset: page.Offset, Limit: page.Limit, Items: games}, err
}

// readGames reads whole games from the log, with one request for all the games that are in the same entry.
func (q *runQuery) readGames(ix *index.Index, log journal.Reader, locations ...index.Location) ([]api.Game, error) {
	type stored struct {
		position uint64
		key      spec.Key
		rep      int64
	}
	games, wanted := make([]api.Game, len(locations)), map[stored][]int{}
	for n, location := range locations {
		pair := stored{location.Position, location.Key, location.Rep}
		wanted[pair] = append(wanted[pair], n)
	}
	for n, location := range locations {
		if games[n].ID != "" {
			continue
		}
		err := log.At(q.ctx, location.Position, func(from scoring.Origin, p *referee.Pair) {
			for _, k := range wanted[stored{from.Position, p.Key, p.Rep}] {
				games[k] = q.describeGame(locations[k], p)
				games[k].Start, games[k].Worker = ix.Start(p).String(), from.Worker
				if q.Entrant != "" {
					q.keepEntrantsSide(&games[k], ix.Start(p), &p.Games[locations[k].Game])
				}
			}
		})
		if err == nil && games[n].ID == "" {
			err = fmt.Errorf("entry %d of the log no longer has game %s", location.Position, location.ID)
		}
		if err != nil {
			return games, err
		}
	}
	return games, nil
}

func (q *runQuery) describeGame(location index.Location, p *referee.Pair) api.Game {
	g := &p.Games[location.Game]
	out := api.Game{
		GameLine: location.GameLine, Twin: p.Key.GameID(p.Rep, 1-location.Game), Moves: record.FormatTranscript(g.Moves()), OpeningPlies: p.OpeningPlies,
		Rules: string(q.run.Spec.Rules), MoveMS: []float64{}, Evals: []*float64{}, Depths: []int{},
		Cause: q.hide(g.Cause), Dialogue: export.Lines(q.hide(g.Evidence.Dialogue)), Stderr: export.Lines(q.hide(g.Evidence.Stderr)),
	}
	for _, note := range g.Notes[p.OpeningPlies:g.Plies] {
		var eval *float64
		if note.Evaluated {
			eval = new(float64(note.Eval) / 100)
		}
		out.MoveMS, out.Evals, out.Depths = append(out.MoveMS, float64(note.Micros)/1000), append(out.Evals, eval), append(out.Depths, int(note.Depth))
	}
	if notes := g.Comments.ByMove(g.Plies); notes != nil {
		out.Notes = hideAll(q.hide, notes[p.OpeningPlies:])
	}
	return out
}
