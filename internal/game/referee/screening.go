package referee

import (
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/screen"
)

// maxValue bounds the judge's value of a move. An estimate may overshoot the 64 discs of the board.
const maxValue screen.Centidiscs = 12800

// Screening is what a screen has found in a game, by asking each engine about its opponent's turns.
type Screening struct {
	// Start is the board before the opening, so that the game can be scored without its run's book.
	Start board.Position
	// Differences are in the order of play.
	Differences []Difference
	// Faults is by the colour whose turns were asked about. Its later turns were not.
	Faults [2]AskFault
	// Repeats is by colour, and zero in most games.
	Repeats [2]Repeats
	// Asking and Judging are the time that the screen has added to the game.
	Asking, Judging time.Duration
}

// Difference is a turn at which the engine that was not to move chose another move.
type Difference struct {
	// Ply is the index of the move that was played, and Move is the other engine's choice.
	Ply  int
	Move board.Square
	// Values has the mover's lead after the move that was played, and then after Move.
	Values [2]screen.Centidiscs
	Exact  bool
}

// AskFault is how an engine failed, or resigned, when it was asked out of turn. It is zero if the engine did neither.
type AskFault struct {
	Ply         int
	Termination Termination
	Cause       string
	Watchdog    time.Duration // as in Fault
}

// Repeats counts the turns about which their own mover was asked again, and those at which it then chose another move.
type Repeats struct{ Asked, Changed int64 }

// Turns yields the index and position of each of the game's moves from the given one on. After a forfeit, the last is
// the turn that had no move.
func (g *Game) Turns(start board.Position, from int) iter.Seq2[int, board.Position] {
	return func(yield func(int, board.Position) bool) {
		p := start
		for ply, move := range g.Moves() {
			if ply >= from && !yield(ply, ToMove(p)) {
				return
			}
			p, _ = p.Follow(move)
		}
		if g.Termination.Forfeit() {
			yield(g.Plies, ToMove(p))
		}
	}
}

// Answered reports whether both engines chose a move at a turn of a screened game.
func (g *Game) Answered(ply int, mover board.Colour) bool {
	fault := &g.Screening.Faults[mover]
	return ply < g.Plies && (fault.Termination == Normal || ply < fault.Ply)
}

// Disagreements yields each difference of game i with what it means for side 0 of the pair, whose move comes first.
func (p *Pair) Disagreements(i int) iter.Seq2[*Difference, screen.Disagreement] {
	return func(yield func(*Difference, screen.Disagreement) bool) {
		g := &p.Games[i]
		rest := g.Screening.Differences
		for ply, position := range g.Turns(g.Screening.Start, p.OpeningPlies) {
			if len(rest) == 0 || rest[0].Ply != ply {
				continue
			}
			found, mover := &rest[0], i^int(position.Turn)
			d := screen.Disagreement{Position: position, Exact: found.Exact}
			d.Moves[mover], d.Moves[1-mover] = g.Squares[ply], found.Move
			d.Values[mover], d.Values[1-mover] = found.Values[0], found.Values[1]
			if rest = rest[1:]; !yield(found, d) {
				return
			}
		}
	}
}

// verifyScreening checks all that needs neither an engine nor the judge. The game's moves must have been verified.
func (g *Game) verifyScreening(terms Terms, openingPlies int) error {
	s := g.Screening
	switch {
	case s == nil && !terms.Screened:
		return nil
	case s == nil || !terms.Screened:
		return errors.New("a game was screened in a run that is no screen, or the other way round")
	case s.Start != terms.Start:
		return errors.New("it was screened from another start")
	}
	rest, faults := s.Differences, s.Faults
	for ply, p := range g.Turns(terms.Start, openingPlies) {
		if fault := &faults[p.Turn]; fault.Termination.GivenUp() && fault.Ply == ply {
			*fault = AskFault{}
		}
		if len(rest) == 0 || rest[0].Ply != ply {
			continue
		}
		d := rest[0]
		if _, legal := p.Play(d.Move); !legal || !g.Answered(ply, p.Turn) || d.Move == g.Squares[ply] || !screen.Asks(p) {
			return fmt.Errorf("the engines cannot have differed by %v at move %d", d.Move, ply+1)
		} else if max(d.Values[0], d.Values[1]) > maxValue || min(d.Values[0], d.Values[1]) < -maxValue {
			return fmt.Errorf("the values of move %d are out of range", ply+1)
		}
		rest = rest[1:]
	}
	if len(rest) > 0 || faults != [2]AskFault{} {
		return errors.New("its screening names a turn that the game does not have")
	}
	return nil
}
