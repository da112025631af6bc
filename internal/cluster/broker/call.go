package broker

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// A reply is a series of frames, each starting with one of these bytes. Frames let
// a reply be larger than a NATS message, and let a caller tell a slow answer from a
// dead coordinator.
const (
	frameMore     = 'm' // a part of the body; an empty one shows that the coordinator is alive
	framePlain    = 'j' // the last part of JSON
	frameZipped   = 'z' // the last part of gzipped JSON
	frameFailure  = 'f'
	frameBadInput = 'i'
	frameAgain    = 'a' // a failure that is worth retrying

	frameSize  = 512 << 10
	maxSilence = 3 * time.Second
)

// ErrNoCoordinator means that nobody answered a call.
var ErrNoCoordinator = errors.New("no coordinator is answering")

// errNobodyListens is ErrNoCoordinator where the server has said so at once.
var errNobodyListens = fmt.Errorf("%w", ErrNoCoordinator)

// Serve answers calls on a subject, each in its own goroutine.
func Serve[Request, Reply any](c *Conn, subject string, handle func(Request) (Reply, error)) (*nats.Subscription, error) {
	return c.NATS.Subscribe(subject, answerWith(func(_ wire.Caller, request Request) (Reply, error) { return handle(request) }))
}

// ServeCallers is Serve for the holders of named tokens too, and tells handle who calls.
func ServeCallers[Request, Reply any](c *Conn, subject string, handle func(wire.Caller, Request) (Reply, error)) ([]*nats.Subscription, error) {
	return c.SubscribeCallers(subject, answerWith(handle))
}

// SubscribeCallers takes the requests to an admin's or a worker's subject, from shared and named tokens.
func (c *Conn) SubscribeCallers(subject string, handle nats.MsgHandler) (subscriptions []*nats.Subscription, _ error) {
	subjects := []string{subject, wire.FromAny(wire.Worker, subject)}
	if strings.HasPrefix(subject, wire.AdminPrefix) {
		subjects = []string{subject, wire.FromAny(wire.Admin, subject), wire.FromAny(wire.Author, subject)}
	}
	for _, subject := range subjects {
		s, err := c.NATS.Subscribe(subject, handle)
		if err != nil {
			return subscriptions, err
		}
		subscriptions = append(subscriptions, s)
	}
	return subscriptions, nil
}

// ForAdmins returns a handler for ServeCallers that refuses authors.
func ForAdmins[Request, Reply any](handle func(Request) (Reply, error)) func(wire.Caller, Request) (Reply, error) {
	return func(by wire.Caller, request Request) (reply Reply, _ error) {
		if by.Role == wire.Author {
			return reply, input.Errorf("only an admin may do that, and %s is an author", by.Name)
		}
		return handle(request)
	}
}

func answerWith[Request, Reply any](handle func(wire.Caller, Request) (Reply, error)) nats.MsgHandler {
	return func(msg *nats.Msg) {
		// A reply that fails to leave looks like silence, and the caller tries again.
		send := func(kind byte, body []byte) { _ = msg.Respond(append([]byte{kind}, body...)) }
		done := make(chan struct{})
		go func() {
			defer close(done)
			var request Request
			var body []byte
			err := json.Unmarshal(msg.Data, &request)
			if err == nil {
				var reply Reply
				if reply, err = handle(wire.Sender(msg.Subject), request); err == nil {
					body, err = json.Marshal(reply)
				}
			}
			respond(send, body, err)
		}()
		go func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(maxSilence / 4):
					send(frameMore, nil)
				}
			}
		}()
	}
}

func respond(send func(kind byte, body []byte), body []byte, err error) {
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, ErrNotLeader):
		// This coordinator is stopping or has lost the lead. Silence makes the caller try its successor.
	case input.IsError(err):
		send(frameBadInput, []byte(err.Error()))
	case isUnanswered(err):
		send(frameAgain, []byte(err.Error()))
	case err != nil:
		send(frameFailure, []byte(err.Error()))
	case len(body) <= frameSize:
		send(framePlain, body)
	default:
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, _ = w.Write(body) // writing to a buffer cannot fail
		_ = w.Close()
		for zipped.Len() > frameSize {
			send(frameMore, zipped.Next(frameSize))
		}
		send(frameZipped, zipped.Bytes())
	}
}

// Call sends a request to the leading coordinator, and retries while there is
// none. Every request must therefore be safe to repeat.
func Call[Reply any](ctx context.Context, c *Conn, subject string, request any) (reply Reply, err error) {
	// Whether the server is in a cluster is known only while connected, so each try looks again.
	began, limit := time.Now(), Timeout
	waiting := func(err error) bool { return errors.Is(err, ErrNoCoordinator) && time.Since(began) <= limit }
	err = retry.Policy{If: waiting}.Do(ctx, func() (err error) {
		if c.NATS.ConnectedClusterName() != "" {
			limit = clusterTimeout
		}
		reply, err = CallOnce[Reply](ctx, c, subject, request)
		return err
	})
	if errors.Is(err, ErrNoCoordinator) {
		err = fmt.Errorf(`%w after %v; start one with "outflank coordinator"`, err, limit)
	}
	return reply, err
}

// CallOnce is Call without retries. It returns ErrNoCoordinator if nobody answers.
func CallOnce[Reply any](ctx context.Context, c *Conn, subject string, request any) (reply Reply, err error) {
	ctx, cancel := c.UntilRefused(ctx)
	defer cancel()
	data, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	inbox, err := c.NATS.SubscribeSync(c.NATS.NewInbox())
	if err != nil {
		return reply, cmp.Or(context.Cause(c.Refused), ErrNoCoordinator) // a revoked token's connection never comes back
	}
	defer func() { _ = inbox.Unsubscribe() }() // fails only on a closed connection
	if err := c.NATS.PublishRequest(c.subjectOf(subject), inbox.Subject, data); errors.Is(err, nats.ErrMaxPayload) {
		return reply, fmt.Errorf("%w; the NATS server needs a max_payload of at least 1MB", err)
	} else if err != nil {
		return reply, ErrNoCoordinator
	}
	body, err := receive(ctx, inbox)
	if err == nil {
		err = json.NewDecoder(body).Decode(&reply)
	}
	return reply, err
}

func receive(ctx context.Context, inbox *nats.Subscription) (io.Reader, error) {
	var body bytes.Buffer
	for {
		wait, cancel := context.WithTimeout(ctx, maxSilence)
		msg, err := inbox.NextMsgWithContext(wait)
		cancel()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if errors.Is(err, nats.ErrNoResponders) {
			return nil, errNobodyListens
		} else if err != nil || len(msg.Data) == 0 {
			return nil, ErrNoCoordinator
		}
		body.Write(msg.Data[1:])
		switch msg.Data[0] {
		case framePlain:
			return &body, nil
		case frameZipped:
			return gzip.NewReader(&body)
		case frameBadInput:
			return nil, input.Errorf("%s", body.String())
		case frameAgain:
			return nil, fmt.Errorf("%w (the last one could not reach its store: %s)", ErrNoCoordinator, body.String())
		case frameFailure:
			return nil, errors.New(body.String())
		}
	}
}
