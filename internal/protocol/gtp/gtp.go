// Package gtp speaks the part of the Go Text Protocol that Othello engines
// agree on: no ids, colours in lower case, and no pass unless the config asks
// for them, since some engines refuse one and most work it out for themselves.
package gtp

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Protocol declares what GTP can do.
var Protocol = protocol.Protocol{
	Name:                "gtp",
	Title:               "GTP",
	NewDialogue:         newDialogue,
	Takes:               protocol.Takes{MoveTime: true, Clock: true, ShortestTime: time.Second, TimeLeftUnit: time.Second},
	Passes:              []string{"omitted", protocol.PassesSent},
	StartTimeoutMessage: "no GTP reply within timeouts.start of %v; check that it speaks GTP and flushes its output",
	PassAdvice:          "Over GTP it is not told of a pass either: the same colour just moves again. For an engine that must be told, set passes: sent.",
}

// refusal is the Why of the Violation for a reply that starts with "?".
const refusal = "which is a refusal"

type dialogue struct {
	conn  protocol.Conn
	limit protocol.Limit
	// known counts the moves that the engine has seen, and position is the board after them.
	known      int
	position   board.Position
	sendPasses bool
	// inReply is true until the blank line that ends the last reply.
	inReply bool
	out     []byte
}

func newDialogue(conn protocol.Conn) protocol.Dialogue { return &dialogue{conn: conn, inReply: true} }

// Greet skips any banner. It accepts a refusal of boardsize, since an engine
// with only one board size may not know that command.
func (d *dialogue) Greet(init []string, limit protocol.Limit) error {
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
	if err := d.command(init...); err != nil || !limit.Timed() {
		return err
	}
	// GTP has no increment, so the engine sees it only in time_left.
	settings := fmt.Sprintf("time_settings %d 0 0", limit.Clock/time.Second)
	if limit.Clock == 0 {
		settings = fmt.Sprintf("time_settings 0 %d 1", limit.MoveTime/time.Second)
	}
	err := d.command(settings)
	if refused(err) {
		return protocol.ErrNoClock
	}
	d.limit = limit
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

func (d *dialogue) NewGame(g protocol.GameStart) error {
	d.known, d.position, d.sendPasses = 0, g.UsualStart(), g.Passes == protocol.PassesSent
	if err := d.command("clear_board"); err != nil {
		return err
	}
	return d.command(g.Init...)
}

func (d *dialogue) Ask(turn protocol.Turn) error {
	out := d.out[:0]
	for _, move := range turn.Moves[d.known:] {
		out = d.appendPass(out)
		d.position, _ = d.position.Follow(move)
		out = append(append(out, "play "...), d.position.Turn.Opponent().String()...)
		out = append(append(append(out, ' '), move.String()...), '\n')
	}
	out = d.appendPass(out)
	d.known, d.position = len(turn.Moves), turn.Position
	colour := turn.Position.Turn.String()
	if d.limit.Timed() {
		left, moves := turn.Left, " 0\n"
		if d.limit.Clock == 0 {
			left, moves = d.limit.MoveTime, " 1\n"
		}
		out = append(append(append(out, "time_left "...), colour...), ' ')
		out = append(strconv.AppendInt(out, int64(left/time.Second), 10), moves...)
	}
	d.out = append(append(append(out, "genmove "...), colour...), '\n')
	return d.conn.Send(d.out)
}

// appendPass tells an engine that wants passes if the side to move must pass.
func (d *dialogue) appendPass(out []byte) []byte {
	if !d.sendPasses || d.position.Moves() != 0 {
		return out
	}
	return append(append(append(out, "play "...), d.position.Turn.String()...), " pass\n"...)
}

func (d *dialogue) Answer() (protocol.Answer, error) {
	var command, answer []byte
	var err error
	for line := range bytes.Lines(d.out) {
		command = line[:len(line)-1]
		answer, err = d.reply(command)
		if err != nil && (!bytes.HasPrefix(command, []byte("time_left")) || !refused(err)) {
			return protocol.Answer{}, err
		}
	}
	if len(answer) == 0 {
		// The move may stand on the reply's second line.
		if answer, err = d.conn.ReadLine(); err != nil {
			return protocol.Answer{}, err
		}
	}
	move, next, why := protocol.ParseMove(d.position, answer)
	switch {
	case why == "":
		d.known, d.position = d.known+1, next
		return protocol.Answer{Move: move}, nil
	case bytes.EqualFold(answer, []byte("resign")):
		return protocol.Answer{}, protocol.ErrResigned
	}
	return protocol.Answer{}, &protocol.Violation{Command: string(command), Reply: string(answer), Why: why}
}

// reply returns the text on the first line of the next reply. It does not wait
// for the closing blank line, which careless engines leave out.
func (d *dialogue) reply(command []byte) ([]byte, error) {
	for {
		line, err := d.conn.ReadLine()
		switch {
		case err != nil:
			return nil, err
		case len(line) == 0:
			d.inReply = false
		case line[0] == '=':
			d.inReply = true
			return bytes.TrimSpace(line[1:]), nil
		case line[0] == '?':
			d.inReply = true
			return nil, &protocol.Violation{Command: string(command), Reply: string(line), Why: refusal}
		case line[0] == '#' || line[0] == '*': // a comment, or a warning such as Edax prints when short of time
		case !d.inReply:
			return nil, &protocol.Violation{Command: string(command), Reply: string(line), Why: "which is not a GTP reply"}
		}
	}
}

func (d *dialogue) Quit() bool { return d.conn.Send([]byte("quit\n")) == nil }
