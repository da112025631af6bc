package reportfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend/backendtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

const markup = "</script><b>"

// start plays a coordinator with one tournament, "t". It answers most queries with the query itself.
func start(t *testing.T) *backend.Client {
	conn := brokertest.Connect(t)
	backendtest.Answer(t, conn, wire.QuerySubject, func(q api.Query) any {
		var summary api.Summary
		summary.Name, summary.Run = "t", 2
		switch {
		case !strings.HasPrefix(q.Run, "t"):
			return api.NotFound("no such tournament")
		case q.Topic == api.OfSummary:
			return summary
		case q.Topic == api.OfReport:
			return report.Report{Progress: summary.Progress, Standings: []report.Standing{{Name: markup}}}
		}
		return q
	})
	return backend.New(conn)
}

func TestAReportHoldsOneRunAndAllowsOnlyItsOwnScript(t *testing.T) {
	var file strings.Builder
	if err := Write(t.Context(), start(t), &file, "t", "zero"); err != nil {
		t.Fatal(err)
	}
	between := func(open, end string) string {
		return regexp.MustCompile("(?s)" + open + "(.*?)" + end).FindStringSubmatch(file.String())[1]
	}
	if strings.Contains(file.String(), markup) {
		t.Error("an engine's name became markup")
	}
	script, style := between(`<script type="module">`, "</script>"), between("<style>", "</style>")
	if got := between("; script-src ", `"`); got != policyHash(script)+"; style-src "+policyHash(style) {
		t.Errorf("the policy allows %s", got)
	}
	if !strings.Contains(script, "class App") || !strings.Contains(style, ".card") || !strings.Contains(style, ".board") {
		t.Error("a script or a style sheet is missing")
	}
	var data struct {
		Games   api.Query
		Engines []map[api.Topic]api.Query
	}
	if err := json.Unmarshal([]byte(between(`id="data">`, "</script>")), &data); err != nil {
		t.Fatal(err)
	}
	if data.Games.Run != "t@2" || data.Games.Limit != maxGames {
		t.Errorf("the games came from %+v", data.Games)
	}
	if q := data.Engines[0][api.OfEngine]; q.Run != "t@2" || q.Engine != markup || q.Anchor != "zero" {
		t.Errorf("the engine's page came from %+v", q)
	}
}

func TestAFailedReportWritesNothing(t *testing.T) {
	var file bytes.Buffer
	if err := Write(t.Context(), start(t), &file, "other", ""); !errors.Is(err, api.Missing("no such tournament")) || file.Len() > 0 {
		t.Errorf("got %v and %d bytes", err, file.Len())
	}
}
