// Package jsonl speaks Outflank's own protocol: a turn or a reply on each line, as JSON, and no handshake.
package jsonl

import (
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/turn"
)

// Protocol declares what JSON Lines can do.
var Protocol = protocol.Protocol{
	Name:                "jsonl",
	Title:               "JSON Lines",
	NewDialogue:         func(conn protocol.Conn) protocol.Dialogue { return NewDialogue(conn) },
	Takes:               turn.Takes,
	Reports:             turn.Reports,
	Stateless:           true,
	NoHandshake:         true,
	FirstMoveExtra:      2 * time.Second,
	StartTimeoutMessage: "it did not read its input within timeouts.start of %v; check that it reads a turn from each line of stdin",
}

type dialogue struct {
	conn protocol.Conn
	// asked has the turns that were sent last. They were numbered from firstID.
	asked   []askedTurn
	firstID uint64
	out     []byte
}

type askedTurn struct {
	position board.Position
	answered bool
}

// NewDialogue makes a dialogue that has sent nothing yet.
func NewDialogue(conn protocol.Conn) protocol.BatchDialogue { return &dialogue{conn: conn, firstID: 1} }

func (d *dialogue) Greet(init []string, _ protocol.Limit) error { return d.sendLines(init) }

func (d *dialogue) NewGame(g protocol.GameStart) error { return d.sendLines(g.Init) }

func (d *dialogue) sendLines(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	return d.conn.Send(protocol.AppendLines(nil, lines...))
}

func (d *dialogue) Ask(t protocol.Turn) error { return d.AskMany([]protocol.Turn{t}) }

func (d *dialogue) AskMany(turns []protocol.Turn) error {
	d.firstID += uint64(len(d.asked))
	d.asked, d.out = d.asked[:0], d.out[:0]
	for i, t := range turns {
		d.asked = append(d.asked, askedTurn{position: t.Position})
		d.out = append(turn.Append(d.out, d.firstID+uint64(i), t), '\n')
	}
	return d.conn.Send(d.out)
}

func (d *dialogue) Answer() (protocol.Answer, error) {
	_, answer, err := d.AnswerAny()
	return answer, err
}

func (d *dialogue) AnswerAny() (index int, answer protocol.Answer, err error) {
	var line []byte
	for len(line) == 0 {
		if line, err = d.conn.ReadLine(); err != nil {
			return -1, answer, err
		}
	}
	reply, err := turn.ParseReply(line)
	if err != nil {
		return -1, answer, err
	}
	at := reply.ID - d.firstID
	if at >= uint64(len(d.asked)) || d.asked[at].answered {
		return -1, answer, reply.Violation(`which lacks the "id" of a turn that waits`)
	}
	d.asked[at].answered = true
	answer, err = reply.Answer(d.asked[at].position)
	return int(at), answer, err
}

// Quit has nothing to send: the end of its input tells a bot to exit.
func (*dialogue) Quit() bool { return true }
