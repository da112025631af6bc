package coordinator

import (
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// lookAtWall gives the games in progress, and keeps workers sending them for a while.
func (c *Coordinator) lookAtWall() api.Wall {
	panels, first := c.wall.Look(time.Now())
	if first {
		c.wake()
	}
	wall, runs := api.Wall{Boards: []api.Board{}, Busy: c.fleet.BusySlots()}, map[string]*view{}
	for _, d := range c.allDrivers() {
		if v := d.view.Load(); v != nil && v.assignment != nil {
			runs[v.assignment.ID] = v
		}
	}
	for _, panel := range panels {
		for _, b := range panel.Boards {
			if game := liveGame(runs, &b.Game); game != nil {
				// A worker's id is its own to know.
				key := fmt.Sprintf("%.6s-%d", panel.ID, b.Slot)
				wall.Boards = append(wall.Boards, api.Board{Key: key, Worker: panel.Name, Game: *game, Previous: liveGame(runs, b.Previous)})
			}
		}
	}
	return wall
}

// liveGame is nil unless a worker's glimpse is a legal game of a run that is being played.
func liveGame(runs map[string]*view, g *wire.LiveGame) *api.LiveGame {
	if g == nil || runs[g.Assignment] == nil || len(g.ID)+len(g.Termination) > 64 {
		return nil
	}
	v := runs[g.Assignment]
	engines := v.assignment.Spec.Engines
	start, err := record.ParsePosition(g.Start)
	var moves []board.Square
	if err == nil {
		moves, _, err = record.ParseTranscript(start, g.Moves)
	}
	if err != nil || min(g.Engines[0], g.Engines[1], g.Opening) < 0 || max(g.Engines[0], g.Engines[1]) >= len(engines) {
		return nil
	}
	return &api.LiveGame{
		Tournament: v.progress.Name, Run: v.progress.Run, ID: g.ID, Black: engines[g.Engines[board.Black]].Name, White: engines[g.Engines[board.White]].Name,
		Start: start.String(), Moves: record.FormatTranscript(moves), OpeningPlies: min(g.Opening, len(moves)), Termination: g.Termination, Margin: g.Margin,
	}
}
