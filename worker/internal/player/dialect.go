package player

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// withDialect adds to x what its engine's dialect needs, if it has one.
func withDialect(x *external) Player {
	forms := x.engine.Dialect
	if forms == nil {
		return x
	} else if forms[0].EachMove {
		return newEachMove(x)
	}
	g := &eachGame{external: x, script: forms[0].Compile()}
	newDialogue := x.protocol.NewDialogue
	x.protocol.NewDialogue = func(conn protocol.Conn) protocol.Dialogue {
		g.talk = newDialogue(conn).(*dialect.Dialogue)
		return dialled{g.talk, g}
	}
	if x.protocol.FirstPositionOnly {
		return withSymmetry(g)
	}
	return g
}

// eachGame plays a dialect that has a process for each game.
type eachGame struct {
	*external
	script *dialect.Script
	talk   *dialect.Dialogue
	// listener is where a bot that dials a port connects, outside a sandbox. It is open only within NewGame.
	listener *net.TCPListener
	// known counts the game's moves up to and including the bot's last.
	known int
}

// dialled is a dialogue that first waits for its bot to connect, if it is one that does.
type dialled struct {
	protocol.Dialogue
	player *eachGame
}

func (d dialled) Greet(init []string, limit protocol.Limit) error {
	if g := d.player; g.extras.dials {
		listener := g.listener
		if g.sandbox != nil {
			listener = g.sandbox.Listener()
		}
		if err := g.process.Accept(listener); err != nil {
			return err
		}
	}
	return d.Dialogue.Greet(init, limit)
}

func (g *eachGame) NewGame(ctx context.Context, setup *GameSetup) error {
	var places dialect.Places
	if g.engine.Sandbox {
		places.Port = sandbox.Port
	} else if g.script.Dials() {
		err := g.retryStart(ctx, func() (err error) {
			g.listener, err = net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			return err
		})
		if err != nil {
			return err
		}
		places.Port = g.listener.Addr().(*net.TCPAddr).Port
		defer g.listener.Close()
	}
	g.extras = extras{args: g.script.Arguments(dialect.GameTurn(setup.Colour, g.told), places), stdoutToLog: g.script.Dials(), dials: g.script.Dials(), skip: g.script.Skips}
	g.known = len(setup.Opening)
	if g.protocol.FirstPositionOnly {
		g.known = 0
	}
	err := g.external.NewGame(ctx, setup)
	if failure, ok := errors.AsType[*StartError](err); ok && g.script.Dials() && g.engine.Wrapper != nil {
		failure.Cause = fmt.Errorf("%w; to reach its port, its wrapper must share the worker's network (for bwrap, --share-net)", failure.Cause)
	}
	return err
}

// Move first gives the bot the turns that it has missed. Those are the ones in which it had to pass, and for a bot
// that can only start from the first position, also any of a game that it has taken over.
func (g *eachGame) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	g.resume()
	for _, missed := range dialect.TurnsOf(g.game.Colour, g.game.Start, moves, g.known) {
		mustPass := missed.Position.Moves() == 0
		if mustPass && !g.script.AskToPass {
			continue
		}
		reply, err := g.ask(ctx, missed.Position, moves[:missed.Plies])
		if err != nil {
			return reply, err
		} else if played := moves[missed.Plies]; !mustPass && reply.Move != played {
			return reply, fmt.Errorf("it can only start from the first position, and in playing the game again chose %v where it had played %v", reply.Move, played)
		}
	}
	g.known = len(moves) + 1
	return g.ask(ctx, p, moves)
}

func (g *eachGame) ask(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	reply, err := g.external.Move(ctx, p, moves)
	if fault, ok := errors.AsType[*referee.Fault](err); ok && fault.Termination == referee.Time && g.talk.Skipped() != "" {
		fault.Cause += g.hide(fmt.Sprintf("; its last line, %.80q, is not like %.80q", g.talk.Skipped(), g.script.Answer[0]))
	}
	return reply, err
}

func (g *eachGame) EndGame() {
	if g.process != nil && g.game.Record != nil && g.script.End != "" {
		final := g.game.Start
		for _, move := range g.game.Record.Moves() {
			final, _ = final.Follow(move)
		}
		g.process.Allow(context.Background(), lingerTime, false)
		_ = g.talk.End(g.game.Colour, final) // the game is over, whatever the bot does now
	}
	g.external.EndGame()
}
