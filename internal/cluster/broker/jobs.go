package broker

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Jobs are pulled by raw requests, because nats.go's consumer API also asks about the
// stream, which a worker's account may not do.
const nextJobPrefix = "$JS.API.CONSUMER.MSG.NEXT." + wire.JobStream + "."

// Puller takes jobs, one at a time.
type Puller struct {
	conn  *Conn
	inbox string
	sub   *nats.Subscription
	pulls int
}

// Puller makes a Puller. Each slot needs its own.
func (c *Conn) Puller() *Puller { return &Puller{conn: c, inbox: c.NATS.NewInbox() + "."} }

// Close stops listening. The coordinator counts a job that is still on its way as lost.
func (p *Puller) Close() {
	if p.sub != nil {
		_ = p.sub.Unsubscribe() // fails only on a closed connection
	}
}

// Pull returns the assignment's next job, or nil if none comes within wait, which may
// be 0. It may instead return a late answer to an earlier pull for another assignment.
func (p *Puller) Pull(assignment string, wait time.Duration) (_ *nats.Msg, err error) {
	if p.sub == nil {
		if p.sub, err = p.conn.NATS.SubscribeSync(p.inbox + "*"); err != nil {
			return nil, err
		}
	}
	p.pulls++
	reply, request := p.inbox+strconv.Itoa(p.pulls), []byte(`{"batch":1,"no_wait":true}`)
	if wait > 0 {
		request = fmt.Appendf(nil, `{"batch":1,"expires":%d}`, wait)
	}
	// If an answer is already waiting, ask for no more: a second job would sit here unplayed.
	if waiting, _, _ := p.sub.Pending(); waiting > 0 {
		reply = ""
	} else if err := p.conn.NATS.PublishRequest(nextJobPrefix+assignment, reply, request); err != nil {
		return nil, err
	}
	for {
		msg, err := p.sub.NextMsg(wait + time.Second)
		switch {
		case err != nil:
			return nil, err
		case len(msg.Data) > 0:
			return msg, nil
		case reply == "" || msg.Subject == reply && (msg.Header.Get("Status") == "404" || msg.Header.Get("Status") == "408"):
			return nil, nil
		case msg.Subject == reply:
			return nil, errors.New(msg.Header.Get("Description"))
		}
	}
}
