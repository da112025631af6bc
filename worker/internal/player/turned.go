package player

import (
	"context"
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// turning is a way to turn the board that undoes itself: an engine's view, or a game's symmetry.
type turning interface {
	Square(board.Square) board.Square
	Colour(board.Colour) board.Colour
	Position(board.Position) board.Position
	AppendMoves(out, moves []board.Square) []board.Square
	// Explain says how to read what the engine was sent and has said. It is "" if nothing is turned.
	Explain() string
}

// symmetry is the turning of an opening.Symmetry.
type symmetry struct{ opening.Symmetry }

func (symmetry) Colour(c board.Colour) board.Colour { return c }

func (s symmetry) Explain() string {
	if s.Symmetry == 0 {
		return ""
	}
	return fmt.Sprintf("its board was turned, so that its b1 is the game's %v", s.Square(1))
}

// turned shows a player the whole game turned, and turns its moves back.
type turned struct {
	Player
	choose func(*GameSetup) turning

	by             turning
	game           GameSetup
	opening, moves [64]board.Square
	// record is the referee's, of which the player gets a turned copy.
	record *referee.Game
}

func withView(p Player, view protocol.View) Player {
	if view == "" {
		return p
	}
	return &turned{Player: p, choose: func(*GameSetup) turning { return view }}
}

func withSymmetry(p Player) Player {
	return &turned{Player: p, choose: func(g *GameSetup) turning { return symmetry{g.Symmetry} }}
}

func (t *turned) NewGame(ctx context.Context, g *GameSetup) error {
	t.game, t.by = *g, t.choose(g)
	t.game.Colour, t.game.Start = t.by.Colour(g.Colour), t.by.Position(g.Start)
	t.game.Opening = t.by.AppendMoves(t.opening[:0], g.Opening)
	if t.record = g.Record; g.Record != nil {
		t.game.Record = new(referee.Game)
	}
	return t.Player.NewGame(ctx, &t.game)
}

func (t *turned) EndGame() {
	if copied := t.game.Record; copied != nil {
		copied.Plies = len(t.by.AppendMoves(copied.Squares[:0], t.record.Moves()))
	}
	t.Player.EndGame()
}

func (t *turned) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	reply, err := t.Player.Move(ctx, t.by.Position(p), t.by.AppendMoves(t.moves[:0], moves))
	reply.Move = t.by.Square(reply.Move)
	if err == nil {
		return reply, nil
	}
	// The cause and the evidence quote the engine, whose squares and colours are not those of the game's record.
	if fault, ok := errors.AsType[*referee.Fault](err); ok && fault.Termination.Forfeit() && t.by.Explain() != "" {
		fault.Cause += " (" + t.by.Explain() + ")"
	}
	return reply, err
}
