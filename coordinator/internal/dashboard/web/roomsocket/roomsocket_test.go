package roomsocket

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend/backendtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// browser is one WebSocket into a coordinator whose only open room is "r".
type browser struct {
	*testing.T
	ctx    context.Context
	socket *websocket.Conn
	nats   *nats.Conn
	// room gets what the browser sends, and entries gets the browser's request to enter.
	room    *nats.Subscription
	entries chan api.EnterRoom
}

func dial(t *testing.T, roomID, hello string) *browser {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	conn := brokertest.Connect(t)
	b := &browser{T: t, ctx: ctx, nats: conn.NATS, entries: make(chan api.EnterRoom, 1)}
	backendtest.Answer(t, conn, wire.ClubSubject, func(request api.ClubRequest) any {
		var entry api.EnterRoom
		switch {
		case request.ID == "full":
			return &api.Refusal{Status: http.StatusConflict, Reason: "full"}
		case request.ID == "busy":
			return &api.Refusal{Status: http.StatusServiceUnavailable, Reason: "busy"}
		case request.ID != "r" || json.Unmarshal(request.Body, &entry) != nil:
			return api.NotFound("no such room")
		}
		b.entries <- entry
		return "room.r"
	})
	mux, route := http.NewServeMux(), Route(ctx, conn.NATS, backend.New(conn), access.Guard{})
	mux.Handle(route.Path, route)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	var err error
	b.room, err = conn.NATS.SubscribeSync("room.r")
	b.check(err)
	b.socket, _, err = websocket.Dial(ctx, server.URL+"/rooms/"+roomID+"/socket", nil) //nolint:bodyclose // Dial closes the body
	b.check(err)
	t.Cleanup(func() { _ = b.socket.CloseNow() })
	b.check(b.socket.Write(ctx, websocket.MessageText, []byte(hello)))
	return b
}

func (b *browser) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// nextInRoom returns the next frame that reaches the room, other than a heartbeat.
func (b *browser) nextInRoom() string {
	for {
		msg, err := b.room.NextMsgWithContext(b.ctx)
		b.check(err)
		if msg.Data[0] != api.FrameHeartbeat {
			return string(msg.Data)
		}
	}
}

func TestFramesPassBothWays(t *testing.T) {
	b := dial(t, "r", `{"name": "Ann", "inbox": "chosen.by.the.browser"}`)
	entry := <-b.entries
	if entry.Name != "Ann" || strings.Contains(entry.Inbox, "chosen") {
		t.Errorf("the room was asked to let in %+v", entry)
	}
	for frame, kind := range map[string]websocket.MessageType{"t{}": websocket.MessageText, "vsound": websocket.MessageBinary} {
		b.check(b.socket.Write(b.ctx, kind, []byte(frame[1:])))
		if got := b.nextInRoom(); got != frame {
			t.Errorf("the room got %q, want %q", got, frame)
		}
		b.check(b.nats.Publish(entry.Inbox, []byte(frame)))
		if gotKind, got, err := b.socket.Read(b.ctx); gotKind != kind || string(got) != frame[1:] {
			t.Errorf("for %q the browser got %v %q, %v", frame, gotKind, got, err)
		}
	}
	b.check(b.nats.Publish(entry.Inbox, []byte{api.FrameEnd}))
	if _, _, err := b.socket.Read(b.ctx); websocket.CloseStatus(err) != websocket.StatusNormalClosure {
		t.Errorf("after the room ended the link: %v", err)
	}
}

func TestTheRoomHearsThatABrowserHasLeft(t *testing.T) {
	b := dial(t, "r", "{}")
	<-b.entries
	b.check(b.socket.Close(websocket.StatusNormalClosure, ""))
	if got := b.nextInRoom(); got != string(api.FrameEnd) {
		t.Errorf("the room got %q", got)
	}
}

func TestARefusalSaysWhetherToTryAgain(t *testing.T) {
	for _, c := range []struct{ room, hello, reason string }{{"r", "hello", "request"}, {"gone", "{}", "missing"}, {"full", "{}", "full"}, {"busy", "{}", ""}} {
		b := dial(t, c.room, c.hello)
		if _, got, err := b.socket.Read(b.ctx); !strings.Contains(string(got), `"refused":"`+c.reason+`"`) {
			t.Errorf("room %q answers %q with %s, %v", c.room, c.hello, got, err)
		}
	}
}

func TestASlowBrowserLosesVoiceAndThenItsConnection(t *testing.T) {
	p := &pipe{toBrowser: make(chan []byte, maxBacklog)}
	p.ctx, p.stop = context.WithCancelCause(t.Context())
	for range 2 * maxBacklog {
		p.enqueue(&nats.Msg{Data: []byte{api.FrameVoice}})
	}
	if len(p.toBrowser) != voiceBacklog+1 || p.ctx.Err() != nil {
		t.Fatalf("voice left %d frames waiting, and the error %v", len(p.toBrowser), p.ctx.Err())
	}
	for range maxBacklog {
		p.enqueue(&nats.Msg{Data: []byte{api.FrameText}})
	}
	if p.ctx.Err() == nil {
		t.Error("a browser with a full backlog is still connected")
	}
}
