package lobby

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// link is a browser's way into a room, through a web server that may be in another process.
type link struct {
	person string
	// inbox is where its frames go, and subscription where they come from.
	inbox        string
	subscription *nats.Subscription
	heard        time.Time
}

// message is what a browser is told. docs/rooms.md describes it.
type message struct {
	You     *room.Identity    `json:"you,omitempty"`
	Room    *room.Listing     `json:"room,omitempty"`
	Bots    []string          `json:"bots,omitempty"`
	Table   *room.TableView   `json:"table,omitempty"`
	People  []room.PersonView `json:"people,omitempty"`
	Lines   []room.Line       `json:"lines,omitempty"`
	Error   string            `json:"error,omitempty"`
	Refused string            `json:"refused,omitempty"`
}

func (m message) frame() []byte {
	data, _ := json.Marshal(m) // texts and numbers always encode
	return append([]byte{api.FrameText}, data...)
}

// send never waits. If the frame is lost, so is the link's beat, and the browser comes back.
func (h *host) send(to *link, frame []byte) { _ = h.lobby.Conn.NATS.Publish(to.inbox, frame) }

func (h *host) broadcast(m message) {
	frame := m.frame()
	for _, to := range h.links {
		h.send(to, frame)
	}
}

// hangUp ends a link, which may be nil. Without a refusal the browser may come back.
func (h *host) hangUp(link *link, why *room.Refusal) {
	if link == nil || h.links[link.person] != link {
		return
	} else if why != nil {
		h.send(link, message{Refused: why.Reason, Error: why.Text}.frame())
	}
	h.send(link, []byte{api.FrameEnd})
	_ = link.subscription.Unsubscribe() // fails only on a closed connection
	delete(h.links, link.person)
	h.room.Drop(link.person, time.Now())
}

// enter gives the subject for the link's frames.
func (l *Lobby) enter(v api.Visit) (subject string, err error) {
	h := l.find(v.ID)
	if h == nil {
		return "", api.NotFound("there is no such room; it may have been closed")
	}
	entry, err := body[api.Entry](v)
	var who room.Identity
	if err == nil {
		who, err = l.identify(v.Member, entry.Guest)
	}
	if subject = l.Conn.NATS.NewInbox(); err == nil || errors.Is(err, errNameTaken) {
		taken := err
		err = h.call(func() error {
			if taken != nil && !h.room.Seated(who) { // a guest plays on, whoever has signed up under the name since
				return taken
			}
			return h.admit(who, entry.Inbox, subject)
		})
	}
	if refusal, ok := errors.AsType[*room.Refusal](err); ok {
		return "", &api.Refusal{Status: http.StatusForbidden, Reason: refusal.Reason, Message: refusal.Text}
	}
	return subject, err
}

func (h *host) admit(who room.Identity, inbox, subject string) (err error) {
	h.hangUp(h.links[who.ID], &room.Refusal{Reason: "elsewhere", Text: "you have come into this room from another tab or device"})
	earlier, joined := h.room.Recent(), &link{person: who.ID, inbox: inbox, heard: time.Now()}
	if err := h.room.Join(who, time.Now()); err != nil {
		return err
	}
	joined.subscription, err = h.lobby.Conn.NATS.Subscribe(subject, func(msg *nats.Msg) { h.post(func() { h.hear(joined, msg.Data) }) })
	if err != nil {
		h.room.Drop(who.ID, time.Now())
		return err
	}
	h.links[who.ID] = joined
	h.send(joined, message{You: &who, Room: new(h.room.Listing()), Bots: h.lobby.bots.menu(h.room.Rules), Table: new(h.room.Table()), People: h.room.People(), Lines: earlier}.frame())
	return nil
}

// hear knows who is speaking by the link alone, so nobody can act for another.
func (h *host) hear(from *link, frame []byte) {
	if h.links[from.person] != from || len(frame) == 0 {
		return
	}
	now := time.Now()
	switch from.heard = now; frame[0] {
	case api.FrameBeat:
		h.send(from, frame)
	case api.FrameEnd:
		h.hangUp(from, nil)
	case api.FrameVoice:
		if h.room.MaySpeak(from.person, now) {
			h.relay(from, append(append([]byte{api.FrameVoice}, from.person...), frame[1:]...))
		}
	default:
		if err := h.act(from.person, frame[1:], now); err != nil {
			h.send(from, message{Error: err.Error()}.frame())
		}
	}
}

func (h *host) relay(from *link, frame []byte) {
	for _, to := range h.links {
		if to != from {
			h.send(to, frame)
		}
	}
}

func (h *host) act(person string, data []byte, now time.Time) error {
	var action room.Action
	if json.Unmarshal(data, &action) != nil {
		return errors.New("that is not JSON of the right form")
	}
	// A new game would replace one that has ended just now, or that the club could not take yet.
	h.room.Tick(now)
	if h.spread(); !h.retryAt.IsZero() && (action.Type == "launch" || action.Type == "rematch") {
		return errors.New("the last game has not been stored yet; try again in a moment")
	}
	return h.room.Do(person, action, h.lobby.bots.identify, now)
}
