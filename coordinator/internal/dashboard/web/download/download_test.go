package download

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend/backendtest"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// start serves the downloads of a tournament whose latest run is its third. Exporting the engine "broken" fails after one game.
func start(t *testing.T) *httptest.Server {
	conn := brokertest.Connect(t)
	backendtest.Answer(t, conn, wire.QuerySubject, func(q api.Query) any {
		if q.Topic == api.OfConfig {
			return "name: t\n"
		}
		summary := api.Summary{Names: []string{"a", "broken"}}
		summary.Name, summary.Run = "t", 3
		return summary
	})
	export := func(_ context.Context, _ *broker.Conn, run, engine string, visit func(*gamefile.Game) error) error {
		game := gamefile.Game{ID: run}
		game.Black, game.White, game.Start = engine, "b", board.Othello.Start()
		if err := visit(&game); err != nil || engine != "broken" {
			return err
		}
		return errors.New("the log cannot be read")
	}
	mux := http.NewServeMux()
	for _, r := range New(conn, backend.New(conn), Exporters{Run: export}).RunRoutes() {
		mux.Handle(r.Path, r)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func TestDownloadsHaveSafeNamesAndTheRightContent(t *testing.T) {
	server := start(t)
	for _, c := range []struct{ path, disposition, content string }{
		{"/tournaments/..%2Fa:b/config.yaml", "attachment; filename=---a-b.yaml", "name: t\n"},
		{"/tournaments/t/export?engine=a", "attachment; filename=t.jsonl", `"id":"t@3"`},
		{"/tournaments/t/export?engine=a&format=pgn", "attachment; filename=t.pgn", `[Black "a"]`},
		{"/tournaments/t/export?engine=a&opponent=y", "", `has no engine \"y\"`},
		{"/tournaments/t/export?colour=white", "", "name that with engine"},
		{"/tournaments/t/parameters.csv", "", "is no tune"},
		{"/tournaments/t/export?engine=z", "", `has no engine \"z\"`},
	} {
		response, err := server.Client().Get(server.URL + c.path)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		if got := response.Header.Get("Content-Disposition"); err != nil || got != c.disposition || !strings.Contains(string(body), c.content) {
			t.Errorf("%s gives %q, %s, %v", c.path, got, body, err)
		}
	}
}

func TestAFailedExportIsCutOffAndFreesItsPlace(t *testing.T) {
	server := start(t)
	for range maxExports + 1 {
		response, err := server.Client().Get(server.URL + "/tournaments/t/export?engine=broken")
		if err != nil {
			t.Fatal(err)
		}
		_, err = io.ReadAll(response.Body)
		response.Body.Close()
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("reading a failed export gives %v", err)
		}
	}
}
