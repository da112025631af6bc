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
)

// promisedRoutes spells them out again, so that removing or renaming one fails here.
const promisedRoutes = `GET /events, GET /live, GET /openapi.json, GET /overview, GET /session, GET /tournaments, GET /tournaments/{name}, ` +
	`GET /tournaments/{name}/config.yaml, GET /tournaments/{name}/crosstable, GET /tournaments/{name}/engine, GET /tournaments/{name}/export, ` +
	`GET /tournaments/{name}/forfeits, GET /tournaments/{name}/games, GET /tournaments/{name}/games/{id}, GET /tournaments/{name}/games/{id}/analysis, ` +
	`GET /tournaments/{name}/history, GET /tournaments/{name}/openings, GET /tournaments/{name}/opponents, GET /tournaments/{name}/pairings, ` +
	`GET /tournaments/{name}/report.html, GET /tournaments/{name}/rounds, GET /tournaments/{name}/standings.csv, GET /tournaments/{name}/summary, GET /workers, ` +
	`POST /check, POST /tournaments, POST /tournaments/{name}/cancel, POST /tournaments/{name}/pause, POST /tournaments/{name}/resume, PUT /tournaments/{name}/priority`

type operation struct {
	OperationID string
	Parameters  []struct {
		Name, In string
		Schema   struct {
			Enum    []string
			Maximum int
		}
	}
	Responses map[string]struct {
		Content map[string]struct {
			Schema struct {
				Ref string `json:"$ref"`
			}
		}
	}
}

// operations gives the OpenAPI document's, by their method and path.
func (s site) operations() map[string]operation {
	all := map[string]operation{}
	for path, methods := range fetch[struct {
		Paths map[string]map[string]operation
	}](s, "/openapi.json").Paths {
		for method, op := range methods {
			all[strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api/v1")] = op
		}
	}
	return all
}

// forbidOthers makes the schemas refuse a field that they do not describe.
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

// checker gives a function that holds a reply to what the OpenAPI document says of it.
func (s site) checker() func(op operation, response, text string, header http.Header) {
	document, compiler := fetch[any](s, "/openapi.json"), jsonschema.NewCompiler()
	forbidOthers(document)
	must(s, compiler.AddResource("api.json", document))
	return func(op operation, response, text string, header http.Header) {
		s.Helper()
		media, _, _ := strings.Cut(header.Get("Content-Type"), ";")
		content, described := op.Responses[response].Content[media]
		if !described {
			s.Errorf("%s gives %s, which is not described", op.OperationID, media)
		} else if content.Schema.Ref != "" {
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
			must(s, err)
			if err := compiler.MustCompile("api.json" + content.Schema.Ref).Validate(value); err != nil {
				s.Errorf("%s: %v", op.OperationID, err)
			}
		}
	}
}

func TestTheOpenAPIDocumentHoldsToTheRoutes(t *testing.T) {
	d := deskWith(t, "format: swiss\n"+botConfig(t, "crash")+"  - builtin: random\n")
	s := d.stay()
	admin, id := "Bearer "+d.read("outflank-data/admin.token"), fetch[page[game]](s, "/tournaments/t/games").Items[0].ID
	operations, check := s.operations(), s.checker()
	equal(t, "the routes", strings.Join(slices.Sorted(maps.Keys(operations)), ", "), promisedRoutes)

	s.expect(http.StatusOK, http.MethodPost, "/api/v1/tournaments", "name: long\n"+endless, "Authorization", admin)
	eventually(t, "a game is live", func() bool { return strings.Contains(s.text("/live"), `"previous"`) })
	for route, op := range operations {
		method, path, _ := strings.Cut(route, " ")
		name, body := "t", map[string]string{"POST /check": "games: 3", "POST /tournaments": "name: long\n" + endless, "PUT /tournaments/{name}/priority": `{"priority": 2}`}[route]
		if method != http.MethodGet {
			name = "long"
			s.expect(http.StatusOK, http.MethodPost, "/api/v1/tournaments/long/resume", "", "Authorization", admin)
		}
		path = "/api/v1" + strings.NewReplacer("{name}", name, "{id}", id).Replace(path)
		conforms := func(status int, response, query string) {
			t.Helper()
			text, header := s.expect(status, method, path+query, body, "Authorization", admin)
			check(op, response, text, header)
		}
		if conforms(http.StatusBadRequest, "default", "?nonsense=1"); route == "GET /events" {
			continue // it never ends, and has a test of its own
		}
		conforms(http.StatusOK, "200", "")
		for _, p := range op.Parameters {
			for _, choice := range p.Schema.Enum {
				if choice != "win" && choice != "loss" {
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
	s.expect(http.StatusNotFound, http.MethodGet, "/api/v1/nothing", "")
	s.expect(http.StatusMethodNotAllowed, http.MethodDelete, "/api/v1/tournaments/t", "")
}

// agrees checks what the API says of a run against its exported games.
func (s site) agrees(d *desk, run string) {
	s.Helper()
	at := "/tournaments/" + run
	d.write("api.jsonl", s.text(at+"/export"))
	games, r := d.wholeGames("api.jsonl"), fetch[report.Report](s, at)
	d.recount(r, games)
	finds := func(filter url.Values, keep func(game) bool) {
		s.Helper()
		var got, want []string
		for _, g := range games {
			if keep(g) {
				want = append(want, fmt.Sprint(g.ID, g.Black, g.White, g.Margin, g.Termination))
			}
		}
		for total := 1; len(got) < total; {
			p := fetch[page[game]](s, fmt.Sprint(at, "/games?limit=37&order=newest&offset=", len(got), "&", filter.Encode()))
			for _, g := range p.Items {
				got = append(got, fmt.Sprint(g.ID, g.Black, g.White, g.Margin, g.Termination))
			}
			total = p.Total
		}
		equal(s, run+" "+filter.Encode(), slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	}
	finds(nil, func(game) bool { return true })
	finds(url.Values{"result": {"white"}, "termination": {"normal"}}, func(g game) bool { return g.Margin < 0 && g.Termination == "normal" })
	if !d.setUp {
		finds(url.Values{"opening": {games[0].Moves[:6]}}, func(g game) bool { return g.Moves[:6] == games[0].Moves[:6] })
	}
	history := fetch[struct{ Games []int64 }](s, at+"/history").Games
	equal(s, "the history rises to the end", slices.IsSorted(history) && history[len(history)-1] == r.Games, true)
	cross := fetch[page[struct{ Points []float64 }]](s, at+"/crosstable").Items
	for i, standing := range r.Standings {
		name, query := standing.Name, "?engine="+url.QueryEscape(standing.Name)
		lost := func(g game) bool { return g.Black == name && g.Margin < 0 || g.White == name && g.Margin > 0 }
		finds(url.Values{"engine": {name}, "result": {"loss"}}, lost)
		equal(s, "forfeits", fetch[page[game]](s, at+"/forfeits"+query).Total, int(standing.Forfeits))
		e := fetch[struct{ Black, White report.Record }](s, at+"/engine"+query)
		var asBlack, inRow float64
		for _, g := range games {
			if g.Black == name {
				asBlack += g.Result
			}
		}
		for _, points := range cross[i].Points {
			inRow += points
		}
		equal(s, "points by colour and in the crosstable", []float64{e.Black.Points, e.White.Points, inRow}, []float64{asBlack, standing.Points - asBlack, standing.Points})
		for _, list := range []string{"/opponents", "/openings"} {
			var points float64
			for _, item := range fetch[page[report.Record]](s, at+list+query+"&limit=500").Items {
				points += item.Points
			}
			equal(s, "points of "+list, points, standing.Points)
		}
	}
	for _, want := range []game{games[0], games[len(games)-1]} {
		got := fetch[game](s, at+"/games/"+want.ID)
		equal(s, "a game", []any{got.Start, got.Moves, got.MoveMS, got.Worker, got.Stderr}, []any{want.Start, want.Moves, want.MoveMS, want.Worker, want.Stderr})
	}
}

func TestTheAPIAgreesWithTheGames(t *testing.T) {
	const two = "engines: [{builtin: random}, {builtin: greedy}]\n"
	for name, config := range map[string]string{
		"forfeits and a withdrawal": botConfig(t, "crash") + "  - builtin: random\n  - command: ./missing\n",
		"a test that stops early":   "format: match\nsprt: {bounds: [0, 50]}\n" + two,
		"a gauntlet":                "format: gauntlet\nopenings: {random: 12}\n" + three,
		"a knockout":                "format: knockout\n" + three,
		"set-up positions":          "games: 12\nopenings: {file: book.obf}\n" + two,
	} {
		t.Run(name, func(t *testing.T) {
			d := deskWith(t, config)
			d.setUp = strings.Contains(config, "obf")
			d.write("book.obf", setUpPositions)
			s := d.stay("--json")
			equal(t, "the report", fetch[report.Report](s, "/tournaments/t"), s.server.report())
			s.agrees(d, "t")
		})
	}
}

func TestTheAPIFollowsNewRunsAndVoidedGames(t *testing.T) {
	c := newCluster(deskWith(t, three), false)
	s, first := c.coordinator.site(), c.worker("first")
	c.finish(c.submitAndWait())
	s.agrees(c.desk, "t")
	first.kill()
	c.worker("second")
	c.finish(c.submitAndWait("--set", "games=30"))
	s.agrees(c.desk, "t")
	c.admin("void", "t", "--worker", "first")
	c.finish(c.submitAndWait("--set", "games=30"))
	s.agrees(c.desk, "t@1")
	s.agrees(c.desk, "t")
	equal(t, "the voided worker's games", strings.Count(c.read("api.jsonl"), `"first"`), 0)
}

func TestADataDirectoryIsBrowsedAsItIs(t *testing.T) {
	testenv.Unix(t)
	d := deskWith(t, three)
	d.play()
	d.write("long.yaml", endless)
	p := d.start("run", "long.yaml")
	p.awaitMetric(committed, 2)
	contains(t, p.site().text("/tournaments"), `"name":"t"`, `"name":"long"`)
	p.signal(os.Interrupt).wait(130)
	before := d.run(0, "status", "--json").stdout.String()

	for _, args := range [][]string{{"dashboard"}, {"run", "t.yaml", "--stay"}} {
		p = d.start(args...)
		p.await("Ctrl-C")
		s := p.site()
		s.agrees(d, "t")
		contains(t, s.text("/tournaments?phase=queued"), `"name":"long"`, "stopped; run its config again")
		contains(t, s.text("/tournaments/long"), "stopped; run its config again")
		if args[0] == "dashboard" {
			s.expect(http.StatusUnauthorized, http.MethodPost, "/api/v1/tournaments/long/cancel", "", "Authorization", "Bearer "+d.read("outflank-data/admin.token"))
		}
		p.signal(os.Interrupt).wait(0)
		equal(t, "the status", d.run(0, "status", "--json").stdout.String(), before)
	}
}

func TestRunMovesToAnotherPortIfTheDefaultIsTaken(t *testing.T) {
	urls := map[string]bool{}
	for range 2 {
		d := deskWith(t, three)
		d.env = append(d.env, "OUTFLANK_HTTP=")
		s := d.stay()
		contains(t, s.text("/tournaments/t"), `"finished"`)
		urls[s.url] = true
	}
	equal(t, "addresses", len(urls), 2)
}

func TestAStandbyShowsWhatTheLeaderHas(t *testing.T) {
	c := newCluster(deskWith(t, three), true)
	standby := c.start("coordinator", "--nats", c.url, "--admin-token-file", "admin.token")
	standby.await("standing by")
	c.worker("w")
	contains(t, c.coordinator.site().text("/session"), `"admin_enabled":false`)
	s := standby.site()
	next, stop := s.watch("/tournaments/t?brief=true")
	defer stop()
	equal(t, "the status before", next().Status, http.StatusNotFound)
	s.expect(http.StatusOK, http.MethodPost, "/api/v1/tournaments", "name: t\n"+three, "Authorization", "Bearer "+c.read("admin.token"))
	for r := new(report.Report); r.State != report.Finished; {
		must(t, json.Unmarshal(next().Body, r))
	}
	s.agrees(c.desk, "t")
}

func TestTheListNamesTheWinnerOfAClass(t *testing.T) {
	config := "games: 4\nengines:\n  - {name: best, builtin: search, level: 4}\n"
	for i := range 30 {
		config += fmt.Sprintf("  - {name: e%d, builtin: random}\n", i)
	}
	list := fetch[page[struct{ Leader string }]](deskWith(t, config).stay(), "/tournaments")
	equal(t, "the winner", list.Items[0].Leader, "best")
}
