// Package protocol is what the ways of talking to an engine have in common.
package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Conn carries lines to and from an engine.
type Conn interface {
	Send(data []byte) error
	// ReadLine gives a line without the space around it, valid until the next call.
	ReadLine() ([]byte, error)
}

// Dialogue is our side of the talk with one engine. After an error it is of no more use.
type Dialogue interface {
	// Greet sends the engine's own init lines, and the limit that it is to be
	// told. It returns ErrNoClock, and goes on without, if that is refused.
	Greet(init []string, told spec.Limit) error
	NewGame(Game) error
	// Ask sends what the engine has not seen and asks for its move, in one
	// write. The engine must be to move, and have a move.
	Ask(Turn) error
	// Answer reads that move, and makes sure that it is legal.
	Answer() (board.Square, referee.Verdict, error)
	// Quit reports whether the protocol has a way to ask the engine to exit.
	Quit() bool
}

// Game is how a game begins.
type Game struct {
	Colour board.Colour
	// Start has the four centre discs, and is so many Plies into the game.
	Start board.Position
	Plies int
	// Init has the lines that are sent for each game.
	Init []string
}

// Turn is a request for a move.
type Turn struct {
	Position board.Position
	Moves    []board.Square // the whole game so far
	// Left is on the engine's clock, and its previous move Took so long.
	Left, Took time.Duration
}

var (
	// ErrResigned is an engine's own way to end a game.
	ErrResigned = errors.New("resigned")
	// ErrNoClock is not fatal.
	ErrNoClock = errors.New("refuses to be told its time, but loses if it overruns it")
)

// Violation is a reply that the protocol or the position does not allow.
type Violation struct{ Command, Reply, Why string }

func (v *Violation) Error() string {
	if v.Command == "" {
		return fmt.Sprintf("answered %.120q, %s", v.Reply, v.Why)
	}
	return fmt.Sprintf("answered %q with %.120q, %s", v.Command, v.Reply, v.Why)
}

// Judge reads an engine's move in p. why is empty if it is a legal one.
func Judge(p board.Position, word []byte) (move board.Square, next board.Position, why string) {
	move, ok := board.ParseSquare(string(word))
	if ok {
		if next, ok = p.Play(move); ok {
			return move, next, ""
		}
		return 0, p, "which is illegal"
	}
	if slices.Contains([]string{"pass", "pa", "ps", "--"}, strings.ToLower(string(word))) {
		return 0, p, "although it has a move"
	}
	return 0, p, "which is not a move"
}

// AppendLines adds each line with its end.
func AppendLines(out []byte, lines ...string) []byte {
	for _, line := range lines {
		out = append(append(out, line...), '\n')
	}
	return out
}
