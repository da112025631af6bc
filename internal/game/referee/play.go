package referee

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

// Terms is how a game starts and ends.
type Terms struct {
	// Start is the board before the opening.
	Start board.Position
	// Adjudicate is the number of empty squares at which it is solved, or 0.
	Adjudicate int
}

// Reply is a player's move.
type Reply struct {
	Move board.Square
	Verdict
	// Took is set, even beside an error, by a player that times itself.
	Took time.Duration
}

// Player is one side of a game.
type Player interface {
	// Move is only asked when the player has a move in p. The game so far is
	// in moves. A *Fault loses the game; any other error abandons it.
	Move(ctx context.Context, p board.Position, moves []board.Square) (Reply, error)
}

// Fault is a player's way of losing other than on the board.
type Fault struct {
	Termination Termination
	Cause       string
	Evidence    Evidence
	Watchdog    time.Duration // the one that expired, if any
	// Doubtful marks a fault that may not be the player's own.
	Doubtful bool
}

func (f *Fault) Error() string { return f.Cause }

// Stopwatch times the players.
type Stopwatch interface {
	// Start is called before the first move.
	Start()
	// Lap is called after each move, and gives the time that it took: the
	// player's own figure, unless that is 0.
	Lap(own time.Duration) time.Duration
}

// Play conducts a game from a legal opening, and records it in g.
func Play(ctx context.Context, g *Game, terms Terms, opening []board.Square, players [2]Player, watch Stopwatch) error {
	*g = Game{}
	g.Plies = copy(g.Squares[:], opening)
	p := terms.Start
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
		if terms.Adjudicate > 0 && p.Empties() <= terms.Adjudicate {
			return g.adjudicate(ctx, p)
		}
		reply, err := players[p.Turn].Move(ctx, p, g.Moves())
		took := watch.Lap(reply.Took)
		if g.Think[p.Turn] += took; err != nil {
			return g.lose(p.Turn, err)
		}
		next, legal := p.Play(reply.Move)
		if !legal {
			return g.lose(p.Turn, &Fault{Termination: IllegalMove, Cause: fmt.Sprintf("played %v, which is illegal", reply.Move)})
		}
		g.Squares[g.Plies] = reply.Move
		g.Notes[g.Plies] = Note{uint32(min(took.Microseconds(), math.MaxUint32)), reply.Verdict}
		g.Plies++
		p = next
	}
}

func (g *Game) adjudicate(ctx context.Context, p board.Position) (err error) {
	g.Termination = Adjudicated
	if g.Margin, err = engine.Solve(ctx, p); p.Turn == board.White {
		g.Margin = -g.Margin
	}
	return err
}

func (g *Game) lose(loser board.Colour, err error) error {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return err
	}
	g.Margin, g.Termination, g.Watchdog, g.Doubtful = marginOfLoss(loser), fault.Termination, fault.Watchdog, fault.Doubtful
	g.Cause = strings.ToValidUTF8(fault.Cause[:min(len(fault.Cause), MaxCause)], "")
	g.Evidence = Evidence{evidenceTail(fault.Evidence.Dialogue), evidenceTail(fault.Evidence.Stderr)}
	return nil
}

func evidenceTail(text string) string {
	return strings.ToValidUTF8(text[max(0, len(text)-MaxEvidence):], "?")
}
