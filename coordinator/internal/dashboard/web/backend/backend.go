// Package backend sends the web server's requests over NATS to whichever
// coordinator leads, and limits how many are in progress at once.
package backend

import (
	"context"
	"encoding/json"

	"golang.org/x/sync/semaphore"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Limits on requests in progress. The club and contests have their own, so that a slow report keeps nobody out of a
// room and delays no entry.
const (
	maxQueries         = 16
	maxClubRequests    = 64
	maxContestRequests = 64
)

// Client asks the leading coordinator. Its methods return api's errors for what is not found or is refused.
type Client struct {
	conn                    *broker.Conn
	queries, club, contests *semaphore.Weighted
	asHost                  bool
}

// New returns a client that uses conn.
func New(conn *broker.Conn) *Client {
	return &Client{conn: conn, queries: semaphore.NewWeighted(maxQueries), club: semaphore.NewWeighted(maxClubRequests), contests: semaphore.NewWeighted(maxContestRequests)}
}

// As returns a client that asks in a caller's name, and so also finds the tournaments of the contests that they host.
// The zero Caller stands for the holder of the connection.
func (c *Client) As(caller wire.Caller) *Client {
	other := *c
	other.conn, other.asHost = c.conn.As(caller), true
	return &other
}

// Conn returns the connection, for what is read from the store itself.
func (c *Client) Conn() *broker.Conn { return c.conn }

// Query returns the JSON that answers a query about tournaments or workers.
func (c *Client) Query(ctx context.Context, q api.Query) (json.RawMessage, error) {
	q.AsHost = c.asHost
	return c.call(ctx, c.queries, broker.CallOnce, wire.QuerySubject, q)
}

// Club returns the JSON that answers a request to the rooms or the ladder.
func (c *Client) Club(ctx context.Context, request api.ClubRequest) (json.RawMessage, error) {
	return c.call(ctx, c.club, broker.CallOnce, wire.ClubSubject, request)
}

// Contest returns the JSON that answers a request about a contest. An entry waits out a change of leader, which
// spares its sender a second upload.
func (c *Client) Contest(ctx context.Context, request wire.ContestRequest) (json.RawMessage, error) {
	if request.Action == wire.ContestEnter {
		return c.call(ctx, c.contests, broker.Call, wire.ContestSubject, request)
	}
	return c.call(ctx, c.contests, broker.CallOnce, wire.ContestSubject, request)
}

// Get sends a query and decodes the answer.
func Get[T any](ctx context.Context, c *Client, q api.Query) (value T, err error) {
	body, err := c.Query(ctx, q)
	if err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}

type sender func(ctx context.Context, conn *broker.Conn, subject string, request any) (api.Answer, error)

func (c *Client) call(ctx context.Context, limit *semaphore.Weighted, send sender, subject string, request any) (json.RawMessage, error) {
	if err := limit.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer limit.Release(1)
	// The coordinator goes on working after a viewer leaves, so the request counts against the limit until it is answered.
	answer, err := send(context.WithoutCancel(ctx), c.conn, subject, request)
	switch {
	case err != nil:
		return nil, err
	case answer.Missing != "":
		return nil, answer.Missing
	case answer.Refused != nil:
		return nil, answer.Refused
	}
	return answer.Body, nil
}
