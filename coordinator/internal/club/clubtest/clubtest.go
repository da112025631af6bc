// Package clubtest has what the tests of the club's packages share: a log on a
// real NATS server, and a stand-in for a browser in a room.
package clubtest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// Fails stops the test unless err has the given text in its message.
func Fails(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want %q", err, text)
	}
}

// Equal fails the test unless the two values print alike.
func Equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// NewJournal starts a NATS server that lasts as long as the test, and creates an empty log on it.
func NewJournal(t *testing.T) (*broker.Conn, *journal.Log) {
	t.Helper()
	conn := brokertest.Connect(t)
	log, err := journal.Create(t.Context(), conn.JS, 1)
	check.NoError(t, err)
	return conn, log
}

// Browser is the web server's end of a connection to a room.
type Browser struct {
	// Table is the latest view of the game that Await has read.
	Table room.TableView

	t       *testing.T
	conn    *nats.Conn
	inbox   *nats.Subscription
	subject string
}

// NewBrowser enters a room through connect, which is given the subject for the room's
// frames and must return the subject on which the room listens.
func NewBrowser(t *testing.T, conn *nats.Conn, connect func(inbox string) (string, error)) *Browser {
	t.Helper()
	inbox, err := conn.SubscribeSync(conn.NewInbox())
	check.NoError(t, err)
	subject, err := connect(inbox.Subject)
	check.NoError(t, err)
	return &Browser{t: t, conn: conn, inbox: inbox, subject: subject}
}

// Send sends a frame to the room.
func (b *Browser) Send(kind byte, data string) {
	b.t.Helper()
	check.NoError(b.t, b.conn.Publish(b.subject, append([]byte{kind}, data...)))
}

// Do sends an action, in JSON, to the room.
func (b *Browser) Do(action string) {
	b.t.Helper()
	b.Send(api.FrameText, action)
}

// Await reads frames up to the first of the given kind that contains text, and returns all that it read.
func (b *Browser) Await(kind byte, text string) (frames string) {
	b.t.Helper()
	for {
		msg, err := b.inbox.NextMsg(30 * time.Second)
		if err != nil {
			b.t.Fatalf("no frame %c with %q came, only:\n%s", kind, text, frames)
		}
		frames += string(msg.Data) + "\n"
		var message struct{ Table *room.TableView }
		if msg.Data[0] == api.FrameText {
			check.NoError(b.t, json.Unmarshal(msg.Data[1:], &message))
		}
		if message.Table != nil {
			b.Table = *message.Table
		}
		if msg.Data[0] == kind && strings.Contains(string(msg.Data[1:]), text) {
			return frames
		}
	}
}

// See is Await for a frame of JSON.
func (b *Browser) See(text string) (frames string) {
	b.t.Helper()
	return b.Await(api.FrameText, text)
}
