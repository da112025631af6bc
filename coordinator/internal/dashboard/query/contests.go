package query

import (
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/index"
	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// A contest's tournaments have its entrants' names and what their bots printed. They are in no list, and a query
// about one is answered only if it says that it is for the host or for an entrant.

// listedViews returns the tournaments that any reader may see, newest first.
func (s *Service) listedViews() []*view.Tournament {
	return slices.DeleteFunc(s.from.Tournaments.AllViews(), func(v *view.Tournament) bool { return v.Progress.OfContest != "" })
}

// checkMayRead refuses a query about a contest's tournament as if there were no such tournament.
func checkMayRead(by wire.Caller, q api.Query, name string, v *view.Tournament) error {
	switch {
	case v == nil:
	case v.Progress.OfContest == "" && q.Entrant == "":
		return nil
	case v.Progress.OfContest != "" && (q.AsHost || q.Entrant != "") && by.Manages(v.Progress.Author):
		return nil
	}
	return api.NotFound("no tournament is named %.70q", name)
}

// shownNames returns a test for the tournaments of which a worker's troubles may be shown. One that is not among
// the views may have been a contest's, and so fails it.
func shownNames(views []*view.Tournament, mayRead func(*view.Tournament) bool) func(run string) bool {
	shown := make(map[string]bool, len(views))
	for _, v := range views {
		shown[v.Progress.Name] = v.Progress.OfContest == "" && !v.Damaged() || mayRead(v) // a damaged one does not tell whose it is
	}
	return func(run string) bool {
		name, _ := spec.SplitRun(run)
		return shown[name]
	}
}

func keepObstacles(w report.Worker, shown func(run string) bool) report.Worker {
	hidden := func(o report.Obstacle) bool { return !shown(o.Tournament) }
	w.CannotPlay, w.Building = slices.DeleteFunc(slices.Clone(w.CannotPlay), hidden), slices.DeleteFunc(slices.Clone(w.Building), hidden)
	return w
}

// HideContests leaves out what a worker says of the contests that a caller does not manage.
func HideContests(w report.Worker, views []*view.Tournament, by wire.Caller) report.Worker {
	if by.Role != wire.Author || len(w.CannotPlay)+len(w.Building) == 0 {
		return w
	}
	return keepObstacles(w, shownNames(views, func(v *view.Tournament) bool { return by.Manages(v.Progress.Author) }))
}

// answerEntrant answers from an entrant's own games. It still has the opponents' real names.
func (q *runQuery) answerEntrant(ix *index.Index, log journal.Reader) (any, error) {
	q.Engine = q.Entrant
	switch q.Topic {
	case api.OfSummary:
		return q.entrantSummary(ix)
	case api.OfGames:
		return q.answerFromIndex(ix, log)
	case api.OfGame:
		location, err := ix.Game(q.Game)
		if err != nil || location.Black != q.Entrant && location.White != q.Entrant {
			return nil, api.NotFound("you have no such game")
		}
		games, err := q.readGames(ix, log, location)
		return games[0], err
	}
	return nil, input.Errorf("an entrant cannot ask for %.40q", q.Topic)
}

// entrantSummary copies only what names nobody, beside the engines.
func (q *runQuery) entrantSummary(ix *index.Index) (api.EntrantSummary, error) {
	t := &q.run.Spec
	own, err := ix.Games(api.Filter{Engine: q.Entrant}, api.Window{})
	s := api.EntrantSummary{Summary: api.Summary{Rules: string(t.Rules), Runs: len(q.view.History)}}
	s.Phase, s.Format, s.Engines = api.Finished, t.Format, len(t.Engines)
	s.Name, s.Run, s.State, s.Games = t.Name, q.run.Number, q.run.State, int64(own.Total)
	if q.isLatest() {
		s.Phase = phaseOf(q.view)
	}
	for _, e := range t.Engines {
		s.Names = append(s.Names, e.Name)
		if e.Name == q.Entrant {
			s.Files = e.Files
		}
	}
	return s, err
}

// keepEntrantsSide leaves in a game only the words and evaluations of the entrant's own bot, and adds that bot's log.
func (q *runQuery) keepEntrantsSide(out *api.Game, start board.Position, g *referee.Game) {
	own, lost := board.White, out.Result == 1
	if out.Black == q.Entrant {
		own, lost = board.Black, out.Result == 0
	}
	out.Log = export.Lines(report.PrintableLines(q.hide(strings.TrimRight(g.Logs[own], "\n"))))
	out.Cause = report.CauseForEntrant(out.Cause)
	if !lost { // only the side that gave the game up has these
		out.Cause, out.Dialogue, out.Stderr = "", nil, nil
	}
	position := start
	for ply, move := range g.Moves() {
		if position.Moves() == 0 {
			position = position.Pass()
		}
		if i := ply - out.OpeningPlies; i >= 0 && position.Turn != own {
			out.Evals[i], out.Depths[i] = nil, 0
			if i < len(out.Notes) {
				out.Notes[i] = ""
			}
		}
		position, _ = position.Play(move) // the log has only legal moves
	}
}
