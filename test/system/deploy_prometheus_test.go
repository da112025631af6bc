package system

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

func TestPromtoolAcceptsTheMetrics(t *testing.T) {
	promtool := testenv.Program(t, "promtool", "prometheus")
	c, w, _ := playedCluster(t)
	for _, p := range []*process{c.coordinator, w} {
		_, text := p.get("/metrics")
		check := c.command(promtool, "check", "metrics")
		check.cmd.Stdin = strings.NewReader(text)
		check.start().wait(0)
	}
}

func TestPromtoolAcceptsTheScrapeConfigAndTheRules(t *testing.T) {
	promtool, d := testenv.Program(t, "promtool", "prometheus"), newDesk(t)
	contains(t, d.tool(promtool, "check", "config", inRepo(t, "deploy/prometheus.yml")), "1 rule files found")
	d.tool(promtool, "test", "rules", inRepo(t, "deploy/prometheus/alerts_test.yml"))
	for line := range strings.Lines(readRepo(t, "deploy/prometheus/alerts.yml")) {
		if _, name, ok := strings.Cut(line, "- alert: "); ok {
			contains(t, readRepo(t, "deploy/prometheus/alerts_test.yml"), "alertname: "+name)
		}
	}
}
