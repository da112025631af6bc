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
	// Rules decide who wins.
	Rules board.Rules
	// Start is the board before the opening.
	Start board.Position
	// Adjudicate is the number of empty squares at which the game is ended by solving it. 0 means never.
	// The solver knows nothing of anti-othello.
	Adjudicate int
	// Screened means that a game's record must have a Screening.
	Screened bool
}

// Reply is a player's move.
type Reply struct {
	Move board.Square
	Evaluation
	// Note is the player's remark on its move, of at most MaxNote bytes.
	Note string
	// Usage is set by a language model, even if Move returns an error.
	Usage *Usage
	// Took is the move's time, if the player times itself. It is set even if Move returns an error.
	Took time.Duration
}

// Player is one side of a game.
type Player interface {
	// Move is called only when the player has a move in p. The game so far is in moves. Returning a *Fault loses
	// the game, and any other error abandons it.
	Move(ctx context.Context, p board.Position, moves []board.Square) (Reply, error)
}

// Fault is an error by which a player loses the game: a forfeit or a resignation.
type Fault struct {
	Termination Termination
	Cause       string
	Evidence    Evidence
	Watchdog    time.Duration // timeouts.move, if the player lost by overrunning that and not its own limit
	// Doubtful marks a fault that may not be the player's own, as when something else killed its process.
	Doubtful bool
}

func (f *Fault) Error() string { return f.Cause }

// ShortCause returns as much of the cause as is stored.
func (f *Fault) ShortCause() string {
	return strings.ToValidUTF8(f.Cause[:min(len(f.Cause), MaxCause)], "")
}

// Stopwatch times the players.
type Stopwatch interface {
	// Start is called before the first move.
	Start()
	// Lap is called after each move, and returns the move's time. If own is not 0, it is the player's own
	// measurement, and is returned.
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
			p = p.Pass()
			if p.Moves() == 0 {
				g.finish(terms.Rules.Margin(p, board.Black))
				return nil
			}
		}
		if terms.Adjudicate > 0 && p.Empties() <= terms.Adjudicate {
			return g.adjudicate(ctx, p)
		}
		reply, err := players[p.Turn].Move(ctx, p, g.Moves())
		took := watch.Lap(reply.Took)
		g.Think[p.Turn] += took
		if reply.Usage != nil {
			g.Usage[p.Turn].Add(*reply.Usage)
		}
		if err != nil {
			return g.lose(p.Turn, err)
		}
		next, legal := p.Play(reply.Move)
		if !legal {
			return g.lose(p.Turn, &Fault{Termination: IllegalMove, Cause: fmt.Sprintf("played %v, which is illegal", reply.Move)})
		}
		g.Squares[g.Plies] = reply.Move
		g.Notes[g.Plies] = Note{uint32(min(took.Microseconds(), math.MaxUint32)), reply.Evaluation}
		if reply.Note != "" {
			g.Comments = g.Comments.With(g.Plies, reply.Note)
		}
		g.Plies++
		p = next
	}
}

func (g *Game) adjudicate(ctx context.Context, p board.Position) error {
	margin, err := engine.Solve(ctx, p)
	if p.Turn == board.White {
		margin = -margin
	}
	g.Termination = Adjudicated
	g.finish(margin)
	return err
}

// lose records err as the loser's fault if it is a *Fault, and otherwise returns it.
func (g *Game) lose(loser board.Colour, err error) error {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return err
	}
	g.finish(marginOfLoss(loser))
	g.Termination, g.Watchdog, g.Doubtful = fault.Termination, fault.Watchdog, fault.Doubtful
	g.Cause = fault.ShortCause()
	g.Evidence = Evidence{evidenceTail(fault.Evidence.Dialogue), evidenceTail(fault.Evidence.Stderr)}
	return nil
}

func evidenceTail(text string) string {
	return strings.ToValidUTF8(text[max(0, len(text)-MaxEvidence):], "?")
}
