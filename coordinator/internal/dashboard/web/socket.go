package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/nats-io/nats.go"
	"golang.org/x/time/rate"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Bounds on a connection to a room.
const (
	maxSockets            = 6400
	maxFrame              = 4 << 10
	textRate, textBurst   = 20, 100
	voiceRate, voiceBurst = 20_000, 40_000 // bytes
	shortestVoice         = 500            // a frame counts as at least so many
	maxBacklog            = 256            // frames
	// A browser that is so far behind gets no more voice until it catches up.
	voiceBacklog = 32
)

var errHungUp = errors.New("the link has ended")

// pipe joins a browser's socket to a room's link. It knows nothing of the game.
type pipe struct {
	socket *websocket.Conn
	nats   *nats.Conn
	// subject is the room's end.
	subject string
	frames  chan []byte
	ctx     context.Context
	end     context.CancelCauseFunc
}

func (s *Server) socket(w http.ResponseWriter, r *http.Request, q api.Query) error {
	if r.Header.Get("Upgrade") == "" {
		return input.Errorf("this route is a WebSocket")
	} else if !s.sockets.try() {
		return refuse(http.StatusServiceUnavailable, "the rooms have their limit of %d connections", maxSockets)
	}
	defer s.sockets.release()
	// The Origin has been checked already, and the server's deadlines are for requests that end.
	controller := http.NewResponseController(w)
	_, _ = controller.SetReadDeadline(time.Time{}), controller.SetWriteDeadline(time.Time{})
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil // Accept has answered
	}
	defer func() { _ = socket.Close(websocket.StatusNormalClosure, "") }()
	socket.SetReadLimit(maxFrame)
	p := &pipe{socket: socket, nats: s.conn.NATS, frames: make(chan []byte, maxBacklog)}
	p.ctx, p.end = context.WithCancelCause(s.hub.ctx)
	defer p.end(nil)
	inbox, err := p.nats.Subscribe(p.nats.NewInbox(), p.queue)
	if err == nil {
		defer func() { _ = inbox.Unsubscribe() }() // fails only on a closed connection
		err = s.enter(p, api.Visit{Topic: api.ToEnter, ID: q.Game, Address: addressOf(r)}, inbox.Subject)
	}
	if err != nil {
		p.refuse(err)
		return nil
	}
	defer p.forward(api.FrameEnd, nil)
	go func() { p.end(p.listen()) }()
	go func() { p.end(p.beat(func() bool { return s.roleOf(r) >= reader })) }()
	p.pour()
	return nil
}

// enter reads who the browser says it is, which is never put in a URL.
func (s *Server) enter(p *pipe, v api.Visit, inbox string) error {
	ctx, cancel := context.WithTimeout(p.ctx, stall)
	defer cancel()
	_, data, err := p.socket.Read(ctx)
	if err != nil {
		return err
	}
	var hello struct {
		api.Guest
		Member string `json:"member"`
	}
	if json.Unmarshal(data, &hello) != nil {
		return input.Errorf(`the first message is {"name": NAME, "secret": SECRET}, or {"member": TOKEN}`)
	}
	v.Member = hello.Member
	v.Body, _ = json.Marshal(api.Entry{Guest: hello.Guest, Inbox: inbox}) // texts always encode
	body, err := s.visit(ctx, v)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, &p.subject)
}

// refuse gives a reason only if trying again would not help.
func (p *pipe) refuse(err error) {
	f, reason := failureOf(err), ""
	if f.status < http.StatusInternalServerError {
		reason = cmp.Or(f.Reason, map[bool]string{true: "missing", false: "request"}[f.status == http.StatusNotFound])
	}
	data, _ := json.Marshal(map[string]string{"refused": reason, "error": f.Message}) // texts always encode
	_ = p.write(websocket.MessageText, data)                                          // it is about to be closed
}

// queue never waits, so a browser that stalls is dropped and delays no one.
func (p *pipe) queue(msg *nats.Msg) {
	if len(msg.Data) == 0 || msg.Data[0] == api.FrameVoice && len(p.frames) > voiceBacklog {
		return
	}
	select {
	case p.frames <- msg.Data:
	default:
		p.end(errHungUp)
	}
}

func (p *pipe) write(kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(p.ctx, stall)
	defer cancel()
	return p.socket.Write(ctx, kind, data)
}

// pour ends when the browser does, or the room has not answered some beats.
func (p *pipe) pour() {
	silence := time.NewTimer(3 * api.BeatEvery)
	defer silence.Stop()
	for err := error(nil); err == nil; {
		select {
		case frame := <-p.frames:
			switch frame[0] {
			case api.FrameText:
				err = p.write(websocket.MessageText, frame[1:])
			case api.FrameVoice:
				err = p.write(websocket.MessageBinary, frame[1:])
			case api.FrameBeat:
				silence.Reset(3 * api.BeatEvery)
				err = p.write(websocket.MessageText, []byte("{}"))
			default:
				err = errHungUp
			}
		case <-silence.C:
			err = errHungUp
		case <-p.ctx.Done():
			err = errHungUp
		}
	}
}

// forward may be lost, as the beats then are too.
func (p *pipe) forward(kind byte, data []byte) {
	_ = p.nats.Publish(p.subject, append([]byte{kind}, data...))
}

func (p *pipe) listen() error {
	texts, voice := rate.NewLimiter(textRate, textBurst), rate.NewLimiter(voiceRate, voiceBurst)
	for {
		// Cancelling a read would cut the socket before its last frames have left.
		kind, data, err := p.socket.Read(context.WithoutCancel(p.ctx))
		switch {
		case err != nil:
			return err
		case kind == websocket.MessageBinary:
			if voice.AllowN(time.Now(), max(shortestVoice, len(data))) {
				p.forward(api.FrameVoice, data)
			}
		case texts.Allow():
			p.forward(api.FrameText, data)
		default:
			return p.socket.Close(websocket.StatusPolicyViolation, "too many messages")
		}
	}
}

// beat shows the room that the browser is there, for as long as it is.
func (p *pipe) beat(allowed func() bool) error {
	tick := time.NewTicker(api.BeatEvery)
	defer tick.Stop()
	for allowed() {
		select {
		case <-tick.C:
		case <-p.ctx.Done():
			return nil
		}
		ctx, cancel := context.WithTimeout(p.ctx, 2*api.BeatEvery)
		err := p.socket.Ping(ctx)
		if cancel(); err != nil {
			return err
		}
		p.forward(api.FrameBeat, nil)
	}
	return errHungUp
}
