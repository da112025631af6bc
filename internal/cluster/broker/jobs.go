package broker

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// nats.go's consumers would ask about the stream too, which a worker's account cannot.
const nextJobPrefix = "$JS.API.CONSUMER.MSG.NEXT." + wire.JobStream + "."

// Puller takes jobs, one at a time.
type Puller struct {
	conn  *Conn
	inbox string
	sub   *nats.Subscription
	pulls int
}

// Puller makes one for a slot.
func (c *Conn) Puller() *Puller { return &Puller{conn: c, inbox: c.NATS.NewInbox() + "."} }

// Close leaves any job that is on its way to count as lost.
func (p *Puller) Close() {
	if p.sub != nil {
		_ = p.sub.Unsubscribe() // fails only on a closed connection
	}
}

// Pull gives nil if an assignment has no job within the wait, which may be 0. A
// job that came late for an earlier pull may be another assignment's.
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
	// Asking with a job in hand would leave the next one to lie here unplayed.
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
