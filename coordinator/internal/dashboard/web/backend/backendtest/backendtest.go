// Package backendtest lets a test play the coordinator, over a real NATS server.
package backendtest

import (
	"encoding/json"
	"errors"
	"log/slog"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
)

// Connect starts a NATS server that lasts as long as the test, and connects to it.
func Connect(t *testing.T) *broker.Conn {
	t.Helper()
	server, err := broker.Embed(t.TempDir(), nil, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	conn, err := server.Connect()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

// Answer serves the dashboard's requests on a subject. The function
// returns the answer's body, or an error of package api in its place.
func Answer[Request any](t *testing.T, conn *broker.Conn, subject string, answer func(Request) any) {
	t.Helper()
	_, err := broker.Serve(conn, subject, func(request Request) (a api.Answer, err error) {
		body := answer(request)
		if failure, failed := body.(error); failed && (errors.As(failure, &a.Missing) || errors.As(failure, &a.Refused)) {
			return a, nil
		}
		a.Body, err = json.Marshal(body)
		return a, err
	})
	if err != nil {
		t.Fatal(err)
	}
}
