package roomserver

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// ErrNotSeated is ConnectPlayer's refusal of a person who is not playing.
var ErrNotSeated = errors.New("that person has no seat in this room")

// connection joins one browser to the room. It is a pair of NATS subjects, which a
// web server, perhaps in another process, pipes to the browser's WebSocket.
type connection struct {
	personID string
	// token is the member's, or empty for a guest.
	token string
	// Frames for the browser go to inbox, and frames from the browser arrive on subscription.
	inbox        string
	subscription *nats.Subscription
	lastHeard    time.Time
}

// message is the JSON that a room sends to a browser. docs/rooms.md describes it.
type message struct {
	You     *room.Identity    `json:"you,omitempty"`
	Room    *room.Listing     `json:"room,omitempty"`
	Bots    []string          `json:"bots,omitempty"`
	Table   *room.TableView   `json:"table,omitempty"`
	People  []room.PersonView `json:"people,omitempty"`
	Lines   []room.Line       `json:"lines,omitempty"`
	Error   string            `json:"error,omitempty"`
	Refused string            `json:"refused,omitempty"`
	// Paused says that the coordinator is stopping, and that no clock runs until it is back.
	Paused bool `json:"paused,omitempty"`
	// Ref is that of the request which this message answers.
	Ref int64 `json:"ref,omitempty"`
}

// request is the JSON that a browser sends to a room. If it has a Ref, it is answered even when it succeeds.
type request struct {
	room.Action
	Ref int64 `json:"ref"`
}

func (m message) frame() []byte {
	data, _ := json.Marshal(m) // strings and numbers always encode
	return append([]byte{api.FrameText}, data...)
}

// Connect lets a person into the room, in place of any connection that they have. The room sends
// its frames to inbox, and listens on the returned subject. The error may be a *room.Refusal.
func (s *Server) Connect(who room.Identity, inbox string) (subject string, err error) {
	subject = s.services.NATS.NewInbox()
	return subject, s.call(func() error { return s.connect(who, inbox, subject) })
}

// ConnectPlayer is Connect for a person who may come in only to carry on with their game.
func (s *Server) ConnectPlayer(who room.Identity, inbox string) (subject string, err error) {
	subject = s.services.NATS.NewInbox()
	return subject, s.call(func() error {
		if !s.room.Seated(who) {
			return ErrNotSeated
		}
		return s.connect(who, inbox, subject)
	})
}

func (s *Server) connect(who room.Identity, inbox, subject string) (err error) {
	s.expel(who.ID, &room.Refusal{Reason: "elsewhere", Text: "you have come into this room from another tab or device"})
	// The lines that Join adds are broadcast afterwards, and must not be sent twice.
	earlierLines := s.room.RecentLines()
	if err := s.room.Join(who, time.Now()); err != nil {
		return err
	}
	conn := &connection{personID: who.ID, inbox: inbox, lastHeard: time.Now()}
	conn.subscription, err = s.services.NATS.Subscribe(subject, func(msg *nats.Msg) { s.enqueue(func() { s.receive(conn, msg.Data) }) })
	if err != nil {
		s.room.Disconnect(who.ID, time.Now())
		return err
	}
	s.connections[who.ID] = conn
	s.send(conn, message{
		You: &who, Room: new(s.room.Listing()), Bots: s.services.Bots.MenuOf(&s.room.State),
		Table: new(s.room.Table()), People: s.room.People(), Lines: earlierLines,
	}.frame())
	return nil
}

// disconnect ends an open connection. The browser will try to reconnect.
func (s *Server) disconnect(conn *connection) {
	s.send(conn, []byte{api.FrameEnd})
	_ = conn.subscription.Unsubscribe() // fails only once the NATS connection is closed
	delete(s.connections, conn.personID)
	s.room.Disconnect(conn.personID, time.Now())
}

func (s *Server) disconnectAll() {
	for _, conn := range s.connections {
		s.disconnect(conn)
	}
}

// expel ends a person's connection, if they have one, with a refusal that stops the browser from reconnecting.
func (s *Server) expel(personID string, why *room.Refusal) {
	if conn := s.connections[personID]; conn != nil {
		s.send(conn, message{Refused: why.Reason, Error: why.Text}.frame())
		s.disconnect(conn)
	}
}

// send never waits and ignores errors. When frames are lost, the answers to the
// connection's heartbeats are lost too, and the browser reconnects.
func (s *Server) send(to *connection, frame []byte) { _ = s.services.NATS.Publish(to.inbox, frame) }

func (s *Server) broadcast(m message) {
	frame := m.frame()
	for _, to := range s.connections {
		s.send(to, frame)
	}
}

// receive handles a frame from a browser. Only the connection says who sent it, so nobody can act for another person.
func (s *Server) receive(from *connection, frame []byte) {
	if s.connections[from.personID] != from || len(frame) == 0 {
		return
	}
	now := time.Now()
	from.lastHeard = now
	switch frame[0] {
	case api.FrameHeartbeat:
		s.send(from, frame)
	case api.FrameEnd:
		s.disconnect(from)
	case api.FrameVoice:
		s.relayVoice(from, frame[1:], now)
	default:
		s.answer(from, frame[1:], now)
	}
}

func (s *Server) relayVoice(from *connection, samples []byte, now time.Time) {
	allowed := s.room.AllowVoice(from.personID, now)
	if !allowed {
		return
	}
	frame := append(append([]byte{api.FrameVoice}, from.personID...), samples...)
	for _, to := range s.connections {
		if to != from {
			s.send(to, frame)
		}
	}
}

// answer carries out a request, and tells its sender the outcome after the changes that it made.
func (s *Server) answer(from *connection, data []byte, now time.Time) {
	var asked request
	if json.Unmarshal(data, &asked) != nil {
		s.send(from, message{Ref: asked.Ref, Error: "that is not JSON of the right form"}.frame())
	} else if err := s.doAction(from.personID, asked.Action, now); err != nil {
		s.send(from, message{Ref: asked.Ref, Error: err.Error()}.frame())
	} else if asked.Ref != 0 {
		s.commitChanges()
		if s.connections[from.personID] == from { // a change that cannot be stored ends every connection
			s.send(from, message{Ref: asked.Ref}.frame())
		}
	}
}

func (s *Server) doAction(personID string, action room.Action, now time.Time) error {
	// A new game overwrites the last, so the last game's result must reach the club
	// first. That includes a game whose clock has run out since the previous tick.
	s.room.Tick(now)
	s.commitChanges()
	if s.resultPending() && (action.Type == "launch" || action.Type == "rematch") {
		return errors.New("the last game has not been stored yet; try again in a moment")
	}
	return s.room.Do(personID, action, s.services.Bots.FinderOf(&s.room.State), now)
}
