package admin

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend/backendtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

const goodConfig = "name: t\ngames: 2\nengines:\n  - builtin: greedy\n  - builtin: positional\n"

func TestAdminRoutes(t *testing.T) {
	conn := brokertest.Connect(t)
	if _, err := conn.JS.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: wire.FileBucket}); err != nil {
		t.Fatal(err)
	}
	backendtest.Answer(t, conn, wire.QuerySubject, func(q api.Query) any {
		if q.Run != "t" && q.Run != "t@2" {
			return api.NotFound("no such tournament")
		}
		var summary api.Summary
		summary.Name, summary.State, summary.Reason = "t", report.Running, "hidden"
		return summary
	})
	changes := make(chan map[string]any, 1)
	for _, subject := range []string{wire.SubmitSubject, wire.StateSubject, wire.PrioritySubject} {
		_, err := broker.Serve(conn, subject, func(request map[string]any) (report.Progress, error) {
			changes <- request
			return report.Progress{Name: "t", Run: 2, Reason: "a secret"}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	mux := http.NewServeMux()
	for _, r := range Routes(conn, backend.New(conn)) {
		mux.Handle(r.Method+" "+r.Path, r)
	}
	for _, c := range []struct {
		request, body string
		status        int
		reply         string
		// The coordinator gets a request with this field and value, or none if field is empty.
		field string
		value any
	}{
		{"POST /tournaments", goodConfig, 200, `"reason":"hidden"`, "name", "t"},
		{"POST /tournaments", goodConfig + "gamez: 1\n", 400, `"error":"the config has 1 mistake","problems":[{"line":6,"column":1,`, "", nil},
		{"POST /check", goodConfig, 200, `a config that differs ends that run`, "", nil},
		{"POST /check", goodConfig + "gamez: 1\n", 200, `"problems":[{"line":6,`, "", nil},
		{"POST /tournaments/t/pause", "", 200, `"reason":"hidden"`, "state", "paused"},
		{"POST /tournaments/t/resume", "", 200, `"reason":"hidden"`, "state", "running"},
		{"POST /tournaments/other/cancel", "", 404, "no such tournament", "state", "cancelled"},
		{"PUT /tournaments/t/priority", `{"priority": 7}`, 200, `"name":"t"`, "priority", 7.0},
		{"PUT /tournaments/t/priority", `{"priority": 1.5}`, 400, "a whole number", "", nil},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(c.body)))
		if w.Code != c.status || !strings.Contains(w.Body.String(), c.reply) {
			t.Errorf("%s gives %d %s", c.request, w.Code, w.Body)
		}
		var change map[string]any
		select {
		case change = <-changes:
		default:
		}
		if (change == nil) != (c.field == "") || change[c.field] != c.value {
			t.Errorf("%s sent the coordinator %v", c.request, change)
		}
	}
}
