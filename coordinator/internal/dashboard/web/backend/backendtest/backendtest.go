// Package backendtest lets a test play the coordinator, over a real NATS server.
package backendtest

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
)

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
