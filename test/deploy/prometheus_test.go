package deploy

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// prometheus is a real server with the shipped config and rules.
type prometheus struct {
	*harness.Dir
	api string
}

func startPrometheus(d *harness.Dir, coordinator *harness.Process, workers ...*harness.Process) prometheus {
	d.Helper()
	program := testenv.Program(d, "prometheus", "prometheus")
	targets := func(processes ...*harness.Process) string {
		var addresses []string
		for _, p := range processes {
			addresses = append(addresses, p.AwaitStderr(`http://(127\.0\.0\.1:\d+)`))
		}
		return check.JSON(addresses)
	}
	d.Write("prometheus/alerts.yml", readRepo(d, "deploy/prometheus/alerts.yml"))
	d.Write("prometheus.yml", strings.NewReplacer("15s", "1s", `["127.0.0.1:8420"]`, targets(coordinator), `["127.0.0.1:8421"]`, targets(workers...)).
		Replace(readRepo(d, "deploy/prometheus.yml")))
	server := d.Command(program, "--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", "--web.listen-address=127.0.0.1:0").Start()
	server.AwaitStderr("Server is ready")
	return prometheus{d, "http://" + server.AwaitStderr(`Listening on" address=(\S+)`) + "/api/v1/"}
}

func (p prometheus) get(path string, data any) {
	p.Helper()
	response, err := http.Get(p.api + path)
	check.NoError(p, err)
	defer response.Body.Close()
	answer := struct {
		Status, Error string
		Data          any
	}{Data: data}
	check.NoError(p, json.NewDecoder(response.Body).Decode(&answer))
	if answer.Status != "success" {
		p.Fatalf("%s: %s", path, answer.Error)
	}
}

// count runs a query, and counts the series that it gives.
func (p prometheus) count(query string) int {
	p.Helper()
	var data struct{ Result []any }
	p.get("query?query="+url.QueryEscape(query), &data)
	return len(data.Result)
}

func (p prometheus) await(query string) {
	p.Helper()
	check.Eventually(p, query+" has an answer", func() bool {
		time.Sleep(100 * time.Millisecond) // leaves the CPU to Prometheus
		return p.count(query) > 0
	})
}

var (
	notSelectors = regexp.MustCompile(`(\w+ by|\bon) \([^)]*\)|\[[^]]*\]|\b(and|or|unless)\b|\w+\(`)
	selector     = regexp.MustCompile(`\b[A-Za-z_][\w:]*(\{[^}]*\})?`)
	legendLabel  = regexp.MustCompile(`\{\{(\w+)\}\}`)
)

// checkQuery runs a query, and each of its selectors alone: Prometheus takes a
// misspelt name for a metric without data.
func (p prometheus) checkQuery(query string) {
	p.Helper()
	p.count(query)
	selectors := selector.FindAllString(notSelectors.ReplaceAllString(query, " "), -1)
	if len(selectors) == 0 {
		p.Errorf("%s names no metric", query)
	}
	for _, s := range selectors {
		if p.count(s) == 0 {
			p.Errorf("no series matches %s, in %s", s, query)
		}
	}
}

func (p prometheus) checkRules() {
	p.Helper()
	var rules struct {
		Groups []struct {
			Rules []struct{ Name, Query, Health, LastError string }
		}
	}
	p.get("rules", &rules)
	check.Equal(p, "rules loaded", len(rules.Groups[0].Rules), strings.Count(p.Read("prometheus/alerts.yml"), "- alert:"))
	for _, rule := range rules.Groups[0].Rules {
		check.Equal(p, "the health of "+rule.Name, rule.Health+rule.LastError, "ok")
		p.checkQuery(rule.Query)
	}
}

func (p prometheus) checkDashboard() {
	p.Helper()
	var dashboard struct {
		Templating struct {
			List []struct{ Name, Type, Query, AllValue string }
		}
		Panels []struct {
			Type, Title string
			Targets     []struct{ Expr, LegendFormat string }
		}
	}
	check.NoError(p, json.Unmarshal([]byte(readRepo(p, "deploy/grafana/dashboard.json")), &dashboard))
	variables := []string{"$__rate_interval", "1m"}
	for _, v := range dashboard.Templating.List {
		if v.Type == "query" {
			metric, label, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(v.Query, "label_values("), ")"), ", ")
			p.checkQuery(metric + "{" + label + `!=""}`)
			variables = append(variables, "$"+v.Name, v.AllValue)
		}
	}
	for _, panel := range dashboard.Panels {
		check.Equal(p, panel.Title+" has queries", len(panel.Targets) > 0, panel.Type != "row")
		for _, target := range panel.Targets {
			query := strings.NewReplacer(variables...).Replace(target.Expr)
			p.checkQuery(query)
			check.Equal(p, query+" has data", p.count(query) > 0, true)
			for _, label := range legendLabel.FindAllStringSubmatch(target.LegendFormat, -1) {
				unlabelled := "(" + query + ") and on (" + label[1] + ") vector(1)"
				check.Equal(p, "series without "+label[1]+" in "+query, p.count(unlabelled), 0)
			}
		}
	}
}

func (p prometheus) checkAutoscaler() {
	p.Helper()
	var adapter struct {
		Rules struct {
			External []struct {
				Series  string `yaml:"seriesQuery"`
				Metrics string `yaml:"metricsQuery"`
			}
		}
	}
	check.NoError(p, yaml.Unmarshal([]byte(readRepo(p, "deploy/prometheus/adapter.yml")), &adapter))
	rule := adapter.Rules.External[0]
	p.checkQuery(rule.Series)
	p.checkQuery(strings.ReplaceAll(rule.Metrics, "<<.LabelMatchers>>", `job="outflank-coordinator"`))
	check.Contains(p, readRepo(p, "deploy/kubernetes/autoscaler.yaml"), "{name: "+rule.Series+"}")
}

func TestEveryQueryRunsOnALiveCluster(t *testing.T) {
	harness.ParallelWaiting(t)
	d, chat := newDeployDir(t), httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(chat.Close)
	d.Env = append(d.Env, "OUTFLANK_NOTIFY="+chat.URL)
	c := harness.NewCluster(d)
	p := startPrometheus(c.Dir, c.Coordinator, c.StartWorker("one"), c.StartWorker("two"))
	c.Write("t.yaml", harness.ThreeEngines)
	c.Finish(c.SubmitAndWait())
	c.Write("t.yaml", "format: match\ngames: 40\nsprt: {bounds: [0, 5]}\nengines: [{builtin: greedy}, {builtin: random}]")
	c.StartAs("admin", "submit", "t.yaml", "--set", "name=test", "--wait").Wait(0)
	// Rates need two scrapes of every process, and the rules a first evaluation.
	p.await("outflank_sprt_llr and on () count(count_over_time(outflank_build_info[1m]) >= 3) == 3")

	p.checkRules()
	p.checkDashboard()
	p.checkAutoscaler()
	if t.Failed() {
		return
	}

	p.await("absent(ALERTS)")
	c.Coordinator.Kill()
	p.await(`ALERTS{alertname="OutflankNoLeader"}`)
}
