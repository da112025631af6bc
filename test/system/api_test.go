package system

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// promisedRoutes repeats the documented routes, so that removing or renaming one fails a test.
const promisedRoutes = `DELETE /tokens/{holder}, GET /events, GET /live, GET /log, GET /log/main, GET /openapi.json, GET /overview, GET /session, ` +
	`GET /tokens, GET /tournaments, GET /tournaments/{name}, ` +
	`GET /tournaments/{name}/config.yaml, GET /tournaments/{name}/crosstable, GET /tournaments/{name}/engine, GET /tournaments/{name}/explain, GET /tournaments/{name}/export, ` +
	`GET /tournaments/{name}/forfeits, GET /tournaments/{name}/games, GET /tournaments/{name}/games/{id}, GET /tournaments/{name}/games/{id}/analysis, ` +
	`GET /tournaments/{name}/history, GET /tournaments/{name}/openings, GET /tournaments/{name}/opponents, GET /tournaments/{name}/pairings, ` +
	`GET /tournaments/{name}/parameters.csv, ` +
	`GET /tournaments/{name}/report.html, GET /tournaments/{name}/rounds, GET /tournaments/{name}/standings.csv, GET /tournaments/{name}/summary, GET /workers, ` +
	`POST /check, POST /tokens, POST /tournaments, POST /tournaments/{name}/cancel, POST /tournaments/{name}/pause, POST /tournaments/{name}/resume, PUT /tournaments/{name}/priority`

// forbidOthers changes a document's schemas to refuse any field that they do not describe.
func forbidOthers(node any) {
	if object, ok := node.(map[string]any); ok {
		for _, child := range object {
			forbidOthers(child)
		}
		if object["properties"] != nil {
			object["additionalProperties"] = false
		}
	}
}

// schemaChecker gives a function that checks a reply against the OpenAPI document.
func schemaChecker(s harness.Dashboard) func(op harness.Operation, response, text string, header http.Header) {
	document, compiler := harness.Fetch[any](s, "/openapi.json"), jsonschema.NewCompiler()
	forbidOthers(document)
	check.NoError(s, compiler.AddResource("api.json", document))
	return func(op harness.Operation, response, text string, header http.Header) {
		s.Helper()
		media, _, _ := strings.Cut(header.Get("Content-Type"), ";")
		content, described := op.Responses[response].Content[media]
		if !described {
			s.Errorf("%s gives %s, which is not described", op.OperationID, media)
		} else if content.Schema.Ref != "" {
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
			check.NoError(s, err)
			if err := compiler.MustCompile("api.json" + content.Schema.Ref).Validate(value); err != nil {
				s.Errorf("%s: %v", op.OperationID, err)
			}
		}
	}
}

func TestTheOpenAPIDocumentHoldsToTheRoutes(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "format: swiss\n"+harness.BotConfig(t, "crash")+"  - builtin: random\n")
	s := d.PlayAndServe()
	admin, id := "Bearer "+d.Read("outflank-data/admin.token"), harness.Fetch[harness.Page[harness.Game]](s, "/tournaments/t/games").Items[0].ID
	operations, checkSchema := s.Operations(), schemaChecker(s)
	maps.DeleteFunc(operations, func(route string, _ harness.Operation) bool { return isContestRoute(route) }) // they need a contest
	check.Equal(t, "the routes", strings.Join(slices.Sorted(maps.Keys(operations)), ", "), promisedRoutes)

	s.Expect(http.StatusOK, http.MethodPost, "/api/v1/tournaments", "name: long\n"+harness.EndlessMatch, "Authorization", admin)
	check.Eventually(t, "a game is live", func() bool { return strings.Contains(s.Get("/live"), `"previous"`) })
	for route, op := range operations {
		method, path, _ := strings.Cut(route, " ")
		name, body := "t", map[string]string{"POST /check": "games: 3", "POST /tournaments": "name: long\n" + harness.EndlessMatch, "PUT /tournaments/{name}/priority": `{"priority": 2}`}[route]
		if method != http.MethodGet {
			name = "long"
			s.Expect(http.StatusOK, http.MethodPost, "/api/v1/tournaments/long/resume", "", "Authorization", admin)
		}
		path = "/api/v1" + strings.NewReplacer("{name}", name, "{id}", id).Replace(path)
		conforms := func(status int, response, query string) {
			t.Helper()
			text, header := s.Expect(status, method, path+query, body, "Authorization", admin)
			checkSchema(op, response, text, header)
		}
		conforms(http.StatusBadRequest, "default", "?nonsense=1")
		if route == "GET /events" || strings.HasSuffix(route, "/parameters.csv") || strings.Contains(route, " /tokens") {
			continue // these have tests of their own
		}
		conforms(http.StatusOK, "200", "")
		for _, p := range op.Parameters {
			for _, choice := range p.Schema.Enum {
				if p.Name == "colour" || choice == "win" || choice == "loss" {
					conforms(http.StatusOK, "200", "?engine=bot&"+p.Name+"="+choice)
				} else {
					conforms(http.StatusOK, "200", "?"+p.Name+"="+choice)
				}
			}
			if p.Schema.Maximum > 0 {
				conforms(http.StatusOK, "200", fmt.Sprint("?", p.Name, "=", p.Schema.Maximum))
				conforms(http.StatusBadRequest, "default", fmt.Sprint("?", p.Name, "=", p.Schema.Maximum+1))
			}
		}
		if strings.Contains(route, "{name}") {
			path = strings.Replace(path, "/tournaments/"+name, "/tournaments/nothing", 1)
			conforms(http.StatusNotFound, "default", "")
		}
	}
	s.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/nothing", "")
	s.Expect(http.StatusMethodNotAllowed, http.MethodDelete, "/api/v1/tournaments/t", "")
}

// checkAPIAgainstGames checks what the API says of a run against the run's exported games.
func checkAPIAgainstGames(s harness.Dashboard, d *harness.Dir, run string) {
	s.Helper()
	at := "/tournaments/" + run
	d.Write("api.jsonl", s.Get(at+"/export"))
	games, r := d.GamesAsExported("api.jsonl"), harness.Fetch[report.Report](s, at)
	d.CheckReport(r, games)
	finds := func(filter url.Values, keep func(harness.Game) bool) {
		s.Helper()
		var got, want []string
		for _, g := range games {
			if keep(g) {
				want = append(want, fmt.Sprint(g.ID, g.Black, g.White, g.Margin, g.Termination))
			}
		}
		for total := 1; len(got) < total; {
			p := harness.Fetch[harness.Page[harness.Game]](s, fmt.Sprint(at, "/games?limit=37&order=newest&offset=", len(got), "&", filter.Encode()))
			for _, g := range p.Items {
				got = append(got, fmt.Sprint(g.ID, g.Black, g.White, g.Margin, g.Termination))
			}
			total = p.Total
		}
		check.Equal(s, run+" "+filter.Encode(), slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	}
	finds(nil, func(harness.Game) bool { return true })
	finds(url.Values{"result": {"white"}, "termination": {"normal"}}, func(g harness.Game) bool { return g.Margin < 0 && g.Termination == "normal" })
	if !d.AnyStart {
		finds(url.Values{"opening": {games[0].Moves[:6]}}, func(g harness.Game) bool { return g.Moves[:6] == games[0].Moves[:6] })
	}
	history := harness.Fetch[struct{ Games []int64 }](s, at+"/history").Games
	check.Equal(s, "the history rises to the end", slices.IsSorted(history) && history[len(history)-1] == r.Games, true)
	cross := harness.Fetch[harness.Page[struct{ Points []float64 }]](s, at+"/crosstable").Items
	for i, standing := range r.Standings {
		name, query := standing.Name, "?engine="+url.QueryEscape(standing.Name)
		lost := func(g harness.Game) bool { return g.Black == name && g.Margin < 0 || g.White == name && g.Margin > 0 }
		finds(url.Values{"engine": {name}, "result": {"loss"}}, lost)
		check.Equal(s, "forfeits", harness.Fetch[harness.Page[harness.Game]](s, at+"/forfeits"+query).Total, int(standing.Forfeits))
		e := harness.Fetch[struct{ Black, White report.Record }](s, at+"/engine"+query)
		var asBlack, inRow float64
		for _, g := range games {
			if g.Black == name {
				asBlack += g.Result
			}
		}
		for _, points := range cross[i].Points {
			inRow += points
		}
		check.Equal(s, "points by colour and in the crosstable", []float64{e.Black.Points, e.White.Points, inRow}, []float64{asBlack, standing.Points - asBlack, standing.Points})
		for _, list := range []string{"/opponents", "/openings"} {
			var points float64
			for _, item := range harness.Fetch[harness.Page[report.Record]](s, at+list+query+"&limit=500").Items {
				points += item.Points
			}
			check.Equal(s, "points of "+list, points, standing.Points)
		}
	}
	for _, want := range []harness.Game{games[0], games[len(games)-1]} {
		got := harness.Fetch[harness.Game](s, at+"/games/"+want.ID)
		check.Equal(s, "a game", []any{got.Start, got.Moves, got.MoveMS, got.Worker, got.Stderr}, []any{want.Start, want.Moves, want.MoveMS, want.Worker, want.Stderr})
	}
}

func TestTheAPIAgreesWithTheGames(t *testing.T) {
	harness.Parallel(t)
	const two = "engines: [{builtin: random}, {builtin: greedy}]\n"
	for name, config := range map[string]string{
		"forfeits and a withdrawal": harness.BotConfig(t, "crash") + "  - builtin: random\n  - command: ./missing\n",
		"a test that stops early":   "format: match\nsprt: {bounds: [0, 50]}\n" + two,
		"a gauntlet":                "format: gauntlet\nopenings: {random: 12}\n" + harness.ThreeEngines,
		"a knockout":                "format: knockout\n" + harness.ThreeEngines,
		"set-up positions":          "games: 12\nopenings: {file: book.obf}\n" + two,
	} {
		t.Run(name, func(t *testing.T) {
			d := harness.DirWithConfig(t, config)
			d.AnyStart = strings.Contains(config, "obf")
			d.Write("book.obf", setUpPositions)
			s := d.PlayAndServe("--json")
			check.Equal(t, "the report", harness.Fetch[report.Report](s, "/tournaments/t"), s.Server.Report())
			checkAPIAgainstGames(s, d, "t")
		})
	}
}

func TestTheAPIFollowsNewRunsAndVoidedGames(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, harness.ThreeEngines))
	s, first := c.Coordinator.Dashboard(), c.StartWorker("first")
	c.Finish(c.SubmitAndWait())
	checkAPIAgainstGames(s, c.Dir, "t")
	first.Kill()
	c.StartWorker("second")
	c.Finish(c.SubmitAndWait("--set", "games=30"))
	checkAPIAgainstGames(s, c.Dir, "t")
	c.Admin("void", "t", "--worker", "first")
	c.Finish(c.SubmitAndWait("--set", "games=30"))
	checkAPIAgainstGames(s, c.Dir, "t@1")
	checkAPIAgainstGames(s, c.Dir, "t")
	check.Equal(t, "the voided worker's games", strings.Count(c.Read("api.jsonl"), `"first"`), 0)
}

func TestADataDirectoryIsBrowsedAsItIs(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Play()
	d.Write("long.yaml", harness.EndlessMatch)
	p := d.Start("run", "long.yaml")
	p.AwaitMetric(harness.CommittedGames, 2)
	check.Contains(t, p.Dashboard().Get("/tournaments"), `"name":"t"`, `"name":"long"`)
	p.Signal(os.Interrupt).Wait(130)
	before := d.Run(0, "status", "--json").Stdout.String()

	for _, args := range [][]string{{"dashboard"}, {"run", "t.yaml", "--stay"}} {
		p = d.Start(args...)
		p.AwaitStderr("Ctrl-C")
		s := p.Dashboard()
		checkAPIAgainstGames(s, d, "t")
		check.Contains(t, s.Get("/tournaments?phase=queued"), `"name":"long"`, "stopped; run its config again")
		check.Contains(t, s.Get("/tournaments/long"), "stopped; run its config again")
		if args[0] == "dashboard" {
			s.Expect(http.StatusUnauthorized, http.MethodPost, "/api/v1/tournaments/long/cancel", "", "Authorization", "Bearer "+d.Read("outflank-data/admin.token"))
		}
		p.Signal(os.Interrupt).Wait(0)
		check.Equal(t, "the status", d.Run(0, "status", "--json").Stdout.String(), before)
	}
}

func TestRunMovesToAnotherPortIfTheDefaultIsTaken(t *testing.T) {
	harness.Parallel(t)
	urls := map[string]bool{}
	for range 2 {
		d := harness.DirWithConfig(t, harness.ThreeEngines)
		d.Env = append(d.Env, "OUTFLANK_HTTP=")
		s := d.PlayAndServe()
		check.Contains(t, s.Get("/tournaments/t"), `"finished"`)
		urls[s.URL] = true
	}
	check.Equal(t, "addresses", len(urls), 2)
}

func TestAStandbyShowsWhatTheLeaderHas(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewClusterWithNATS(harness.DirWithConfig(t, harness.ThreeEngines))
	standby := c.Start("coordinator", "--nats", c.URL, "--admin-token-file", "admin.token")
	standby.AwaitStderr("standing by")
	c.StartWorker("w")
	check.Contains(t, c.Coordinator.Dashboard().Get("/session"), `"admin_enabled":false`)
	s := standby.Dashboard()
	next, stop := s.Watch("/tournaments/t?brief=true")
	defer stop()
	check.Equal(t, "the status before", next().Status, http.StatusNotFound)
	s.Expect(http.StatusOK, http.MethodPost, "/api/v1/tournaments", "name: t\n"+harness.ThreeEngines, "Authorization", "Bearer "+c.Read("admin.token"))
	for r := new(report.Report); r.State != report.Finished; {
		check.NoError(t, json.Unmarshal(next().Body, r))
	}
	checkAPIAgainstGames(s, c.Dir, "t")
}

func TestTheListNamesTheWinnerOfAClass(t *testing.T) {
	harness.Parallel(t)
	config := "games: 4\nengines:\n  - {name: best, builtin: search, level: 4}\n"
	for i := range 30 {
		config += fmt.Sprintf("  - {name: e%d, builtin: random}\n", i)
	}
	list := harness.Fetch[harness.Page[struct{ Leader string }]](harness.DirWithConfig(t, config).PlayAndServe(), "/tournaments")
	check.Equal(t, "the winner", list.Items[0].Leader, "best")
}
