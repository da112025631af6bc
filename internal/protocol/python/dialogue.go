package python

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/jsonl"
	"github.com/outflank-reversi/outflank/internal/protocol/turn"
)

// dialogue is that of JSON Lines, with a handshake, and a notice of each game for a bot that is a class.
type dialogue struct {
	protocol.BatchDialogue
	conn  *hostConn
	limit protocol.Limit
	bot   hostMessage // the host's first, which says what kind of bot it has found
}

// hostMessage is a line from the host that is no reply to a turn.
type hostMessage struct {
	Ready      bool   `json:"ready"`
	KeepsGames bool   `json:"keeps_games"`
	Anytime    bool   `json:"anytime"`
	Error      string `json:"error"`
	Missing    bool   `json:"missing"`
}

func newDialogue(conn protocol.Conn) protocol.Dialogue {
	host := &hostConn{Conn: conn}
	return &dialogue{BatchDialogue: jsonl.NewDialogue(host), conn: host}
}

// Greet starts the host, which answers once it has imported the bot.
func (d *dialogue) Greet(_ []string, limit protocol.Limit) (err error) {
	send := d.conn.Conn.Send
	if conn, ok := d.conn.Conn.(protocol.QuietConn); ok {
		send = conn.SendUnlogged
	}
	if err := send(hostLine()); err != nil {
		return err
	}
	d.limit = limit
	d.bot, err = d.awaitReady()
	return err
}

// NewGame has the instance for the game made now, so that its constructor is on no clock.
func (d *dialogue) NewGame(g protocol.GameStart) error {
	if !d.bot.KeepsGames {
		return nil
	}
	// Under a clock, each turn brings the time for its own move.
	const movesEach = 30
	moveTime := cmp.Or(d.limit.MoveTime, d.limit.Clock/movesEach+d.limit.Increment)
	notice := fmt.Appendf(nil, `{"seed":%d,"side":"%c","time_ms":%d,"games":%d}`+"\n",
		turn.Seed(g.Seed), "XO"[g.Colour], turn.Milliseconds(moveTime), max(1, g.Games))
	if err := d.conn.Send(notice); err != nil {
		return err
	}
	_, err := d.awaitReady()
	return err
}

func (d *dialogue) Slack() time.Duration {
	if d.bot.Anytime {
		return time.Second
	}
	return 0
}

func (d *dialogue) Stopped() bool { return d.conn.stopped }

// awaitReady skips other lines, which a wrapper or Python's own start-up may print.
func (d *dialogue) awaitReady() (hostMessage, error) {
	for {
		var message hostMessage
		line, err := d.conn.ReadLine()
		if err != nil || json.Unmarshal(line, &message) == nil && message.Ready {
			return message, err
		}
	}
}

// hostConn adds to a Conn what the host has beyond JSON Lines.
type hostConn struct {
	protocol.Conn
	out []byte
	// stopped is true if the last line was the answer of a bot that the host stopped at its limit.
	stopped bool
}

// Send ends each line but the last with a comma. The host then knows when it has a whole batch, which may be more
// than a pipe holds.
func (c *hostConn) Send(lines []byte) error {
	c.out = c.out[:0]
	for line := range bytes.Lines(lines) {
		if len(c.out) > 0 {
			c.out = append(c.out[:len(c.out)-1], ",\n"...)
		}
		c.out = append(c.out, line...)
	}
	return c.Conn.Send(c.out)
}

// ReadLine turns the host's report of an exception, after which it exits, into a *protocol.Failure.
func (c *hostConn) ReadLine() ([]byte, error) {
	line, err := c.Conn.ReadLine()
	c.stopped = bytes.HasSuffix(line, []byte(`"stopped":true}`))
	if at := bytes.Index(line, []byte(`{"error":`)); at >= 0 {
		var message hostMessage
		if json.Unmarshal(line[at:], &message) == nil {
			return nil, &protocol.Failure{Cause: message.Error, LacksFile: message.Missing}
		}
	}
	return line, err
}
