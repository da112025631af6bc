// Package referee conducts a game between two players, and verifies the record of a game. It does no IO and reads
// no clock.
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
	Terminations // the number of terminations
)

func (t Termination) String() string {
	return [Terminations]string{"normal", "illegal-move", "time", "crash", "resign", "adjudicated"}[t]
}

// Forfeit reports whether the game was lost by an engine's fault. Resigning is not a fault.
func (t Termination) Forfeit() bool { return t.GivenUp() && t != Resign }

// GivenUp reports whether the game ended in a forfeit or a resignation, and not on the board.
func (t Termination) GivenUp() bool { return t != Normal && t != Adjudicated }

// Result is who won a game. The numbers are stored.
type Result uint8

// The results of a game. The zero Result states none, and leaves it to the margin.
const (
	WhiteWon Result = iota + 1
	Drawn
	BlackWon
)

// ResultOf returns the result of a game in which Black leads by margin.
func ResultOf(margin int) Result { return WhiteWon + Result(Halves(margin)) }

// forfeitMargin is the margin of a game that is given up. It is every disc, so that crashing is never better than
// playing on.
const forfeitMargin = 64

// Bounds on what is kept of a forfeit, in bytes.
const (
	MaxCause    = 512
	MaxEvidence = 2048 // for each of the dialogue and stderr
)

// Evidence is the last lines that passed between a worker and an engine, kept to explain a forfeit.
type Evidence struct {
	Dialogue string // "> " starts a line sent to the engine, and "< " a line from it
	Stderr   string
}

// Note is what is known of a move apart from its square.
type Note struct {
	Micros uint32 // the move's time in microseconds, up to 71 minutes
	Evaluation
}

// Evaluation is an engine's own evaluation of its move, and the depth that it searched.
type Evaluation struct {
	Eval      int16 // the mover's lead, in hundredths of a disc
	Evaluated bool
	Depth     uint8 // 0 if unknown
}

// Game is the record of a game that Outflank refereed, as workers send it and the log stores it. Its moves are in
// arrays, so that millions of games can be handled without allocating.
//
// It leaves the engines' names and the start position to the run that it belongs to. A game in a file must stand
// alone, and so has other types: record.Game and gamefile.Game.
type Game struct {
	Squares     [64]board.Square
	Notes       [64]Note // zero for the opening
	Comments    Comments
	Screening   *Screening // nil unless the game is a screen's
	Plies       int
	Margin      int // Black's lead, as board.Rules.Margin counts it: positive if Black won, under any rules
	Result      Result
	Termination Termination
	Think       [2]time.Duration // by colour
	Usage       [2]Usage         // by colour
	TimeScale   int              // in thousandths; 0 if limits were not scaled
	Cause       string           // why the game was given up
	Evidence    Evidence
	// Logs has, by colour, the last lines that an engine with KeepLog printed beside its moves, up to MaxEvidence bytes.
	Logs     [2]string
	Watchdog time.Duration // as in Fault
	Doubtful bool          // as in Fault; not stored
}

// Timeout returns the shortest watchdog that has stopped an engine, in the game or out of turn, and whether any
// engine ran out of time.
func (g *Game) Timeout() (watchdog time.Duration, late bool) {
	watchdog, late = g.Watchdog, g.Termination == Time
	for i := 0; g.Screening != nil && i < len(g.Screening.Faults); i++ {
		fault := &g.Screening.Faults[i]
		if late = late || fault.Termination == Time; fault.Watchdog > 0 && (watchdog == 0 || fault.Watchdog < watchdog) {
			watchdog = fault.Watchdog
		}
	}
	return watchdog, late
}

// Moves returns the moves from the start, with the opening and without passes.
func (g *Game) Moves() []board.Square { return g.Squares[:g.Plies] }

// SetLog keeps the end of what the engine of a colour has printed in the game.
func (g *Game) SetLog(colour board.Colour, text string) { g.Logs[colour] = evidenceTail(text) }

// ResultFollowsMargin reports whether the side that leads has won.
func (g *Game) ResultFollowsMargin() bool { return g.Result == 0 || g.Result == ResultOf(g.Margin) }

func (g *Game) finish(margin int) { g.Margin, g.Result = margin, ResultOf(margin) }

// Halves returns a side's score in half points (0, 1 or 2), given its final lead in discs.
func Halves(margin int) int { return 1 + max(-1, min(1, margin)) }

// Pair is two games from one opening, with the colours swapped. It is the unit that is played, stored and counted.
// The engine with the lower identity has Black in the first game.
type Pair struct {
	Key          spec.Key // of the pairing
	Rep          int64    // which of the pairing's pairs this is, from 0
	OpeningPlies int
	Games        [2]Game
}

// Verify replays both games, and checks their opening, moves, margins and results. It does not solve an adjudicated
// game again, which would take as long as it took the worker.
func (p *Pair) Verify(terms Terms, opening []board.Square) error {
	for i := range p.Games {
		g := &p.Games[i]
		if p.OpeningPlies != len(opening) || g.Plies < len(opening) || !slices.Equal(g.Squares[:len(opening)], opening) {
			return errors.New("it has another opening")
		}
		if err := g.verify(terms); err != nil {
			return err
		} else if err := g.verifyScreening(terms, len(opening)); err != nil {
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
	want := terms.Rules.Margin(p, board.Black)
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
	} else if !g.ResultFollowsMargin() {
		return fmt.Errorf("its result contradicts its margin of %d", g.Margin)
	}
	return nil
}

// CentreFilled reports whether the four centre squares all hold discs.
func CentreFilled(p board.Position) bool {
	const centre = 0x0000001818000000
	return (p.Mover|p.Other)&centre == centre
}

// ToMove returns p, or p after a pass if the side to move has no move.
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
