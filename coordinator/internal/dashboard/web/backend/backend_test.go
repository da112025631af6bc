package backend

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend/backendtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

func TestAnswersBecomeValuesAndErrors(t *testing.T) {
	conn := brokertest.Connect(t)
	client := New(conn)
	if _, err := client.Query(t.Context(), api.Query{}); !errors.Is(err, broker.ErrNoCoordinator) {
		t.Errorf("with no coordinator: %v", err)
	}
	backendtest.Answer(t, conn, wire.QuerySubject, func(q api.Query) any {
		return map[string]any{"t": api.Overview{Slots: 3}, "gone": api.NotFound("no such run"), "shut": &api.Refusal{Status: http.StatusConflict}}[q.Run]
	})
	if got, err := Get[api.Overview](t.Context(), client, api.Query{Run: "t"}); err != nil || got.Slots != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := client.Query(t.Context(), api.Query{Run: "gone"}); !errors.Is(err, api.Missing("no such run")) {
		t.Errorf("a missing run: %v", err)
	}
	_, err := client.Query(t.Context(), api.Query{Run: "shut"})
	if refusal, ok := errors.AsType[*api.Refusal](err); !ok || refusal.Status != http.StatusConflict {
		t.Errorf("a refusal: %v", err)
	}
}

func TestSlowQueriesKeepNobodyOutOfTheClub(t *testing.T) {
	conn := brokertest.Connect(t)
	client, arrived, finish := New(conn), make(chan struct{}), make(chan struct{})
	backendtest.Answer(t, conn, wire.QuerySubject, func(api.Query) any {
		arrived <- struct{}{}
		<-finish
		return nil
	})
	backendtest.Answer(t, conn, wire.ClubSubject, func(api.ClubRequest) any { return "welcome" })
	viewers, leave := context.WithCancel(t.Context())
	var queries sync.WaitGroup
	for range maxQueries {
		queries.Go(func() {
			if _, err := client.Query(viewers, api.Query{}); err != nil {
				t.Errorf("a query that the coordinator had started was given up: %v", err)
			}
		})
		<-arrived
	}
	leave()
	if body, err := client.Club(t.Context(), api.ClubRequest{}); err != nil || string(body) != `"welcome"` {
		t.Errorf("the club answered %s, %v", body, err)
	}
	if client.queries.TryAcquire(1) {
		t.Error("there is room for a query beyond the limit")
	}
	close(finish)
	queries.Wait()
}
