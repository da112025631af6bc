// Package referee conducts one game and checks the record of one. It does no
// IO and reads no clock.
package referee

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Termination is how a game ended. The numbers are stored.
type Termination uint8

// The ways a game can end.
const (
	Normal Termination = iota
	IllegalMove
	Time
	Crash
	Resign
	Adjudicated
	Terminations // how many there are
)

func (t Termination) String() string {
	return [Terminations]string{"normal", "illegal-move", "time", "crash", "resign", "adjudicated"}[t]
}

// Forfeit is true of a loss by an engine's fault.
func (t Termination) Forfeit() bool { return t.GivenUp() && t != Resign }

// GivenUp is true of a game that the board did not decide.
func (t Termination) GivenUp() bool { return t != Normal && t != Adjudicated }

// A game that is given up counts as lost by every disc, so that breaking is
// never better than playing on.
const forfeitMargin = 64

// Bounds on what is kept of a forfeit, in bytes.
const (
	MaxCause    = 512
	MaxEvidence = 2048 // of the dialogue, and again of stderr
)

// Evidence is the last lines that passed between a runner and an engine.
type Evidence struct {
	Dialogue string // "> " starts a line that was sent, and "< " one received
	Stderr   string
}

// Note is what is known of a move apart from its square.
type Note struct {
	Micros uint32 // its time, up to 71 minutes
	Verdict
}

// Verdict is what an engine said of its move.
type Verdict struct {
	Eval      int16 // the mover's lead, in hundredths of a disc
	Evaluated bool
	Depth     uint8 // 0 if unknown
}

// Game is the record of a game. It holds no pointer to its moves, so that
// millions can be handled without allocating.
type Game struct {
	Squares     [64]board.Square
	Notes       [64]Note // zero for the opening
	Plies       int
	Margin      int // Black's lead
	Termination Termination
	Think       [2]time.Duration // by colour
	TimeScale   int              // in thousandths; 0 if limits were not scaled
	Cause       string           // why it was given up
	Evidence    Evidence
	Watchdog    time.Duration // after a loss on Time, unless to a limit
	Doubtful    bool          // as in Fault; not stored
}

// Moves runs from the start, opening included and passes left out.
func (g *Game) Moves() []board.Square { return g.Squares[:g.Plies] }

// Halves is the score, in half points, of a game that ended with that lead.
func Halves(margin int) int { return 1 + max(-1, min(1, margin)) }

// Pair is one opening played with both colours. The engine with the lower
// identity has Black in the first game.
type Pair struct {
	Key          spec.Key
	Rep          int64
	OpeningPlies int
	Games        [2]Game
}

// Verify replays a pair that should have started with the given opening.
// It does not solve an adjudicated game again, which would cost what the
// workers paid.
func (p *Pair) Verify(terms Terms, opening []board.Square) error {
	for i := range p.Games {
		g := &p.Games[i]
		if p.OpeningPlies != len(opening) || g.Plies < len(opening) || !slices.Equal(g.Squares[:len(opening)], opening) {
			return errors.New("it has another opening")
		}
		if err := g.verify(terms); err != nil {
			return err
		}
	}
	return nil
}

func (g *Game) verify(terms Terms) error {
	p := terms.Start
	var ok bool
	for i, move := range g.Moves() {
		if p, ok = p.Follow(move); !ok {
			return fmt.Errorf("move %d, %v, is illegal", i+1, move)
		}
	}
	want := p.Margin(board.Black)
	if g.Termination.GivenUp() {
		want = marginOfLoss(ToMove(p).Turn)
	} else if g.Termination == Adjudicated {
		if p.Empties() > terms.Adjudicate {
			return fmt.Errorf("it was adjudicated with %d squares empty", p.Empties())
		}
		want = max(-64, min(64, g.Margin&^1))
	}
	if p.Over() != (g.Termination == Normal) || g.Margin != want {
		return fmt.Errorf("the moves do not end in a %v margin of %d", g.Termination, g.Margin)
	}
	return nil
}

// ToMove is p after a pass, if one is forced.
func ToMove(p board.Position) board.Position {
	if p.Moves() == 0 {
		return p.Pass()
	}
	return p
}

func marginOfLoss(loser board.Colour) int {
	if loser == board.Black {
		return -forfeitMargin
	}
	return forfeitMargin
}
