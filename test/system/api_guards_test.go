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
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestOtherSitesAreKeptOut(t *testing.T) {
	harness.Parallel(t)
	s := harness.DirWithConfig(t, harness.ThreeEngines).PlayAndServe("--allow-host", "Club.example.org")
	for _, path := range []string{"/", "/assets/main.js", "/api/v1/overview"} {
		for _, host := range []string{"localhost:1", "10.1.2.3", "[::1]:8420", "club.example.org:443"} {
			_, header := s.Expect(http.StatusOK, http.MethodGet, path, "", "Host", host, "Origin", "http://"+host)
			check.Contains(t, header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
		}
		s.Expect(http.StatusOK, http.MethodGet, path, "", "Origin", "https://club.example.org")
		s.Expect(http.StatusOK, http.MethodGet, path, "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
		for _, headers := range [][]string{
			{"Host", "other.example.org"}, {"Host", "localhost.example.org"}, {"Host", "127.0.0.1.example.org"},
			{"Origin", "http://other.example.org"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "http://club.example.org:81"},
			{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"},
		} {
			s.Expect(http.StatusForbidden, http.MethodGet, path, "", headers...)
		}
	}
	for _, path := range []string{"/metrics", "/healthz", "/readyz"} {
		s.Expect(http.StatusOK, http.MethodGet, path, "", "Host", "coordinator.svc")
	}
}

func TestEveryRouteNeedsItsToken(t *testing.T) {
	harness.Parallel(t)
	memberRoutes := strings.Fields("/rooms /members /members/sign-in /members/sign-out /members/me/password /ladder/claims /ladder/claims/{id}/confirm /ladder/claims/{id}/dispute /daily/enter /daily/leave /contests/{name}/rooms")
	d := harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	c := harness.NewCluster(d)
	s := c.Coordinator.Dashboard()
	read, admin := "Bearer "+d.Read("read.token"), "Bearer "+d.Read("outflank-data/admin.token")
	_, header := s.Expect(http.StatusOK, http.MethodGet, "/api/v1/session", "", "Authorization", admin)
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	for route := range s.Operations() {
		method, path, _ := strings.Cut(route, " ")
		refused := [][]string{{}, {"Authorization", "Bearer "}, {"Authorization", "Bearer " + d.Read("outflank-data/worker.token")}, {"Cookie", cookie + "0"}}
		if strings.Contains(path, "{secret}") {
			s.Expect(http.StatusNotFound, method, "/api/v1"+path, "{}") // a link is its own token, and this one is wrong
			continue
		} else if method != http.MethodGet && !slices.Contains(memberRoutes, path) || strings.Contains(path, "/host") {
			refused = append(refused, []string{"Authorization", read}, []string{"Cookie", cookie})
		} else if path == "/session" || path == "/openapi.json" {
			continue
		}
		for _, headers := range refused {
			s.Expect(http.StatusUnauthorized, method, "/api/v1"+path, harness.ThreeEngines, headers...)
		}
	}
	for _, headers := range [][]string{{"Authorization", read}, {"Authorization", admin}, {"Cookie", cookie}} {
		body, _ := s.Expect(http.StatusOK, http.MethodGet, "/api/v1/tournaments", "", headers...)
		check.Contains(t, body, `"total":0`)
	}
	d.Run(0, "token", "admin")
	s.Expect(http.StatusUnauthorized, http.MethodPost, "/api/v1/tournaments", harness.ThreeEngines, "Authorization", admin)
}

func TestBadRequestsAreRefusedWithTheirCause(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	s := d.PlayAndServe()
	admin := "Bearer " + d.Read("outflank-data/admin.token")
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
		{400, "POST /tournaments", harness.ThreeEngines + "gmes: 2", `"line":7,"column":1,"message":"unknown key`},
		{400, "POST /tournaments", harness.ThreeEngines + "openings: {file: t.yaml}", "file needs files"},
		{400, "POST /tournaments", harness.ThreeEngines + "  - {glob: '*', command: cat}", "glob needs files"},
		{400, "POST /tournaments", harness.ThreeEngines + "  - {files: [t.yaml], command: cat}", "files needs files"},
		{400, "POST /tournaments", harness.ThreeEngines + "  - {wasm: t.yaml}", "wasm needs files"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		body, _ := s.Expect(c.status, method, "/api/v1"+path, c.body, "Authorization", admin)
		check.Contains(t, body, c.want)
	}
	next, stop := s.Watch("/tournaments/t/export")
	defer stop()
	check.Equal(t, "a download cannot be watched", next().Status, http.StatusNotFound)
}

func TestEnvValuesAppearNowhere(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	const secret = "hunter2-key"
	d := harness.DirWithConfig(t, fmt.Sprintf(`games: 2
engines:
  - {name: leaks, command: [sh, leak.sh, '%[1]s', crash, %[2]s], env: {KEY: %[2]s}}
  - {name: by-param, command: [sh, leak.sh, '%[1]s', crash], params: {key: %[2]s-2}, env: {KEY: "{key}"}}
  - {name: never-starts, command: [sh, leak.sh, "false"], env: {KEY: %[2]s-3}}
  - use: own
  - builtin: greedy
`, programs.Bot(t), secret))
	d.Write("leak.sh", "echo \"my key is $KEY\" >&2\nexec \"$1\" \"$2\"\n")
	d.Write("own.yaml", fmt.Sprintf("engines: [{name: own, command: [sh, leak.sh, '%s', crash], env: {KEY: hunter2-own}}]\n", programs.Bot(t)))
	s := d.PlayAndServe("--engines", "own.yaml", "--report", "report.html")
	id := harness.Fetch[harness.Page[harness.Game]](s, "/tournaments/t/forfeits?engine=own").Items[0].ID
	all := d.Read("report.html")
	for route := range s.Operations() {
		// Only an admin can list tokens, and the list has nothing of a tournament. Only a tune has parameters.
		skipped := isContestRoute(route) || strings.HasSuffix(route, "/parameters.csv")
		if path, ok := strings.CutPrefix(route, "GET "); ok && path != "/events" && path != "/tokens" && !skipped {
			all += s.Get(strings.NewReplacer("{name}", "t", "{id}", id).Replace(path))
		}
	}
	check.Contains(t, all, "my key is [hidden]", "env: {KEY: '[hidden]'}", "did not start")
	if at := strings.Index(all, "hunter2"); at >= 0 {
		t.Errorf("a value is shown: %s", all[max(0, at-100):at+20])
	}
}

func TestWorkersSendMovesOnlyWhileSomebodyWatches(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
	awaitBot, open := d.GateBot()
	c := harness.NewClusterWithNATS(d)
	conn, err := nats.Connect(c.URL)
	check.NoError(t, err)
	defer conn.Close()
	heartbeats, err := conn.SubscribeSync(wire.WorkerSubject)
	check.NoError(t, err)
	nextHeartbeat := func() (heartbeat wire.Heartbeat) {
		msg, err := heartbeats.NextMsg(check.Timeout)
		check.NoError(t, err)
		check.NoError(t, json.Unmarshal(msg.Data, &heartbeat))
		return heartbeat
	}
	c.StartWorker("w", "--trust")
	c.Admin("submit", "t.yaml")
	awaitBot()
	for busy := 0; busy < 2; {
		heartbeat := nextHeartbeat()
		check.Equal(t, "boards before anyone looks", len(heartbeat.Boards), 0)
		busy += heartbeat.Busy
	}
	// The game began unwatched, and its engine is still thinking.
	next, stop := c.Coordinator.Dashboard().Watch("/live")
	var livePage struct{ Boards []struct{ Game harness.Game } }
	for len(livePage.Boards) == 0 {
		check.NoError(t, json.Unmarshal(next().Body, &livePage))
	}
	for len(nextHeartbeat().Boards) == 0 {
		continue
	}
	stop()
	for deadline := time.Now().Add(check.Timeout); len(nextHeartbeat().Boards) > 0; {
		check.Equal(t, "in time", time.Now().Before(deadline), true)
	}
	open()
	_, _, games := c.Finish(c.SubmitAndWait())
	live := livePage.Boards[0].Game
	for _, g := range games {
		if g.ID == live.ID && g.Black == live.Black && live.Moves != "" && strings.HasPrefix(g.Moves, live.Moves) {
			return
		}
	}
	t.Errorf("no stored game begins like %+v", live)
}
