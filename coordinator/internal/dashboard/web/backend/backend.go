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

// Limits on requests in progress. The club has a limit of its own, so that a slow report keeps nobody out of a room.
const (
	maxQueries      = 16
	maxClubRequests = 64
)

// Client asks the leading coordinator. Its methods return api's errors for what is not found or is refused.
type Client struct {
	conn          *broker.Conn
	queries, club *semaphore.Weighted
}

// New returns a client that uses conn.
func New(conn *broker.Conn) *Client {
	return &Client{conn: conn, queries: semaphore.NewWeighted(maxQueries), club: semaphore.NewWeighted(maxClubRequests)}
}

// Conn returns the connection, for what is read from the store itself.
func (c *Client) Conn() *broker.Conn { return c.conn }

// Query returns the JSON that answers a query about tournaments or workers.
func (c *Client) Query(ctx context.Context, q api.Query) (json.RawMessage, error) {
	return c.call(ctx, c.queries, wire.QuerySubject, q)
}

// Club returns the JSON that answers a request to the rooms or the ladder.
func (c *Client) Club(ctx context.Context, request api.ClubRequest) (json.RawMessage, error) {
	return c.call(ctx, c.club, wire.ClubSubject, request)
}

// Get sends a query and decodes the answer.
func Get[T any](ctx context.Context, c *Client, q api.Query) (value T, err error) {
	body, err := c.Query(ctx, q)
	if err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}

func (c *Client) call(ctx context.Context, limit *semaphore.Weighted, subject string, request any) (json.RawMessage, error) {
	if err := limit.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer limit.Release(1)
	// The coordinator goes on working after a viewer leaves, so the request counts against the limit until it is answered.
	answer, err := broker.CallOnce[api.Answer](context.WithoutCancel(ctx), c.conn, subject, request)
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
