package worker

import (
	"context"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Of games that come faster than this, a slot shows only a sample.
const showEvery = 50 * time.Millisecond

// display is a slot's game, kept where a heartbeat can read it. It is kept even
// while nobody watches, so that a newcomer need not wait out a long think.
type display struct {
	mu sync.Mutex
	// assignment is nil while there is nothing to show.
	assignment *assignment
	game       wire.LiveGame
	previous   *wire.LiveGame
	moves      []board.Square
}

func (d *display) begin(a *assignment, game wire.LiveGame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.previous = nil; d.assignment != nil {
		d.previous = new(d.glimpse())
	}
	d.assignment, d.game, d.moves = a, game, d.moves[:0]
}

func (d *display) end(g *referee.Game, completed bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.moves, d.game.Termination, d.game.Margin = append(d.moves[:0], g.Moves()...), g.Termination.String(), g.Margin
	if !completed {
		d.assignment = nil
	}
}

// glimpse needs the lock.
func (d *display) glimpse() wire.LiveGame {
	game := d.game
	game.Moves = record.FormatTranscript(d.moves)
	return game
}

// watched is a player whose game is on a display.
type watched struct {
	referee.Player
	display *display
}

func (w watched) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	w.display.mu.Lock()
	w.display.moves = append(w.display.moves[:0], moves...)
	w.display.mu.Unlock()
	return w.Player.Move(ctx, p, moves)
}

// boards gives up to so many games of runs that are still going.
func (w *Worker) boards(most int) (boards []wire.Board) {
	for i := 0; i < len(w.displays) && len(boards) < most; i++ {
		d := &w.displays[i]
		d.mu.Lock()
		if d.assignment != nil && d.assignment.ctx.Err() == nil {
			boards = append(boards, wire.Board{Slot: i, Game: d.glimpse(), Previous: d.previous})
		}
		d.mu.Unlock()
	}
	return boards
}
