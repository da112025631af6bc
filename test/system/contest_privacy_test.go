package system

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const privateContest = `name: course
games: 2
limit: {move_time: 10s}
openings: {file: book.txt}
engines: [{builtin: greedy}]
contest:
  entry: {python: bot.py}
  table: aliases
  final_games: 2
  marks: [{beats: greedy, percent: 50, games: 2, points: 1}]
`

// tellingBot has the word canary in all that it is and says. It passes its check and plays the final, but crashes on
// the opening of the standings.
const tellingBot = `import sys  # canary-source
def move(turn):
    print("canary-print", file=sys.stderr, flush=True)
    if "".join(turn["moves"]).startswith("f5f6e6f4g5e7"):
        raise ValueError("canary-traceback")
    return {"move": turn["legal"][-1], "note": "canary-note"}
`

const (
	tellingEntrant = "Canary Name"
	curiousBot     = "import sys\ndef move(turn):\n    print('my own print', file=sys.stderr, flush=True)\n    return turn['legal'][0]\n"
)

// promisedContestRoutes is promisedRoutes for the paths under /contests/{name}.
const promisedContestRoutes = `GET, GET/entrants/{secret}, GET/entrants/{secret}/entries/{version}/files.zip, GET/entrants/{secret}/explain, GET/entrants/{secret}/games,
	GET/entrants/{secret}/games/{id}, GET/entrants/{secret}/games/{id}/analysis, GET/entrants/{secret}/summary, GET/host, GET/host/entries.zip, GET/host/links.csv,
	GET/host/results, GET/host/results.csv, POST/entrants/{secret}/entries, POST/host/close, POST/host/extend, POST/host/invite, POST/host/remove, POST/host/replace-link`

func isContestRoute(route string) bool { return strings.Contains(route, " /contests") }

// privacyTest is a contest that the author ann hosts, and in which the entrant Eve tries to learn of another.
type privacyTest struct {
	*harness.Cluster
	web harness.Dashboard
	// secrets has the end of each entrant's link.
	secrets map[string]string
	// forbidden has, in lower case, what only the host and the telling entrant may see.
	forbidden []string
}

func (p *privacyTest) bearer(name string) []string {
	return []string{"Authorization", "Bearer " + p.Read("outflank-data/"+name+".token")}
}

func (p *privacyTest) host(method, below, body string) string {
	p.Helper()
	text, _ := p.web.Expect(http.StatusOK, method, "/api/v1/contests/course/host"+below, body, p.bearer("ann")...)
	return text
}

func (p *privacyTest) hostView(method, below, body string) (view report.HostView) {
	p.Helper()
	check.NoError(p, json.Unmarshal([]byte(p.host(method, below, body)), &view))
	for _, e := range view.Entrants {
		p.secrets[e.Name] = path.Base(e.Link)
	}
	return view
}

func (p *privacyTest) link(entrant string) string {
	return "/contests/course/entrants/" + p.secrets[entrant]
}

func (p *privacyTest) enter(entrant, file, content string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", file)
	check.NoError(p, err)
	_, err = io.WriteString(part, content)
	check.NoError(p, err)
	check.NoError(p, form.Close())
	p.web.Expect(http.StatusOK, http.MethodPost, "/api/v1"+p.link(entrant)+"/entries", body.String(), "Content-Type", form.FormDataContentType())
}

func (p *privacyTest) games(entrant, query string) []harness.Game {
	return harness.Fetch[harness.Page[harness.Game]](p.web, p.link(entrant)+"/games"+query).Items
}

func (p *privacyTest) mustNotTell(what, text string) {
	p.Helper()
	for _, word := range p.forbidden {
		if at := strings.Index(strings.ToLower(text), word); at >= 0 {
			p.Errorf("%s tells of %s: %s", what, word, text[max(0, at-150):min(len(text), at+100)])
		}
	}
}

// unzipped returns the names and contents of a zip's files, or the text itself if it is no zip.
func (p *privacyTest) unzipped(text string) string {
	archive, err := zip.NewReader(strings.NewReader(text), int64(len(text)))
	if err != nil {
		return text
	}
	var all strings.Builder
	for _, f := range archive.File {
		content, err := archive.Open(f.Name)
		check.NoError(p, err)
		all.WriteString(f.Name + ": ")
		_, err = io.Copy(&all, content)
		check.NoError(p, err)
	}
	return all.String()
}

// walk reads every route with every name and game that there is, by Eve's link and with some headers.
func (p *privacyTest) walk(tournaments, stages, games []string, headers ...string) {
	paths := map[string]bool{}
	for route := range p.web.Operations() {
		template, isGet := strings.CutPrefix(route, "GET ")
		if !isGet || template == "/events" || strings.HasSuffix(template, "/socket") {
			continue
		}
		for _, id := range games {
			for _, name := range tournaments {
				paths[strings.NewReplacer("{name}", url.PathEscape(name), "{id}", id, "{secret}", p.secrets["Eve"], "{version}", "1").Replace(template)] = true
			}
			for _, stage := range stages {
				paths[p.link("Eve")+"/games/"+id+"?stage="+url.QueryEscape(stage)] = true
			}
		}
	}
	for asked := range paths {
		response := p.web.Send(http.MethodGet, "/api/v1"+asked, "", headers...)
		body, err := io.ReadAll(response.Body)
		check.NoError(p, err)
		check.NoError(p, response.Body.Close())
		p.mustNotTell(asked, p.unzipped(string(body))+fmt.Sprint(response.Header))
		check.Equal(p, "the caching of "+asked, response.Header.Get("Cache-Control"), "no-store")
		if response.StatusCode >= 500 || response.StatusCode == http.StatusOK && (strings.HasPrefix(asked, "/tournaments/") || strings.Contains(asked, "/host")) {
			p.Errorf("%s gives %d: %s", asked, response.StatusCode, body)
		}
	}
	watched := []string{"/overview", "/tournaments", "/workers", "/log", "/live", "/tournaments/course", "/contests/course", "/contests/course/host"}
	next, stop := p.web.Watch(watched...)
	defer stop()
	for seen := map[string]bool{}; len(seen) < len(watched); {
		event := next()
		seen[event.Path] = true
		p.mustNotTell("the events of "+event.Path, string(event.Body))
	}
	_, metrics := p.Coordinator.Get("/metrics")
	p.mustNotTell("/metrics", metrics)
	check.Equal(p, "/metrics has a contest's scores", strings.Contains(metrics, `tournament="course`), false)
}

func (p *privacyTest) checkAuthors() {
	for _, command := range []string{
		"status course", "status course@1 --json", "export course --out other.jsonl", "export course --out other.jsonl --engine Canry_Name", "explain course --engine Eve",
	} {
		refused := p.StartAs("bob", strings.Fields(command)...).Wait(2).StderrHas("host")
		p.mustNotTell("another author's "+command, refused.Stdout.String()+refused.Stderr.String())
	}
	p.mustNotTell("another author's status", p.StartAs("bob", "status", "--json").Wait(0).Stdout.String())
	p.mustNotTell("another author's test log", p.StartAs("bob", "status", "--log", "--json").Wait(0).Stdout.String())
	p.StartAs("ann", "export", "course", "--out", "host.jsonl").Wait(0)
	check.Contains(p, p.Read("host.jsonl"), tellingEntrant, "canary-traceback")
	p.StartAs("ann", "status", "course", "--report", "report.html").Wait(0)
	check.Contains(p, p.Read("report.html"), tellingEntrant)
}

func TestNoEntrantLearnsOfAnother(t *testing.T) {
	harness.Parallel(t)
	testenv.Sandbox(t)
	d := harness.DirWithConfig(t, privateContest)
	d.Write("book.txt", "f5f6e6f4g5e7\n")
	p := &privacyTest{Cluster: harness.NewCluster(d), secrets: map[string]string{}}
	p.web = p.Coordinator.Dashboard()
	for _, author := range []string{"ann", "bob"} {
		d.Write("outflank-data/"+author+".token", d.Run(0, "token", "add", author, "--role", "author").Stdout.String())
	}
	p.StartWorker("lab", "--sandbox")
	p.StartAs("ann", "submit", "t.yaml").Wait(0)

	p.hostView(http.MethodPost, "/invite", "name;number\nEve;1\n"+tellingEntrant+";canary-number\nCanary Gone;3\n")
	replaced, removed := p.link("Eve"), p.link("Canary Gone")
	p.hostView(http.MethodPost, "/replace-link", `{"entrant": "Eve"}`)
	p.hostView(http.MethodPost, "/remove", `{"entrant": "Canary Gone"}`)
	check.Contains(t, p.host(http.MethodPost, "/extend", `{"entrant": "Eve", "deadline": "2099-01-05T17:00:00Z"}`), "2099-01-05T17:00:00Z")
	p.host(http.MethodPost, "/extend", `{"entrant": "Eve"}`)
	p.web.Expect(http.StatusNotFound, http.MethodGet, "/api/v1"+replaced, "")
	p.web.Expect(http.StatusNotFound, http.MethodGet, "/api/v1"+removed+"/games", "")
	p.web.Expect(http.StatusForbidden, http.MethodPost, "/api/v1/contests/course/host/close", "", p.bearer("bob")...)

	p.enter(tellingEntrant, "canary-file.py", tellingBot)
	p.enter("Eve", "bot.py", curiousBot)
	check.Eventually(t, "the standings are played", func() bool { return len(p.games("Eve", "")) == 4 && len(p.games(tellingEntrant, "")) == 4 })
	view := p.hostView(http.MethodGet, "", "")
	telling := view.Entrants[slices.IndexFunc(view.Entrants, func(e report.HostEntrant) bool { return e.Name == tellingEntrant })]
	p.forbidden = []string{"canary", strings.ToLower(p.secrets[tellingEntrant]), telling.Files[:12]}

	// What is looked for is there to be found.
	shared := p.games("Eve", "?opponent="+url.QueryEscape(telling.Alias))
	check.Equal(t, "games against the alias", len(shared), 2)
	check.Contains(t, p.web.Get(p.link(tellingEntrant)+"/games/"+shared[0].ID), tellingEntrant, "canary-traceback", "canary-print")
	check.Contains(t, p.web.Get(p.link("Eve")+"/games/"+shared[0].ID)+p.web.Get(p.link("Eve")+"/games/"+shared[1].ID), telling.Alias, "my own print")
	check.Contains(t, p.unzipped(p.host(http.MethodGet, "/entries.zip", "")), tellingEntrant+"/bot.py: import sys  # canary-source", "Eve/bot.py")
	check.Contains(t, p.host(http.MethodGet, "/links.csv", ""), telling.Link)

	p.web.Expect(http.StatusNotFound, http.MethodGet, "/api/v1"+p.link("Eve")+"/games?opponent="+url.QueryEscape(tellingEntrant), "")
	p.web.Expect(http.StatusNotFound, http.MethodGet, "/api/v1"+p.link("Eve")+"/games?stage=final", "")
	var games []string
	for _, g := range p.games(tellingEntrant, "") {
		games = append(games, g.ID)
	}
	p.walk([]string{"course", "course@1"}, []string{"standings"}, games)
	p.checkAuthors()

	p.host(http.MethodPost, "/close", "")
	check.Eventually(t, "the contest is over", func() bool { return p.hostView(http.MethodGet, "", "").Contest.State == report.ContestOver })
	check.Contains(t, p.host(http.MethodGet, "/results.csv", ""), "canary-number")
	check.Eventually(t, "Eve's games are explained", func() bool {
		text := p.web.Get(p.link("Eve") + "/explain?stage=final")
		p.mustNotTell("the explanation", text)
		return strings.Contains(text, `"state":"done"`)
	})
	stages := harness.Fetch[struct{ Stages []string }](p.web, p.link("Eve")+"/summary").Stages
	check.Equal(t, "the stages", len(stages), 3)
	for _, g := range p.games(tellingEntrant, "?stage=final") {
		games = append(games, g.ID)
	}
	p.mustNotTell("the coordinator's log of links", strings.ReplaceAll(strings.ToLower(p.Coordinator.Stderr.String()), "canary", ""))

	// A new coordinator knows the tournaments that have ended only by their summaries.
	p.RestartCoordinator()
	p.web = p.Coordinator.Dashboard()
	check.Equal(t, "listed tournaments", harness.Fetch[harness.Page[any]](p.web, "/tournaments").Total, 0)
	p.walk([]string{"course", "course.final", stages[2]}, stages, games, p.bearer("bob")...)
	p.checkRoutes(games[0])
}

// checkRoutes holds the contest's routes to the OpenAPI document.
func (p *privacyTest) checkRoutes(game string) {
	operations, checkSchema := p.web.Operations(), schemaChecker(p.web)
	for promised := range strings.SplitSeq(promisedContestRoutes, ",") {
		method, rest, hasPath := strings.Cut(strings.TrimSpace(promised), "/")
		template := "/contests/{name}" + map[bool]string{true: "/"}[hasPath] + rest
		op, exists := operations[method+" "+template]
		if !exists {
			p.Errorf("%s is not among %v", promised, slices.Sorted(maps.Keys(operations)))
		} else if method == http.MethodGet {
			asked := strings.NewReplacer("{name}", "course", "{id}", game, "{secret}", p.secrets[tellingEntrant], "{version}", "1").Replace(template)
			text, header := p.web.Expect(http.StatusOK, method, "/api/v1"+asked, "", p.bearer("ann")...)
			checkSchema(op, "200", text, header)
		}
	}
	_, header := p.web.Expect(http.StatusOK, http.MethodGet, p.link("Eve"), "")
	check.Equal(p, "the page's referrer policy", header.Get("Referrer-Policy"), "strict-origin")
	response := p.web.Send(http.MethodGet, "/tournaments/course", "")
	check.NoError(p, response.Body.Close())
	check.Equal(p, "where a tournament's page leads", response.Request.URL.Path, "/contests/course")
}
