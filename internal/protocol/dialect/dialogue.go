package dialect

import (
	"errors"
	"io"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Dialogue talks to a process that plays one whole game. Unlike other dialogues, it can ask a bot that must pass.
type Dialogue struct {
	script   *Script
	conn     protocol.Conn
	init     []string
	limit    protocol.Limit
	position board.Position // as the bot was last asked
	out      []byte
	skipped  []byte // the last line since then that was no answer
}

// Greet waits until the bot is ready.
func (d *Dialogue) Greet(init []string, limit protocol.Limit) error {
	d.init, d.limit = init, limit
	for d.script.Ready != "" {
		if line, err := d.conn.ReadLine(); err != nil || d.script.ready.Match(line) {
			return err
		}
	}
	return nil
}

// NewGame sends the config's init lines, and then the dialect's own.
func (d *Dialogue) NewGame(g protocol.GameStart) error {
	d.out = protocol.AppendLines(protocol.AppendLines(d.out[:0], d.init...), g.Init...)
	d.out = d.script.appendLines(d.out, d.script.begin, GameTurn(g.Colour, d.limit))
	return d.conn.Send(d.out)
}

// Ask sends a turn.
func (d *Dialogue) Ask(t protocol.Turn) error {
	d.position, d.out, d.skipped = t.Position, d.script.AppendAsk(d.out[:0], &t), d.skipped[:0]
	return d.conn.Send(d.out)
}

// Answer skips lines until one is an answer.
func (d *Dialogue) Answer() (protocol.Answer, error) {
	for {
		line, err := d.conn.ReadLine()
		if answer, ok := d.script.Match(line, d.position); ok && (err == nil || errors.Is(err, io.EOF)) {
			return answer.Move()
		} else if len(line) > 0 && !ok {
			d.skipped = append(d.skipped[:0], line...)
		}
		if err != nil {
			return protocol.Answer{}, err
		}
	}
}

// Skipped returns the last line that was no answer to the last turn, which may be why no answer came.
func (d *Dialogue) Skipped() string { return string(d.skipped) }

// End tells a bot that played the given colour how its game ended, if the dialect has a way to.
func (d *Dialogue) End(colour board.Colour, final board.Position) error {
	if final.Turn != colour {
		final = final.Pass()
	}
	d.out = d.script.appendLines(d.out[:0], d.script.end, &protocol.Turn{Position: final})
	return d.conn.Send(d.out)
}

// Quit reports whether the bot should get a moment to exit, which is so if it is told of a game's end.
func (d *Dialogue) Quit() bool { return d.script.End != "" }

// PastTurn is a turn in a game so far.
type PastTurn struct {
	Position board.Position
	// Plies counts the moves before it.
	Plies int
}

// TurnsOf lists a colour's turns in a game, those in which it had to pass included, that came after so many plies.
func TurnsOf(colour board.Colour, start board.Position, moves []board.Square, plies int) (turns []PastTurn) {
	p := start
	for i, move := range moves {
		if i >= plies && p.Turn == colour {
			turns = append(turns, PastTurn{p, i})
		} else if i >= plies && p.Moves() == 0 {
			turns = append(turns, PastTurn{p.Pass(), i})
		}
		p, _ = p.Follow(move)
	}
	return turns
}
