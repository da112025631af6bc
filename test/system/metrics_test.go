package system

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestACoordinatorIsReadyAgainWhenNATSIsBack(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewClusterWithNATS(harness.DirWithConfig(t, harness.ThreeEngines))
	c.StartAs("admin", "submit", "t.yaml").Wait(0)
	readyz := func(want int) {
		check.Eventually(t, fmt.Sprint("/readyz is ", want), func() bool { status, _ := c.Coordinator.Get("/readyz"); return status == want })
	}
	c.NATS.Kill()
	readyz(503)
	c.Coordinator.AwaitStderr("work is held up")
	c.StartNATS()
	readyz(200)
	c.AwaitStatus("waiting: no worker is connected")
}

func TestMetricsAndProbes(t *testing.T) {
	t.Parallel() // a smoke test, which -short runs too
	c, w, r := harness.FinishedCluster(t)
	for series, want := range map[string]float64{
		harness.CommittedGames: 60, "outflank_game_duration_seconds_count": 60, "outflank_workers": 1, "outflank_slots": 1,
		`outflank_tournaments{state="finished"}`: 1, `outflank_tournament_played_games{tournament="t"}`: 60,
	} {
		check.Equal(t, series, c.Coordinator.Metric(series), want)
	}
	middle := r.Standings[1]
	labels := fmt.Sprintf(`{engine=%q,tournament="t"}`, middle.Name)
	check.Equal(t, "points", c.Coordinator.Metric("outflank_engine_points"+labels), middle.Points)
	check.Equal(t, "Elo", c.Coordinator.Metric("outflank_engine_elo"+labels), *middle.Elo)
	check.Equal(t, "the worker's games", w.Metric(`outflank_worker_games_total{termination="normal"}`), 60)
	moves := 0
	for _, g := range c.Games("games.jsonl") {
		moves += len(g.Moves)/2 - g.OpeningPlies
	}
	check.Equal(t, "moves timed", w.Metric("outflank_worker_move_duration_seconds_count"), float64(moves))

	docs, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "metrics.md"))
	check.NoError(t, err)
	for _, p := range []*harness.Process{c.Coordinator, w} {
		for _, path := range []string{"/healthz", "/readyz"} {
			status, _ := p.Get(path)
			check.Equal(t, path, status, 200)
		}
		_, text := p.Get("/metrics")
		for line := range strings.Lines(text) {
			if words := strings.Fields(line); words[1] == "TYPE" && !strings.HasPrefix(words[2], "outflank_process_") &&
				(!strings.HasPrefix(words[2], "outflank_") || !strings.Contains(string(docs), "`"+words[2]+"`")) {
				t.Errorf("%s is misnamed or undocumented", words[2])
			}
		}
	}
	c.Coordinator.Kill()
	check.Eventually(t, "the worker is not ready", func() bool { status, _ := w.Get("/readyz"); return status == 503 })
	status, _ := w.Get("/healthz")
	check.Equal(t, "/healthz without a coordinator", status, 200)
}

func TestLabelsAreBounded(t *testing.T) {
	harness.Parallel(t)
	var config strings.Builder
	config.WriteString("games: 2\nopenings: none\nengines:\n")
	for i := range 120 {
		fmt.Fprintf(&config, "  - {name: e%d, builtin: greedy}\n", i)
	}
	c := harness.NewCluster(harness.DirWithConfig(t, config.String()))
	c.Write("small.yaml", harness.ThreeEngines+"openings: none")
	for i := range 22 {
		c.StartAs("admin", "submit", "small.yaml", "--set", fmt.Sprint("name=n", i)).Wait(0)
	}
	check.Equal(t, "pairings in a report of over a megabyte", len(c.StartAs("admin", "submit", "t.yaml", "--json").Wait(0).Report().Pairings), 7140)
	_, text := c.Coordinator.Get("/metrics")
	check.Equal(t, "labelled tournaments", strings.Count(text, "outflank_tournament_played_games{"), 20)
	check.Equal(t, "labelled engines", strings.Count(text, "outflank_engine_points{"), 100+19*3)
}

func TestLogsInJSON(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Run(2, "coordinator", "--log-format", "xml").StderrHas("use text or json")
	d.Env = append(d.Env, "OUTFLANK_LOG_FORMAT=json")
	c := &harness.Cluster{Dir: d, Coordinator: d.Start("coordinator", "--listen", ":0")}
	c.URL = c.Coordinator.AwaitStderr(`"url":"(nats://[^"]+)`)
	w := c.StartWorker("a \"b\"")
	c.Finish(c.SubmitAndWait())
	w.StderrHas(`"worker":"a \"b\""`)
	for _, p := range []*harness.Process{w, c.Coordinator, d.Run(2, "coordinator", "--listen", ":0").StderrHas("in use")} {
		p.Kill()
		for line := range strings.Lines(p.Stderr.String()) {
			var record struct{ Time, Level, Msg string }
			if json.Unmarshal([]byte(line), &record) != nil || record.Time == "" || record.Level == "" || record.Msg == "" {
				t.Errorf("not a record: %s", line)
			}
		}
	}
}
