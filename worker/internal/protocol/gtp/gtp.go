// Package gtp speaks the part of the Go Text Protocol that Othello engines
// agree on: no ids, colours in lower case, and never a pass, which some
// engines refuse and all can work out for themselves.
package gtp

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Conn carries lines to and from an engine.
type Conn interface {
	Send(data []byte) error
	// ReadLine gives a line without the space around it.
	ReadLine() ([]byte, error)
}

// ErrResigned is an engine's own way to end a game.
var ErrResigned = errors.New("resigned")

// Violation is a reply that the protocol or the position does not allow.
type Violation struct{ Command, Reply, Why string }

func (v *Violation) Error() string {
	return fmt.Sprintf("answered %q with %.120q, %s", v.Command, v.Reply, v.Why)
}

// Dialogue is our side of the talk with one engine. After an error it is of no more use.
type Dialogue struct {
	conn Conn
	// known and position are as much of the game as the engine has.
	known    int
	position board.Position
	// open is true until the blank line that ends the last reply.
	open bool
	out  []byte
}

// Greet opens the dialogue. It steps over a banner, and forgives an engine
// that knows only one board size for not knowing the command.
func Greet(conn Conn) (*Dialogue, error) {
	d := &Dialogue{conn: conn, open: true}
	if err := conn.Send([]byte("boardsize 8\n")); err != nil {
		return nil, err
	}
	for {
		if line, err := conn.ReadLine(); err != nil {
			return nil, err
		} else if isReply(bytes.TrimPrefix(line, []byte("\ufeff"))) && !bytes.HasPrefix(line, []byte("==")) {
			return d, nil
		}
	}
}

func isReply(line []byte) bool { return len(line) > 0 && (line[0] == '=' || line[0] == '?') }

// NewGame sets up the start of Othello.
func (d *Dialogue) NewGame() error {
	d.known, d.position = 0, board.Othello.Start()
	if err := d.conn.Send([]byte("clear_board\n")); err != nil {
		return err
	}
	_, err := d.reply([]byte("clear_board"))
	return err
}

// Move sends the moves that the engine has not seen and asks for its own, in
// one write. The engine must be to move in p, and have a move.
func (d *Dialogue) Move(p board.Position, moves []board.Square) (board.Square, error) {
	d.out = d.out[:0]
	for _, move := range moves[d.known:] {
		d.position, _ = d.position.Follow(move)
		d.out = append(append(d.out, "play "...), d.position.Turn.Opponent().String()...)
		d.out = append(append(append(d.out, ' '), move.String()...), '\n')
	}
	d.out = append(append(append(d.out, "genmove "...), p.Turn.String()...), '\n')
	if err := d.conn.Send(d.out); err != nil {
		return 0, err
	}
	var command, answer []byte
	var err error
	for line := range bytes.Lines(d.out) {
		command = line[:len(line)-1]
		if answer, err = d.reply(command); err != nil {
			return 0, err
		}
	}
	if len(answer) == 0 {
		// The move may stand on the reply's second line.
		if answer, err = d.conn.ReadLine(); err != nil {
			return 0, err
		}
	}
	move, ok := board.ParseSquare(string(answer))
	why := "which is not a move"
	switch {
	case ok:
		if d.position, ok = p.Play(move); ok {
			d.known = len(moves) + 1
			return move, nil
		}
		why = "which is illegal"
	case bytes.EqualFold(answer, []byte("resign")):
		return 0, ErrResigned
	case bytes.EqualFold(answer, []byte("pass")):
		why = "although it has a move"
	}
	return 0, &Violation{string(command), string(answer), why}
}

// reply gives the text on the first line of the next reply. It does not wait
// for the closing blank line, which careless engines leave out.
func (d *Dialogue) reply(command []byte) ([]byte, error) {
	for {
		line, err := d.conn.ReadLine()
		switch {
		case err != nil:
			return nil, err
		case len(line) == 0:
			d.open = false
		case line[0] == '=':
			d.open = true
			return bytes.TrimSpace(line[1:]), nil
		case line[0] == '?':
			return nil, &Violation{string(command), string(line), "which is a refusal"}
		case !d.open:
			return nil, &Violation{string(command), string(line), "which is not a GTP reply"}
		}
	}
}

// Quit asks the engine to exit, which it may have done already.
func (d *Dialogue) Quit() { _ = d.conn.Send([]byte("quit\n")) }
