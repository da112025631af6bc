// Package nboard speaks the NBoard protocol. Nothing is acknowledged but a
// ping, passes are spelt out, and an engine must be told its own moves too.
package nboard

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/protocol"
)

type dialogue struct {
	conn  protocol.Conn
	told  spec.Limit
	pings int
	// known and position are as much of the game as the engine has.
	known    int
	position board.Position
	// answered is true if the first move that it lacks is its own.
	answered bool
	out      []byte
}

// New makes a dialogue that has not begun.
func New(conn protocol.Conn) protocol.Dialogue { return &dialogue{conn: conn} }

func (d *dialogue) Greet(init []string, told spec.Limit) error {
	d.told, d.out = told, protocol.AppendLines(d.out[:0], "nboard 2")
	if told.Depth > 0 {
		d.out = fmt.Appendf(d.out, "set depth %d\n", told.Depth)
	}
	d.out = protocol.AppendLines(d.out, init...)
	return d.settle()
}

// settle sends d.out, and skips whatever the engine says until it has caught up.
func (d *dialogue) settle() error {
	d.pings++
	number := strconv.Itoa(d.pings)
	d.out = protocol.AppendLines(d.out, "ping "+number)
	for err := d.conn.Send(d.out); ; {
		var line []byte
		if err == nil {
			line, err = d.conn.ReadLine()
		}
		if word, rest := cutWord(bytes.TrimPrefix(line, []byte("\ufeff"))); err != nil || string(word) == "pong" && string(rest) == number {
			return err
		}
	}
}

func (d *dialogue) NewGame(g protocol.Game) error {
	d.known, d.position, d.answered = g.Plies, g.Start, false
	// An engine that heeds the clock must not hurry in a game without one.
	clock := "24:00:00"
	if d.told.Clock > 0 {
		if clock = ggfTime(d.told.Clock); d.told.Increment >= time.Second {
			clock += "/" + ggfTime(d.told.Increment)
		}
	}
	d.out = fmt.Appendf(protocol.AppendLines(d.out[:0], g.Init...),
		"set game (;GM[Othello]PC[Outflank]PB[black]PW[white]RE[?]TI[%s]TY[8]BO[8 %s];)\n", clock, strings.ReplaceAll(g.Start.String(), "X", "*"))
	return d.settle()
}

// ggfTime rounds down, since NTest would read 1.5 as a day and five seconds.
func ggfTime(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", d/time.Minute, d%time.Minute/time.Second)
}

// Ask ends with go, because any input after that stops a search.
func (d *dialogue) Ask(turn protocol.Turn) error {
	const pass = "move PA\n"
	out := d.out[:0]
	for _, move := range turn.Moves[d.known:] {
		if d.position.Moves() == 0 {
			out, d.position = append(out, pass...), d.position.Pass()
		}
		d.position, _ = d.position.Play(move)
		out = append(append(out, "move "...), 'A'+byte(move%8), '1'+byte(move/8))
		if d.answered && d.told.Clock > 0 {
			// The part of the increment that it could not be told comes off here.
			took := max(0, turn.Took-d.told.Increment%time.Second)
			out = strconv.AppendFloat(append(out, "//"...), took.Seconds(), 'f', 3, 64)
		}
		out, d.answered = append(out, '\n'), false
	}
	if d.position.Turn != turn.Position.Turn {
		out = append(out, pass...)
	}
	d.known, d.position, d.out = len(turn.Moves), turn.Position, append(out, "go\n"...)
	return d.conn.Send(d.out)
}

// Answer skips what is neither a move nor a report on one, as the protocol asks.
func (d *dialogue) Answer() (board.Square, referee.Verdict, error) {
	var thoughts [64]referee.Verdict
	for {
		line, err := d.conn.ReadLine()
		if err != nil {
			return 0, referee.Verdict{}, err
		}
		word, rest := cutWord(line)
		if string(word) == "search" || string(word) == "book" {
			if move, verdict, ok := readThought(rest, d.position.Empties()); ok {
				thoughts[move] = verdict
			}
		}
		// A banner such as "==== Bot ====" is not an answer.
		answer, is := bytes.CutPrefix(line, []byte("==="))
		if !is || bytes.HasPrefix(answer, []byte("=")) {
			continue
		}
		square, eval := readAnswer(answer)
		move, _, why := protocol.Judge(d.position, square)
		if why != "" {
			return 0, referee.Verdict{}, &protocol.Violation{Command: "go", Reply: string(line), Why: why}
		}
		verdict := thoughts[move]
		if value, ok := readEval(eval); ok {
			verdict.Eval, verdict.Evaluated = value, true
		}
		d.answered = true
		return move, verdict, nil
	}
}

func (d *dialogue) Quit() bool { return d.conn.Send([]byte("quit\n")) == nil }
