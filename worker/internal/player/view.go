package player

import (
	"context"
	"errors"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// viewed shows a player the whole game turned by its engine's view, and turns its moves back.
type viewed struct {
	Player
	view           protocol.View
	game           GameSetup
	opening, moves [64]board.Square
	// record is the referee's, of which the player gets a turned copy.
	record *referee.Game
}

func withView(p Player, view protocol.View) Player {
	if view == "" {
		return p
	}
	return &viewed{Player: p, view: view}
}

func (v *viewed) NewGame(ctx context.Context, g *GameSetup) error {
	v.game = *g
	v.game.Colour, v.game.Start = v.view.Colour(g.Colour), v.view.Position(g.Start)
	v.game.Opening = v.view.AppendMoves(v.opening[:0], g.Opening)
	if v.record = g.Record; g.Record != nil {
		v.game.Record = new(referee.Game)
	}
	return v.Player.NewGame(ctx, &v.game)
}

func (v *viewed) EndGame() {
	if turned := v.game.Record; turned != nil {
		turned.Plies = len(v.view.AppendMoves(turned.Squares[:0], v.record.Moves()))
	}
	v.Player.EndGame()
}

func (v *viewed) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	reply, err := v.Player.Move(ctx, v.view.Position(p), v.view.AppendMoves(v.moves[:0], moves))
	reply.Move = v.view.Square(reply.Move)
	if err == nil {
		return reply, nil
	}
	// The cause and the evidence quote the engine, whose squares and colours are not those of the game's record.
	if fault, ok := errors.AsType[*referee.Fault](err); ok && fault.Termination.Forfeit() {
		fault.Cause += " (" + v.view.Explain() + ")"
	}
	return reply, err
}
