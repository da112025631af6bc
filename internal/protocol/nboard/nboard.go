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
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Protocol declares what NBoard can do.
var Protocol = protocol.Protocol{
	Name:                "nboard",
	Title:               "NBoard",
	NewDialogue:         newDialogue,
	Takes:               protocol.Takes{Depth: true, Clock: true, ShortestTime: time.Second, Position: true, OwnMoves: true},
	Reports:             protocol.Reports{Eval: true, Depth: true},
	DefaultDepth:        8, // an engine may refuse to move until it is given a depth
	DepthCommand:        "set depth ",
	Passes:              []string{protocol.PassesSent},
	StartTimeoutMessage: "no pong within timeouts.start of %v; check that it speaks NBoard and flushes its output",
}

type dialogue struct {
	conn  protocol.Conn
	limit protocol.Limit
	pings int
	// known counts the moves that the engine has been sent, and position is the board after them.
	known    int
	position board.Position
	// answered is true if the next move to send is the engine's own.
	answered bool
	out      []byte
}

func newDialogue(conn protocol.Conn) protocol.Dialogue { return &dialogue{conn: conn} }

func (d *dialogue) Greet(init []string, limit protocol.Limit) error {
	d.limit, d.out = limit, protocol.AppendLines(d.out[:0], "nboard 2")
	if limit.Depth > 0 {
		d.out = fmt.Appendf(d.out, "set depth %d\n", limit.Depth)
	}
	d.out = protocol.AppendLines(d.out, init...)
	return d.sendAndPing()
}

// sendAndPing sends d.out with a ping, and skips what the engine says before its pong.
func (d *dialogue) sendAndPing() error {
	d.pings++
	number := strconv.Itoa(d.pings)
	d.out = protocol.AppendLines(d.out, "ping "+number)
	if err := d.conn.Send(d.out); err != nil {
		return err
	}
	for {
		line, err := d.conn.ReadLine()
		if err != nil {
			return err
		}
		word, rest := protocol.CutWord(bytes.TrimPrefix(line, []byte("\ufeff")))
		if string(word) == "pong" && string(rest) == number {
			return nil
		}
	}
}

func (d *dialogue) NewGame(g protocol.GameStart) error {
	d.known, d.position, d.answered = g.Plies, g.Position, false
	// An engine that heeds the clock must not hurry in a game without one.
	clock := "24:00:00"
	if d.limit.Clock > 0 {
		clock = ggfTime(d.limit.Clock)
		if d.limit.Increment >= time.Second {
			clock += "/" + ggfTime(d.limit.Increment)
		}
	}
	d.out = fmt.Appendf(protocol.AppendLines(d.out[:0], g.Init...),
		"set game (;GM[Othello]PC[Outflank]PB[black]PW[white]RE[?]TI[%s]TY[8]BO[8 %s];)\n", clock, strings.ReplaceAll(g.Position.String(), "X", "*"))
	return d.sendAndPing()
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
		if d.answered && d.limit.Clock > 0 {
			// The engine was told only the increment's whole seconds, so the fraction comes off its time used.
			took := max(0, turn.Took-d.limit.Increment%time.Second)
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

// Answer skips lines that are neither a move nor a search report, as the protocol asks.
func (d *dialogue) Answer() (protocol.Answer, error) {
	var reports [64]protocol.Answer // the last one on each move
	for {
		line, err := d.conn.ReadLine()
		if err != nil {
			return protocol.Answer{}, err
		}
		word, rest := protocol.CutWord(line)
		if string(word) == "search" || string(word) == "book" {
			if report, ok := readReport(rest, d.position.Empties()); ok {
				reports[report.Move] = report
			}
		}
		// A banner such as "==== Bot ====" is not an answer.
		text, isAnswer := bytes.CutPrefix(line, []byte("==="))
		if !isAnswer || bytes.HasPrefix(text, []byte("=")) {
			continue
		}
		square, eval := splitAnswer(text)
		move, _, why := protocol.ParseMove(d.position, square)
		if why != "" {
			return protocol.Answer{}, &protocol.Violation{Command: "go", Reply: string(line), Why: why}
		}
		answer := reports[move]
		answer.Move = move
		if value, ok := readEval(eval); ok {
			answer.Eval, answer.HasEval = value, true
		}
		d.answered = true
		return answer, nil
	}
}

func (d *dialogue) Quit() bool { return d.conn.Send([]byte("quit\n")) == nil }
