// Package codingame speaks the protocol of CodinGame's Othello. A bot is shown
// the board and its moves each turn, and plays one game.
package codingame

import (
	"bytes"
	"math/bits"
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Protocol declares what CodinGame's protocol can do. A bot is told no limit:
// it is written for the times that CodinGame allows.
var Protocol = protocol.Protocol{
	Name:                "codingame",
	Title:               "CodinGame",
	NewDialogue:         newDialogue,
	Takes:               protocol.Takes{Position: true},
	AssumedMoveTime:     150 * time.Millisecond,
	OneGame:             true,
	NoHandshake:         true,
	FirstMoveExtra:      2 * time.Second,
	StartTimeoutMessage: "it did not read its input within timeouts.start of %v; check that it is a CodinGame bot",
}

type dialogue struct {
	conn protocol.Conn
	init []string
	// known counts the moves up to and including the bot's last, and position is
	// the board that the bot was last shown.
	known    int
	position board.Position
	// expert is set once the bot has answered EXPERT. Each later turn then has a
	// line with the opponent's moves.
	expert bool
	note   string
	out    []byte
}

func newDialogue(conn protocol.Conn) protocol.Dialogue { return &dialogue{conn: conn} }

func (d *dialogue) Greet(init []string, _ protocol.Limit) error {
	d.init = init
	return nil
}

func (d *dialogue) NewGame(g protocol.GameStart) error {
	d.out = protocol.AppendLines(protocol.AppendLines(d.out[:0], d.init...), g.Init...)
	d.out = append(d.out, '0'+byte(g.Colour), '\n', '8', '\n')
	return d.conn.Send(d.out)
}

func (d *dialogue) Ask(turn protocol.Turn) error {
	p, out := turn.Position, d.out[:0]
	for s := range board.Square(64) {
		switch {
		case p.Mover&s.Bit() != 0:
			out = append(out, '0'+byte(p.Turn))
		case p.Other&s.Bit() != 0:
			out = append(out, '0'+byte(p.Turn.Opponent()))
		default:
			out = append(out, '.')
		}
		if s%8 == 7 {
			out = append(out, '\n')
		}
	}
	if d.expert {
		for _, move := range turn.Moves[d.known:] {
			out = append(append(out, move.String()...), ';')
		}
		if d.known == len(turn.Moves) {
			out = append(out, "pass;"...)
		}
		out = append(out, '\n')
	}
	legal := p.Moves()
	out = append(strconv.AppendInt(out, int64(bits.OnesCount64(legal)), 10), '\n')
	for ; legal != 0; legal &= legal - 1 {
		out = append(append(out, board.Square(bits.TrailingZeros64(legal)).String()...), '\n')
	}
	d.known, d.position, d.out = len(turn.Moves)+1, p, out
	return d.conn.Send(out)
}

// Answer reads "[EXPERT] MOVE [MSG text]", in any case and with any spaces.
func (d *dialogue) Answer() (protocol.Answer, error) {
	line, err := d.conn.ReadLine()
	if err != nil {
		return protocol.Answer{}, err
	}
	word := d.out[:0]
	for _, c := range bytes.TrimPrefix(line[:min(len(line), 64)], []byte("\ufeff")) {
		if c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c != ' ' && c != '\t' {
			word = append(word, c)
		}
	}
	word, expert := bytes.CutPrefix(word, []byte("expert"))
	word, _, hasNote := bytes.Cut(word, []byte("msg"))
	move, _, why := protocol.ParseMove(d.position, word)
	d.expert = d.expert || expert
	if why != "" {
		return protocol.Answer{}, &protocol.Violation{Reply: string(line), Why: why}
	}
	if !hasNote {
		return protocol.Answer{Move: move}, nil
	}
	return protocol.Answer{Move: move, Note: d.readNote(line)}, nil
}

// readNote returns the text after MSG. It allocates only when that text changes.
func (d *dialogue) readNote(line []byte) string {
	// Nothing that can stand before MSG has an S.
	fromG := bytes.TrimSpace(line[bytes.IndexAny(line, "sS")+1:])
	if note := bytes.TrimSpace(fromG[1:]); string(note) != d.note {
		d.note = string(note)
	}
	return d.note
}

func (*dialogue) Quit() bool { return false }
