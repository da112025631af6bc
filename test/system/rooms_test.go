package system

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestGamesAndTheLadderSurviveAKill(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.NewDir(t))
	s := c.Coordinator.Dashboard()
	ann, bob := s.SignUp("Ann"), s.SignUp("=Bob")
	room := s.OpenRoom(`{"ladder": true, "clock_seconds": 600}`, ann)
	a, b := s.JoinRoom(room, harness.AsMember(ann)), s.JoinRoom(room, harness.AsMember(bob))
	a.Send(`{"type": "launch"}`)
	harness.PlayUpTo(9, a, b)
	before := a.Table.Moves

	c.RestartCoordinator()
	a, b = s.JoinRoom(room, harness.AsMember(ann)), s.JoinRoom(room, harness.AsMember(bob))
	check.Equal(t, "the moves", []string{a.Table.Moves, b.Table.Moves}, []string{before, before})
	harness.PlayUpTo(20, a, b)
	a.Send(`{"type": "resign"}`)
	b.ReadUntil(func() bool { return b.Table.Ended != "" })
	c.RestartCoordinator()
	check.Equal(t, "the ladder", s.Ladder(), []string{"=Bob", "Ann"})
	check.Contains(t, s.Get("/ladder/player?player=ann"), `"elos":[1500,1484]`)
	s.Post(http.StatusOK, "/members/sign-in", `{"name": "ANN", "password": "correct horse"}`, "")

	c.Admin("backup", "club.zip")
	c.Run(0, "restore", "club.zip", "--data", "restored")
	for _, format := range []string{"jsonl", "pgn", "ggf", "csv"} {
		c.Run(0, "export", "--room-games", "--data", "restored", "--out", "games."+format)
		check.Contains(t, c.Run(0, "convert", "games."+format, "-").Stdout.String(), `"moves":"`+b.Table.Moves+`"`, `"Ann"`, `"=Bob"`)
	}
	check.Equal(t, "the download", s.Get("/ladder/export"), c.Read("games.jsonl"))
	check.Contains(t, c.Read("games.csv"), "'=Bob")
	check.Equal(t, "tournaments", len(c.Status().Tournaments), 0)
}

func TestAGuestWhoseNameIsSignedUpPlaysOn(t *testing.T) {
	harness.Parallel(t)
	s := harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	room := s.OpenRoom(harness.AsGuest("a"), "")
	a, b := s.JoinRoom(room, harness.AsGuest("a")), s.JoinRoom(room, harness.AsGuest("b"))
	a.Send(`{"type": "launch"}`)
	harness.PlayUpTo(2, a, b)
	s.SignUp("b")
	check.Equal(t, "another guest of the name", s.JoinRoom(room, `{"name": "b", "secret": "not the secret of b"}`).Refused, "name")
	harness.PlayUpTo(4, a, s.JoinRoom(room, harness.AsGuest("b")))
}

func TestAStandbyHasTheRoomsAndTakesThemOver(t *testing.T) {
	harness.ParallelWaiting(t)
	c := harness.NewClusterWithNATS(harness.NewDir(t))
	standby := c.Start("coordinator", "--nats", c.URL)
	standby.AwaitStderr("standing by")
	s := standby.Dashboard()
	room := s.OpenRoom(harness.AsGuest("a"), "")
	a, b := s.JoinRoom(room, harness.AsGuest("a")), c.Coordinator.Dashboard().JoinRoom(room, harness.AsGuest("b"))
	a.Send(`{"type": "launch"}`)
	harness.PlayUpTo(3, a, b)
	c.Coordinator.Kill()
	standby.AwaitStderr("the coordinator is ready")
	a, b = s.JoinRoom(room, harness.AsGuest("a")), s.JoinRoom(room, harness.AsGuest("b"))
	check.Equal(t, "moves", len(a.Table.Moves), 6)
	harness.PlayUpTo(64, a, b)
	check.Contains(t, s.Get("/ladder/games/"+a.Table.ID), a.Table.Moves)
}

func TestBotsPlayInRooms(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Unix(t)
	d := harness.NewDir(t)
	d.Write("crash.sh", "while read -r word _; do [ $word = genmove ] && exit 7; printf '= 2\\n\\n'; done\n")
	d.Write("bots.yaml", fmt.Sprintf("timeouts: {start: 3m}\nengines: [{name: own, command: ['%s', ok]}, {name: script, python: first.py, interpreter: '%s'}, {name: crasher, command: sh crash.sh}, {name: module, wasm: '%s'}]\n", programs.Bot(t), testenv.Python(t), programs.WasmBot(t)))
	d.Write("first.py", firstLegalPython)
	d.Env = append(d.Env, "OUTFLANK_ROOM_ENGINES=bots.yaml")
	c := harness.NewCluster(d)
	s := c.Coordinator.Dashboard()
	v := s.JoinRoom(s.OpenRoom(harness.AsGuest("a"), ""), harness.AsGuest("a"))
	reversi := s.JoinRoom(s.OpenReversiRoom("a"), harness.AsGuest("a"))
	check.Equal(t, "an outside engine is offered in othello, and in reversi", []bool{slices.Contains(v.Bots, "own"), slices.Contains(reversi.Bots, "own")}, []bool{true, false})
	check.Equal(t, "a level is offered in reversi", slices.Contains(reversi.Bots, "Level 3"), true)
	against := func(bot string) {
		last := v.Table.ID
		v.Send(`{"type": "launch", "bots": ["", %q]}`, bot)
		v.ReadUntil(func() bool { return v.Table.ID != last })
	}
	playUntil := func(holds func() bool) {
		t.Helper()
		for v.ReadUntil(func() bool { return holds() || v.ToMove() }); !holds(); v.ReadUntil(func() bool { return holds() || v.ToMove() }) {
			v.Move()
		}
	}
	playSome := func() {
		t.Helper()
		playUntil(func() bool { return len(v.Table.Moves) >= 10 || v.Table.Ended != "" })
		v.Send(`{"type": "resign"}`)
		v.ReadUntil(func() bool { return v.Table.Ended != "" })
		check.Contains(t, v.Table.Ended, "a resigned")
	}
	v.ExpectRefusal(`{"type": "launch", "bots": ["", "sh"]}`, `no bot "sh"`)
	against("Level 3")
	playSome()

	c.StartWorker("wary")
	against("module")
	playSome()
	against("own")
	playUntil(func() bool { return v.Table.Waiting != "" })
	check.Contains(t, v.Table.Waiting, "no worker that can run it")
	c.StartWorker("trusting", "--trust")
	playSome()
	against("script")
	playSome()
	against("Level 1")
	playSome()
	against("crasher")
	playUntil(func() bool { return v.Table.Ended != "" })
	check.Contains(t, v.Table.Ended, "crasher gave up: exited (exit status 7)")
}

func TestRoomsHaveLimits(t *testing.T) {
	harness.Parallel(t)
	s := harness.NewCluster(harness.NewDir(t)).Coordinator.Dashboard()
	s.SignUp("Member")
	room := s.OpenRoom(harness.AsGuest("p0"), "")
	var all []*harness.RoomClient
	for i := range 32 {
		all = append(all, s.JoinRoom(room, harness.AsGuest(fmt.Sprint("p", i))))
	}
	for hello, want := range map[string]string{
		harness.AsGuest("late"): "full", harness.AsGuest("MEMBER"): "name", harness.AsGuest("level 2"): "name", harness.AsGuest(strings.Repeat("x", 25)): "name",
		harness.AsMember("TWVtYmVy.9999999999.00"): "member", "nonsense": "request",
	} {
		check.Equal(t, hello, s.JoinRoom(room, hello).Refused, want)
	}
	check.Equal(t, "another room", s.JoinRoom("none", harness.AsGuest("a")).Refused, "missing")
	s.Expect(http.StatusForbidden, http.MethodGet, "/api/v1/rooms/"+room+"/socket", "", "Origin", "http://other.example.org", "Upgrade", "websocket")
	check.Equal(t, "people", s.Server.Metric("outflank_room_people"), 32)

	// The spectators never read their sockets, which must hold up neither the game nor its players.
	a := all[0]
	a.Send(`{"type": "launch"}`)
	a.ReadUntil(func() bool { return a.Table.ID != "" })
	b := all[slices.IndexFunc(all, func(v *harness.RoomClient) bool {
		return v != a && strings.Contains(check.JSON(a.Table.Seats), v.You.ID)
	})]
	others := slices.DeleteFunc(slices.Clone(all), func(v *harness.RoomClient) bool { return v == a || v == b })
	others[0].ExpectRefusal(fmt.Sprintf(`{"type": "move", "square": "f5", "person": %q}`, a.Table.Seats[0].ID), "not playing")
	for range 200 {
		check.NoError(t, b.Socket.Write(t.Context(), websocket.MessageBinary, make([]byte, 4000)))
	}
	harness.PlayUpTo(64, a, b)
	if n := len(a.Voice); n == 0 || n > 100 || string(a.Voice[0][:24]) != b.You.ID || len(b.Voice) > 0 {
		t.Errorf("of 200 frames of voice at once, %d were passed on, and %d came back", n, len(b.Voice))
	}

	closedFor := func(v *harness.RoomClient, want websocket.StatusCode) {
		var err error
		for err == nil {
			_, _, err = v.Socket.Read(t.Context())
		}
		check.Equal(t, "the cause of closing", websocket.CloseStatus(err), want)
	}
	a.Send(`{"type": "say", "text": %q}`, strings.Repeat("x", 5000))
	closedFor(a, websocket.StatusMessageTooBig)
	for i := 0; i < 1000 && b.Socket.Write(t.Context(), websocket.MessageText, []byte(`{"type": "say"}`)) == nil; i++ {
		continue
	}
	closedFor(b, websocket.StatusPolicyViolation)
}

func TestAccountsAndReportedGames(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.NewDir(t))
	s, admin := c.Coordinator.Dashboard(), "Bearer "+c.Read("outflank-data/admin.token")
	ann, bob := s.SignUp("Ann"), s.SignUp("Bob")
	s.Post(http.StatusConflict, "/members", `{"name": " ann ", "password": "long enough"}`, "")
	check.Contains(t, s.Post(http.StatusBadRequest, "/members", `{"name": "Cy", "password": "short"}`, ""), "at least 8")
	s.Post(http.StatusForbidden, "/members/sign-in", `{"name": "Level 1", "password": ""}`, "")
	s.Post(http.StatusBadRequest, "/rooms", `{"name": "g", "secret": "0123456789abcdef", "ladder": true}`, "")

	const won = `{"opponent": "Ann", "result": "won"}`
	s.Post(http.StatusForbidden, "/ladder/claims", won, "")
	s.Post(http.StatusOK, "/ladder/claims", won, bob)
	s.Post(http.StatusBadRequest, "/ladder/claims/1/confirm", "", bob)
	check.Equal(t, "the ladder before the answer", s.Ladder(), []string{"Ann", "Bob"})
	s.Post(http.StatusOK, "/ladder/claims/1/confirm", "", ann)
	s.Post(http.StatusNotFound, "/ladder/claims/1/confirm", "", ann)
	check.Equal(t, "the ladder after it", s.Ladder(), []string{"Bob", "Ann"})
	s.Post(http.StatusOK, "/ladder/claims", won, bob)
	s.Post(http.StatusOK, "/ladder/claims/2/dispute", "", ann)
	check.Contains(t, s.Get("/ladder/claims"), `"disputed":true`)
	s.Expect(http.StatusOK, http.MethodPost, "/api/v1/ladder/claims/2/settle", `{"result": "lost"}`, "Authorization", admin)
	check.Equal(t, "the ladder after the ruling", s.Ladder(), []string{"Ann", "Bob"})

	for range 5 {
		s.Post(http.StatusForbidden, "/members/sign-in", `{"name": "Ann", "password": "a guess"}`, "")
	}
	s.Post(http.StatusTooManyRequests, "/members/sign-in", `{"name": "ann", "password": "correct horse"}`, "")
	s.Expect(http.StatusOK, http.MethodPost, "/api/v1/members/password", `{"name": "ann", "password": "battery staple"}`, "Authorization", admin)
	s.Post(http.StatusForbidden, "/daily/enter", "", ann)
	s.Post(http.StatusOK, "/members/sign-in", `{"name": "Ann", "password": "battery staple"}`, "")
}

func TestTheDailyKnockout(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_DAILY=0 0 1 1 *", "OUTFLANK_DAILY_WAIT=8s")
	c := harness.NewCluster(d)
	s, tokens := c.Coordinator.Dashboard(), map[string]string{}
	for _, name := range []string{"First", "Second", "Absent"} {
		tokens[name] = s.SignUp(name)
		s.Post(http.StatusOK, "/daily/enter", "", tokens[name])
	}
	time.Sleep(time.Second) // or the last entry could be too late for the second at which the knockout begins
	c.Env = append(c.Env, "OUTFLANK_DAILY=* * * * * *")
	c.RestartCoordinator()
	type daily struct {
		Rounds [][]struct {
			Room   string
			Absent []string
		}
		Winner string
	}
	roomOf := func(round int) (room string) {
		check.Eventually(t, "the round has its room", func() bool {
			if rounds := harness.Fetch[daily](s, "/daily").Rounds; len(rounds) > round {
				room = rounds[round][0].Room
			}
			return room != ""
		})
		return room
	}
	waiting := s.JoinRoom(roomOf(0), harness.AsMember(tokens["Second"]))
	waiting.ReadUntil(func() bool { return waiting.Table.Tie.Settled })
	final := roomOf(1)
	a, b := s.JoinRoom(final, harness.AsMember(tokens["First"])), s.JoinRoom(final, harness.AsMember(tokens["Second"]))
	harness.PlayUpTo(2, a, b)
	c.RestartCoordinator()
	s.JoinRoom(final, harness.AsMember(tokens["First"])).Send(`{"type": "resign"}`)
	check.Eventually(t, "it has a winner", func() bool { return harness.Fetch[daily](s, "/daily").Winner == "Second" })
	check.Equal(t, "who was absent", harness.Fetch[daily](s, "/daily").Rounds[0][0].Absent, []string{"Absent"})
	check.Equal(t, "the ladder", s.Ladder(), []string{"Second", "First", "Absent"})
}

func TestRoomsCanBeTurnedOff(t *testing.T) {
	harness.Parallel(t)
	const promised = `GET /daily, GET /ladder, GET /ladder/claims, GET /ladder/export, GET /ladder/games, GET /ladder/games/{id}, GET /ladder/games/{id}/analysis, ` +
		`GET /ladder/player, GET /members/me, GET /rooms, GET /rooms/{id}/socket, POST /contests/{name}/entrants/{secret}/rooms, POST /contests/{name}/rooms, ` +
		`POST /daily/enter, POST /daily/leave, POST /ladder/claims, POST /ladder/claims/{id}/confirm, ` +
		`POST /ladder/claims/{id}/dispute, POST /ladder/claims/{id}/settle, POST /ladder/games/{id}/void, POST /members, POST /members/me/password, ` +
		`POST /members/password, POST /members/remove, POST /members/rename, POST /members/sign-in, POST /members/sign-out, POST /rooms`
	c := harness.NewCluster(harness.NewDir(t))
	s := c.Coordinator.Dashboard()
	operations := s.Operations()
	c.Env = append(c.Env, "OUTFLANK_ROOMS=false")
	c.RestartCoordinator()
	for route := range s.Operations() {
		delete(operations, route)
	}
	check.Equal(t, "the routes of rooms", strings.Join(slices.Sorted(maps.Keys(operations)), ", "), promised)
	for route := range operations {
		method, path, _ := strings.Cut(route, " ")
		s.Expect(http.StatusNotFound, method, "/api/v1"+path, "{}")
	}
	s.Expect(http.StatusNotFound, http.MethodGet, "/rooms", "")
	s.Expect(http.StatusNotFound, http.MethodGet, "/ladder", "")
}
