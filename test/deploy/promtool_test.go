package deploy

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestPromtoolAcceptsTheMetrics(t *testing.T) {
	harness.Parallel(t)
	promtool := testenv.Program(t, "promtool", "prometheus")
	c, w, _ := harness.FinishedCluster(t)
	for _, p := range []*harness.Process{c.Coordinator, w} {
		_, text := p.Get("/metrics")
		lint := c.Command(promtool, "check", "metrics")
		lint.Cmd.Stdin = strings.NewReader(text)
		lint.Start().Wait(0)
	}
}

func TestPromtoolAcceptsTheScrapeConfigAndTheRules(t *testing.T) {
	harness.Parallel(t)
	promtool, d := testenv.Program(t, "promtool", "prometheus"), harness.NewDir(t)
	check.Contains(t, runTool(d, promtool, "check", "config", inRepo(t, "deploy/prometheus.yml")), "1 rule files found")
	runTool(d, promtool, "test", "rules", inRepo(t, "deploy/prometheus/alerts_test.yml"))
	for line := range strings.Lines(readRepo(t, "deploy/prometheus/alerts.yml")) {
		if _, name, ok := strings.Cut(line, "- alert: "); ok {
			check.Contains(t, readRepo(t, "deploy/prometheus/alerts_test.yml"), "alertname: "+name)
		}
	}
}
