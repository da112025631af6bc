package referee

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Player is one side of a game.
type Player interface {
	// Move is only asked when the player has a move in p. The game so far is
	// in moves. A *Fault loses the game; any other error abandons it.
	Move(ctx context.Context, p board.Position, moves []board.Square) (board.Square, error)
}

// Fault is a player's way of losing other than on the board.
type Fault struct {
	Termination Termination
	Cause       string
	Watchdog    time.Duration // the one that expired, if any
	// Doubtful marks a fault that may not be the player's own.
	Doubtful bool
}

func (f *Fault) Error() string { return f.Cause }

// Stopwatch times the players.
type Stopwatch interface {
	// Start is called before the first move.
	Start()
	// Lap is called after each move, and gives the time that it took.
	Lap() time.Duration
}

// Play conducts a game from a legal opening, and records it in g.
func Play(ctx context.Context, g *Game, rules board.Rules, opening []board.Square, players [2]Player, watch Stopwatch) error {
	*g = Game{}
	g.Plies = copy(g.Squares[:], opening)
	p := rules.Start()
	for _, move := range opening {
		p, _ = p.Follow(move)
	}
	watch.Start()
	for {
		if p.Moves() == 0 {
			if p = p.Pass(); p.Moves() == 0 {
				g.Margin = p.Margin(board.Black)
				return nil
			}
		}
		move, err := players[p.Turn].Move(ctx, p, g.Moves())
		g.Think[p.Turn] += watch.Lap()
		if err != nil {
			return g.lose(p.Turn, err)
		}
		next, legal := p.Play(move)
		if !legal {
			return g.lose(p.Turn, &Fault{Termination: IllegalMove, Cause: fmt.Sprintf("played %v, which is illegal", move)})
		}
		g.Squares[g.Plies] = move
		g.Plies++
		p = next
	}
}

func (g *Game) lose(loser board.Colour, err error) error {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return err
	}
	g.Margin, g.Termination, g.Watchdog, g.Doubtful = marginOfLoss(loser), fault.Termination, fault.Watchdog, fault.Doubtful
	g.Cause = strings.ToValidUTF8(fault.Cause[:min(len(fault.Cause), MaxCause)], "")
	return nil
}
