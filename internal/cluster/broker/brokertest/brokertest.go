// Package brokertest gives tests a real NATS server.
package brokertest

import (
	"log/slog"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
)

// Connect starts a NATS server that lasts as long as the test, and connects to it.
func Connect(t testing.TB) *broker.Conn {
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
