package query

import (
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// RecordBoards takes in the boards of a heartbeat, and returns how many the worker's next heartbeat should have.
func (s *Service) RecordBoards(beat wire.Heartbeat) int { return s.boards.record(beat, time.Now()) }

// wall returns the games in progress, and has workers go on sending them for a while.
func (s *Service) wall() api.Wall {
	panels, first := s.boards.look(time.Now())
	if first {
		s.from.Wake()
	}
	wall, runs := api.Wall{Boards: []api.LiveBoard{}, Busy: s.from.BusySlots()}, map[string]*view.Tournament{}
	for _, v := range s.listedViews() {
		if v.Assignment != nil {
			runs[v.Assignment.ID] = v
		}
	}
	for _, panel := range panels {
		for _, b := range panel.Boards {
			if game := liveGame(runs, &b.Game); game != nil {
				// The whole id stays secret, since whoever knows it can send messages as that worker.
				key := fmt.Sprintf("%.6s-%d", panel.ID, b.Slot)
				wall.Boards = append(wall.Boards, api.LiveBoard{Key: key, Worker: panel.Name, Game: *game, Previous: liveGame(runs, b.Previous)})
			}
		}
	}
	return wall
}

// liveGame converts a game that a worker reports. It returns nil unless that is a legal game of a run that
// is being played.
func liveGame(runs map[string]*view.Tournament, g *wire.LiveGame) *api.LiveGame {
	if g == nil || runs[g.Assignment] == nil || len(g.ID)+len(g.Termination) > 64 {
		return nil
	}
	v := runs[g.Assignment]
	engines := v.Assignment.Spec.Engines
	start, err := record.ParsePosition(g.Start)
	var moves []board.Square
	if err == nil {
		moves, _, err = record.ParseTranscript(start, g.Moves)
	}
	if err != nil || min(g.Engines[0], g.Engines[1], g.Opening) < 0 || max(g.Engines[0], g.Engines[1]) >= len(engines) {
		return nil
	}
	return &api.LiveGame{
		Tournament: v.Progress.Name, Run: v.Progress.Run, ID: g.ID, Black: engines[g.Engines[board.Black]].Name, White: engines[g.Engines[board.White]].Name,
		Rules: string(v.Assignment.Spec.Rules), Start: start.String(), Moves: record.FormatTranscript(moves), OpeningPlies: min(g.Opening, len(moves)), Termination: g.Termination, Margin: g.Margin,
	}
}
