// Package referee conducts one game and checks the record of one. It does no
// IO and reads no clock.
package referee

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/spec"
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
	Terminations // how many there are
)

func (t Termination) String() string {
	return [Terminations]string{"normal", "illegal-move", "time", "crash", "resign"}[t]
}

// Forfeit is true of a loss by an engine's fault.
func (t Termination) Forfeit() bool { return t != Normal && t != Resign }

// A game that is given up counts as lost by every disc, so that breaking is
// never better than playing on.
const forfeitMargin = 64

// MaxCause bounds the explanation of a forfeit, in bytes.
const MaxCause = 512

// Game is the record of a game. It holds no pointer to its moves, so that
// millions can be handled without allocating.
type Game struct {
	Squares     [64]board.Square
	Plies       int
	Margin      int // Black's lead
	Termination Termination
	Think       [2]time.Duration // by colour
	Cause       string           // why it did not end normally
	Watchdog    time.Duration    // the one that expired, after a loss on Time
	Doubtful    bool             // as in Fault; not stored
}

// Moves runs from the start, opening included and passes left out.
func (g *Game) Moves() []board.Square { return g.Squares[:g.Plies] }

// Halves is Black's score in half points.
func (g *Game) Halves() int { return 1 + max(-1, min(1, g.Margin)) }

// Pair is one opening played with both colours. The engine with the lower
// identity has Black in the first game.
type Pair struct {
	Key          spec.Key
	Rep          int64
	OpeningPlies int
	Games        [2]Game
}

// Verify replays a pair that should have started with the given opening.
func (p *Pair) Verify(rules board.Rules, opening []board.Square) error {
	for i := range p.Games {
		g := &p.Games[i]
		if p.OpeningPlies != len(opening) || g.Plies < len(opening) || !slices.Equal(g.Squares[:len(opening)], opening) {
			return errors.New("it has another opening")
		}
		if err := g.verify(rules); err != nil {
			return err
		}
	}
	return nil
}

func (g *Game) verify(rules board.Rules) error {
	p := rules.Start()
	var ok bool
	for i, move := range g.Moves() {
		if p, ok = p.Follow(move); !ok {
			return fmt.Errorf("move %d, %v, is illegal", i+1, move)
		}
	}
	want := p.Margin(board.Black)
	if g.Termination != Normal {
		want = marginOfLoss(toMove(p).Turn)
	}
	if p.Over() != (g.Termination == Normal) || g.Margin != want {
		return fmt.Errorf("the moves do not end in a %v margin of %d", g.Termination, g.Margin)
	}
	return nil
}

func toMove(p board.Position) board.Position {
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
