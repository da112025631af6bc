// Package roomsocket connects a browser's WebSocket to a room, which runs on the leading
// coordinator. It copies frames to and from NATS, and knows nothing of the game.
package roomsocket

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	maxSockets    = 6400
	maxFrameBytes = 4 << 10
)

type server struct {
	ctx     context.Context
	nats    *nats.Conn
	backend *backend.Client
	guard   access.Guard
	sockets *semaphore.Weighted
}

// Route returns the route that opens a WebSocket into a room. A socket
// is closed when ctx ends, or when the guard no longer lets the browser read.
func Route(ctx context.Context, conn *nats.Conn, client *backend.Client, guard access.Guard) route.Route {
	s := server{ctx, conn, client, guard, semaphore.NewWeighted(maxSockets)}
	return route.Route{
		Method: http.MethodGet, Path: "/rooms/{id}/socket", ID: "socket", Needs: access.Anyone, Response: route.Media("application/octet-stream"), Serve: s.serve,
		About: "A WebSocket into a room. docs/rooms.md gives its messages. It needs the right to read, unless the room is against a contest's bot.",
	}
}

func isEntryRoom(id string) bool { return strings.HasPrefix(id, api.EntryRoomPrefix) }

func (s server) serve(w http.ResponseWriter, r *http.Request, q api.Query) error {
	needs := access.Reader
	if isEntryRoom(q.Game) {
		needs = access.Anyone
	}
	s.guard.Require(needs, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.upgrade(w, r, q.Game); err != nil {
			reply.Error(w, err)
		}
	})).ServeHTTP(w, r)
	return nil
}

func (s server) upgrade(w http.ResponseWriter, r *http.Request, roomID string) error {
	if r.Header.Get("Upgrade") == "" {
		return input.Errorf("this route is a WebSocket")
	}
	if !s.sockets.TryAcquire(1) {
		return reply.Errorf(http.StatusServiceUnavailable, "the rooms have their limit of %d connections", maxSockets)
	}
	defer s.sockets.Release(1)
	// The HTTP server's deadlines would cut a connection that stays open.
	controller := http.NewResponseController(w)
	_, _ = controller.SetReadDeadline(time.Time{}), controller.SetWriteDeadline(time.Time{})
	// Guard.CheckSite has checked the Origin already, and Accept answers the request itself if it fails.
	if socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
		s.connect(socket, r, roomID)
	}
	return nil
}

// connect joins a socket to a room, and returns when either side has gone.
func (s server) connect(socket *websocket.Conn, r *http.Request, roomID string) {
	defer func() { _ = socket.Close(websocket.StatusNormalClosure, "") }()
	socket.SetReadLimit(maxFrameBytes)
	p := &pipe{socket: socket, nats: s.nats, toBrowser: make(chan []byte, maxBacklog)}
	p.ctx, p.stop = context.WithCancelCause(s.ctx)
	defer p.stop(nil)
	defer context.AfterFunc(r.Context(), func() { p.stop(nil) })() // the guard ends it when a named token is revoked
	inbox, err := s.nats.Subscribe(s.nats.NewInbox(), p.enqueue)
	if err == nil {
		defer func() { _ = inbox.Unsubscribe() }() // fails only on a closed connection
		err = s.enter(p, api.ClubRequest{Topic: api.ToEnterRoom, ID: roomID, Address: access.ClientAddress(r)}, inbox.Subject)
	}
	if err != nil {
		_ = p.write(websocket.MessageText, refusal(err)) // the socket is closed next in any case
		return
	}
	defer p.sendToRoom(api.FrameEnd, nil)
	go func() { p.stop(p.copyToRoom()) }()
	go func() { p.stop(p.sendHeartbeats(func() bool { return isEntryRoom(roomID) || s.guard.MayRead(r) })) }()
	p.copyToBrowser()
}

// enter asks the room to let the browser in, and sets p.roomSubject. The browser's
// first message says who is entering, so that no secret is ever put in a URL.
func (s server) enter(p *pipe, request api.ClubRequest, inbox string) error {
	ctx, cancel := context.WithTimeout(p.ctx, reply.StallTimeout)
	defer cancel()
	_, data, err := p.socket.Read(ctx)
	if err != nil {
		return err
	}
	var hello struct {
		api.Guest
		Member  string `json:"member"`
		Browser string `json:"browser"`
	}
	if json.Unmarshal(data, &hello) != nil {
		return input.Errorf(`the first message is {"name": NAME, "secret": SECRET}, or {"member": TOKEN}`)
	}
	request.Member = hello.Member
	request.Body, _ = json.Marshal(api.EnterRoom{Guest: hello.Guest, Inbox: inbox, Browser: hello.Browser}) // strings always encode
	body, err := s.backend.Club(ctx, request)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, &p.roomSubject)
}

// refusal is the message for a browser that could not enter. Its "refused" is empty if trying again may help.
func refusal(err error) []byte {
	f, reason := reply.FailureOf(err), ""
	switch {
	case f.Status == http.StatusNotFound:
		reason = cmp.Or(f.Reason, "missing")
	case f.Status < http.StatusInternalServerError:
		reason = cmp.Or(f.Reason, "request")
	}
	data, _ := json.Marshal(map[string]string{"refused": reason, "error": f.Message}) // strings always encode
	return data
}
