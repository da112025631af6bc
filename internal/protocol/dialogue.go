package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Conn carries lines to and from an engine.
type Conn interface {
	Send(data []byte) error
	// ReadLine returns a line without the space around it, valid until the next call.
	ReadLine() ([]byte, error)
}

// QuietConn is a Conn that can keep what it sends out of logs, where a whole program would be noise.
type QuietConn interface {
	SendUnlogged(data []byte) error
}

// Dialogue is Outflank's side of the talk with one engine. It cannot be used
// after an error other than a Retry. Ask and Answer run for every move, and should not allocate.
type Dialogue interface {
	// Greet does the handshake, and sends the config's init lines and the limit.
	// Greet and NewGame may return a Warning, after which play can go on.
	Greet(init []string, limit Limit) error
	NewGame(GameStart) error
	// Ask sends what the engine has not seen and asks for its move, in one
	// write. The engine must be to move, and have a legal move.
	Ask(Turn) error
	// Answer reads the move that Ask asked for, and checks that it is legal.
	Answer() (Answer, error)
	// Quit asks the engine to exit, and reports whether that request could be sent.
	Quit() bool
}

// BatchDialogue is the Dialogue of a Stateless protocol, which can have many turns out at once.
type BatchDialogue interface {
	Dialogue
	// AskMany is Ask for the turns of several games. All earlier turns must have been answered.
	AskMany([]Turn) error
	// AnswerAny is Answer for whichever of those turns is answered next. The index is -1 for an error that belongs
	// to no one turn. After any other error the dialogue can go on.
	AnswerAny() (index int, _ Answer, _ error)
}

// AnytimeDialogue is a Dialogue with a program that may stop its bot at the limit, and answer for it. If that program
// is then slow to answer, as on a busy machine, the bot is not to blame.
type AnytimeDialogue interface {
	// Slack is how long after the limit such an answer may come. It is 0 if the bot is never stopped.
	Slack() time.Duration
	// Stopped reports whether the last answer was the one that the bot had ready at its limit.
	Stopped() bool
}

// Limit is the part of an engine's limit that is sent to it: only what its
// protocol Takes. A zero field is not sent.
type Limit struct {
	Depth                      int
	Nodes                      int64
	MoveTime, Clock, Increment time.Duration
}

// Timed reports whether the limit has a move time or a clock.
func (l Limit) Timed() bool { return l.MoveTime > 0 || l.Clock > 0 }

// GameStart is what an engine is told when a game begins. The rest of the
// opening comes with its first Turn.
type GameStart struct {
	Colour board.Colour
	// Position always has the four centre discs.
	Position board.Position
	// Plies counts the moves of Turn.Moves that Position already includes.
	Plies int
	// Seed is that of the game's turns, and Games is how many games the process may have going at once.
	Seed  uint64
	Games int
	// Init has the config's init lines that are sent again for each game.
	Init []string
	// View has already been applied to all that the engine is told.
	View View
	// Passes is one of the protocol's Passes, or "" for its default.
	Passes string
}

// UsualStart returns the position that the engine sets up when it is told of no other.
func (g GameStart) UsualStart() board.Position { return g.View.Position(board.Othello.Start()) }

// Turn is a request for a move.
type Turn struct {
	Position board.Position
	Moves    []board.Square // the whole game so far
	// Left is the time on the engine's clock, and Took the time of its previous move.
	Left, Took time.Duration
	// MoveTime is what this move may take: the move time, or a fair share of the clock. It is 0 without either.
	MoveTime time.Duration
	// Start, Seed, Limit and Rules stay the same throughout a game. They are for protocols that keep no state.
	Start board.Position // the board before Moves
	Seed  uint64
	Limit Limit
	Rules board.Rules
}

// Answer is an engine's move, with what the engine reported about it.
type Answer struct {
	Move    board.Square
	Eval    int16 // the mover's lead, in hundredths of a disc
	HasEval bool
	Depth   uint8 // 0 if not reported
	Note    string
}

var (
	// ErrResigned means that the engine gave the game up.
	ErrResigned = errors.New("resigned")
	// ErrNoClock means that the engine refused the command that tells it its time.
	ErrNoClock error = Warning("refuses to be told its time, but loses if it overruns it")
)

// Retry means that an engine cannot move now, through no fault of its own, and should be asked again.
type Retry struct {
	Why string
	// After is the least time to wait, if the engine named one.
	After time.Duration
}

func (r *Retry) Error() string { return r.Why }

// Failure is an engine's own account of why it is exiting, such as an exception.
type Failure struct {
	Cause string
	// LacksFile is true if the engine could not find a file or a module.
	LacksFile bool
}

func (f *Failure) Error() string { return f.Cause }

// Warning is a problem that does not stop play. It is worded to follow the engine's name.
type Warning string

func (w Warning) Error() string { return string(w) }

// Violation is a reply that the protocol or the position does not allow.
type Violation struct{ Command, Reply, Why string }

func (v *Violation) Error() string {
	if v.Command == "" {
		return fmt.Sprintf("answered %.120q, %s", v.Reply, v.Why)
	}
	return fmt.Sprintf("answered %q with %.120q, %s", v.Command, v.Reply, v.Why)
}

// ParseMove reads an engine's move in position p. If the move is not legal,
// why is the reason, for a Violation.
func ParseMove(p board.Position, word []byte) (move board.Square, next board.Position, why string) {
	move, ok := board.ParseSquare(string(word))
	if ok {
		if next, ok = p.Play(move); ok {
			return move, next, ""
		}
		return 0, p, "which is illegal"
	}
	if slices.Contains([]string{"pass", "pa", "ps", "--", "0000", "(none)"}, strings.ToLower(string(word))) {
		return 0, p, "although it has a move"
	}
	return 0, p, "which is not a move"
}

// CutWord returns the first word of text and what follows it, without the space around either.
func CutWord(text []byte) (word, rest []byte) {
	text = bytes.TrimSpace(text)
	if at := bytes.IndexAny(text, " \t"); at >= 0 {
		return text[:at], bytes.TrimSpace(text[at:])
	}
	return text, nil
}

// AppendLines appends each line to out, with a newline after it.
func AppendLines(out []byte, lines ...string) []byte {
	for _, line := range lines {
		out = append(append(out, line...), '\n')
	}
	return out
}
