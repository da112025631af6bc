package system

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func TestOtherSitesAreKeptOut(t *testing.T) {
	s := deskWith(t, three).stay("--allow-host", "Club.example.org")
	for _, path := range []string{"/", "/assets/main.js", "/api/v1/overview"} {
		for _, host := range []string{"localhost:1", "10.1.2.3", "[::1]:8420", "club.example.org:443"} {
			_, header := s.expect(http.StatusOK, http.MethodGet, path, "", "Host", host, "Origin", "http://"+host)
			contains(t, header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
		}
		s.expect(http.StatusOK, http.MethodGet, path, "", "Origin", "https://club.example.org")
		s.expect(http.StatusOK, http.MethodGet, path, "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
		for _, headers := range [][]string{
			{"Host", "other.example.org"}, {"Host", "localhost.example.org"}, {"Host", "127.0.0.1.example.org"},
			{"Origin", "http://other.example.org"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "http://club.example.org:81"},
			{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"},
		} {
			s.expect(http.StatusForbidden, http.MethodGet, path, "", headers...)
		}
	}
	for _, path := range []string{"/metrics", "/healthz", "/readyz"} {
		s.expect(http.StatusOK, http.MethodGet, path, "", "Host", "coordinator.svc")
	}
}

func TestEveryRouteNeedsItsToken(t *testing.T) {
	membersOwn := strings.Fields("/rooms /members /members/sign-in /ladder/claims /ladder/claims/{id}/confirm /ladder/claims/{id}/dispute /daily/enter /daily/leave")
	d := newDesk(t)
	d.env = append(d.env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	c := newCluster(d, false)
	s := c.coordinator.site()
	read, admin := "Bearer "+d.read("read.token"), "Bearer "+d.read("outflank-data/admin.token")
	_, header := s.expect(http.StatusOK, http.MethodGet, "/api/v1/session", "", "Authorization", admin)
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	for route := range s.operations() {
		method, path, _ := strings.Cut(route, " ")
		refused := [][]string{{}, {"Authorization", "Bearer "}, {"Authorization", "Bearer " + d.read("outflank-data/worker.token")}, {"Cookie", cookie + "0"}}
		if method != http.MethodGet && !slices.Contains(membersOwn, path) {
			refused = append(refused, []string{"Authorization", read}, []string{"Cookie", cookie})
		} else if path == "/session" || path == "/openapi.json" {
			continue
		}
		for _, headers := range refused {
			s.expect(http.StatusUnauthorized, method, "/api/v1"+path, three, headers...)
		}
	}
	for _, headers := range [][]string{{"Authorization", read}, {"Authorization", admin}, {"Cookie", cookie}} {
		body, _ := s.expect(http.StatusOK, http.MethodGet, "/api/v1/tournaments", "", headers...)
		contains(t, body, `"total":0`)
	}
	d.run(0, "token", "admin")
	s.expect(http.StatusUnauthorized, http.MethodPost, "/api/v1/tournaments", three, "Authorization", admin)
}

func TestBadRequestsAreRefusedWithTheirCause(t *testing.T) {
	d := deskWith(t, three)
	s := d.stay()
	admin := "Bearer " + d.read("outflank-data/admin.token")
	for _, c := range []struct {
		status              int
		request, body, want string
	}{
		{400, "GET /tournaments/t/games?limit=1001", "", "from 1 to 1000"},
		{400, "GET /tournaments/t/games?enigne=no", "", `unknown parameter \"enigne\"`},
		{400, "GET /tournaments/t/games?opening=f5z9", "", `\"z9\" is not a square`},
		{400, "GET /tournaments/t/games?result=win", "", "name that with engine"},
		{400, "GET /events", "", "watch from 1 to 8"},
		{404, "GET /tournaments/t/games?engine=nobody", "", `no engine \"nobody\"`},
		{404, "GET /tournaments/t/export?engine=nobody", "", `no engine \"nobody\"`},
		{404, "GET /tournaments/t/games/0-0a", "", "no game"},
		{404, "GET /tournaments/t@2", "", "has no run 2"},
		{400, "POST /tournaments/t/pause", "", "it is finished"},
		{400, "PUT /tournaments/t/priority", `{"priority": 0}`, "from 1 to 1000"},
		{400, "PUT /tournaments/t/priority", `two`, "must be JSON"},
		{413, "POST /tournaments", strings.Repeat("#", 1<<20+1), "limit of 1,024 KiB"},
		{400, "POST /tournaments", three + "gmes: 2", `"line":7,"column":1,"message":"unknown key`},
		{400, "POST /tournaments", three + "openings: {file: t.yaml}", "file needs files"},
		{400, "POST /tournaments", three + "  - {glob: '*', command: cat}", "glob needs files"},
		{400, "POST /tournaments", three + "  - {files: [t.yaml], command: cat}", "files needs files"},
		{400, "POST /tournaments", three + "  - {wasm: t.yaml}", "wasm needs files"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		body, _ := s.expect(c.status, method, "/api/v1"+path, c.body, "Authorization", admin)
		contains(t, body, c.want)
	}
	next, stop := s.watch("/tournaments/t/export")
	defer stop()
	equal(t, "a download cannot be watched", next().Status, http.StatusNotFound)
}

func TestEnvValuesAppearNowhere(t *testing.T) {
	testenv.Unix(t)
	const secret = "hunter2-key"
	d := deskWith(t, fmt.Sprintf(`games: 2
engines:
  - {name: leaks, command: [sh, leak.sh, '%[1]s', crash, %[2]s], env: {KEY: %[2]s}}
  - {name: by-param, command: [sh, leak.sh, '%[1]s', crash], params: {key: %[2]s-2}, env: {KEY: "{key}"}}
  - {name: stillborn, command: [sh, leak.sh, "false"], env: {KEY: %[2]s-3}}
  - use: own
  - builtin: greedy
`, testBot(t), secret))
	d.write("leak.sh", "echo \"my key is $KEY\" >&2\nexec \"$1\" \"$2\"\n")
	d.write("own.yaml", fmt.Sprintf("engines: [{name: own, command: [sh, leak.sh, '%s', crash], env: {KEY: hunter2-own}}]\n", testBot(t)))
	s := d.stay("--engines", "own.yaml", "--report", "report.html")
	id := fetch[page[game]](s, "/tournaments/t/forfeits?engine=own").Items[0].ID
	all := d.read("report.html")
	for route := range s.operations() {
		if path, ok := strings.CutPrefix(route, "GET "); ok && path != "/events" {
			all += s.text(strings.NewReplacer("{name}", "t", "{id}", id).Replace(path))
		}
	}
	contains(t, all, "my key is [hidden]", "env: {KEY: '[hidden]'}", "did not start")
	if at := strings.Index(all, "hunter2"); at >= 0 {
		t.Errorf("a value is shown: %s", all[max(0, at-100):at+20])
	}
}

func TestWorkersSendMovesOnlyWhileSomebodyWatches(t *testing.T) {
	d := deskWith(t, botConfig(t, "ok"))
	awaitBot, open := d.gated()
	c := newCluster(d, true)
	conn, err := nats.Connect(c.url)
	must(t, err)
	defer conn.Close()
	hellos, err := conn.SubscribeSync(wire.WorkerSubject)
	must(t, err)
	hear := func() (hello wire.Heartbeat) {
		msg, err := hellos.NextMsg(patience)
		must(t, err)
		must(t, json.Unmarshal(msg.Data, &hello))
		return hello
	}
	c.worker("w", "--trust")
	c.admin("submit", "t.yaml")
	awaitBot()
	for busy := 0; busy < 2; {
		hello := hear()
		equal(t, "boards before anyone looks", len(hello.Boards), 0)
		busy += hello.Busy
	}
	// The game began unwatched, and its engine is still thinking.
	next, stop := c.coordinator.site().watch("/live")
	var wall struct{ Boards []struct{ Game game } }
	for len(wall.Boards) == 0 {
		must(t, json.Unmarshal(next().Body, &wall))
	}
	for len(hear().Boards) == 0 {
		continue
	}
	stop()
	for deadline := time.Now().Add(patience); len(hear().Boards) > 0; {
		equal(t, "in time", time.Now().Before(deadline), true)
	}
	open()
	_, _, games := c.finish(c.submitAndWait())
	live := wall.Boards[0].Game
	for _, g := range games {
		if g.ID == live.ID && g.Black == live.Black && live.Moves != "" && strings.HasPrefix(g.Moves, live.Moves) {
			return
		}
	}
	t.Errorf("no stored game begins like %+v", live)
}
