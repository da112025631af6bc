// Package gtp speaks the part of the Go Text Protocol that Othello engines
// agree on: no ids, colours in lower case, and never a pass, which some
// engines refuse and all can work out for themselves.
package gtp

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/protocol"
)

const refusal = "which is a refusal"

type dialogue struct {
	conn protocol.Conn
	told spec.Limit
	// known and position are as much of the game as the engine has.
	known    int
	position board.Position
	// open is true until the blank line that ends the last reply.
	open bool
	out  []byte
}

// New makes a dialogue that has not begun.
func New(conn protocol.Conn) protocol.Dialogue { return &dialogue{conn: conn, open: true} }

// Greet steps over a banner, and forgives an engine that knows only one board
// size for not knowing the command.
func (d *dialogue) Greet(init []string, told spec.Limit) error {
	if err := d.conn.Send([]byte("boardsize 8\n")); err != nil {
		return err
	}
	for {
		if line, err := d.conn.ReadLine(); err != nil {
			return err
		} else if isReply(bytes.TrimPrefix(line, []byte("\ufeff"))) && !bytes.HasPrefix(line, []byte("==")) {
			break
		}
	}
	if err := d.command(init...); err != nil || !told.Timed() {
		return err
	}
	// GTP has no increment. It shows in the time that is left.
	settings := fmt.Sprintf("time_settings %d 0 0", told.Clock/time.Second)
	if told.Clock == 0 {
		settings = fmt.Sprintf("time_settings 0 %d 1", told.MoveTime/time.Second)
	}
	err := d.command(settings)
	if refused(err) {
		return protocol.ErrNoClock
	}
	d.told = told
	return err
}

func isReply(line []byte) bool { return len(line) > 0 && (line[0] == '=' || line[0] == '?') }

func refused(err error) bool {
	violation, ok := errors.AsType[*protocol.Violation](err)
	return ok && violation.Why == refusal
}

func (d *dialogue) command(lines ...string) error {
	for _, line := range lines {
		d.out = protocol.AppendLines(d.out[:0], line)
		if err := d.conn.Send(d.out); err != nil {
			return err
		}
		if _, err := d.reply(d.out[:len(line)]); err != nil {
			return err
		}
	}
	return nil
}

func (d *dialogue) NewGame(g protocol.Game) error {
	d.known, d.position = 0, board.Othello.Start()
	if err := d.command("clear_board"); err != nil {
		return err
	}
	return d.command(g.Init...)
}

func (d *dialogue) Ask(turn protocol.Turn) error {
	out := d.out[:0]
	for _, move := range turn.Moves[d.known:] {
		d.position, _ = d.position.Follow(move)
		out = append(append(out, "play "...), d.position.Turn.Opponent().String()...)
		out = append(append(append(out, ' '), move.String()...), '\n')
	}
	d.known, d.position = len(turn.Moves), turn.Position
	colour := turn.Position.Turn.String()
	if d.told.Timed() {
		left, moves := turn.Left, " 0\n"
		if d.told.Clock == 0 {
			left, moves = d.told.MoveTime, " 1\n"
		}
		out = append(append(append(out, "time_left "...), colour...), ' ')
		out = append(strconv.AppendInt(out, int64(left/time.Second), 10), moves...)
	}
	d.out = append(append(append(out, "genmove "...), colour...), '\n')
	return d.conn.Send(d.out)
}

func (d *dialogue) Answer() (move board.Square, none referee.Verdict, err error) {
	var command, answer []byte
	for line := range bytes.Lines(d.out) {
		command = line[:len(line)-1]
		if answer, err = d.reply(command); err != nil && (!bytes.HasPrefix(command, []byte("time_left")) || !refused(err)) {
			return 0, none, err
		}
	}
	if len(answer) == 0 {
		// The move may stand on the reply's second line.
		if answer, err = d.conn.ReadLine(); err != nil {
			return 0, none, err
		}
	}
	move, next, why := protocol.Judge(d.position, answer)
	switch {
	case why == "":
		d.known, d.position = d.known+1, next
		return move, none, nil
	case bytes.EqualFold(answer, []byte("resign")):
		return 0, none, protocol.ErrResigned
	}
	return 0, none, &protocol.Violation{Command: string(command), Reply: string(answer), Why: why}
}

// reply gives the text on the first line of the next reply. It does not wait
// for the closing blank line, which careless engines leave out.
func (d *dialogue) reply(command []byte) ([]byte, error) {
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
			d.open = true
			return nil, &protocol.Violation{Command: string(command), Reply: string(line), Why: refusal}
		case line[0] == '#' || line[0] == '*': // Edax warns so when its time is short
		case !d.open:
			return nil, &protocol.Violation{Command: string(command), Reply: string(line), Why: "which is not a GTP reply"}
		}
	}
}

func (d *dialogue) Quit() bool { return d.conn.Send([]byte("quit\n")) == nil }
