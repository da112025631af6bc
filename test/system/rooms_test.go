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

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func TestGamesAndTheLadderSurviveAKill(t *testing.T) {
	c := newCluster(newDesk(t), false)
	s := c.coordinator.site()
	ann, bob := s.signUp("Ann"), s.signUp("=Bob")
	room := s.openRoom(`{"ladder": true, "clock_seconds": 600}`, ann)
	a, b := s.visit(room, asMember(ann)), s.visit(room, asMember(bob))
	a.send(`{"type": "launch"}`)
	playUpTo(9, a, b)
	before := a.Table.Moves

	c.restart()
	a, b = s.visit(room, asMember(ann)), s.visit(room, asMember(bob))
	equal(t, "the moves", []string{a.Table.Moves, b.Table.Moves}, []string{before, before})
	playUpTo(20, a, b)
	a.send(`{"type": "resign"}`)
	b.until(func() bool { return b.Table.Ended != "" })
	c.restart()
	equal(t, "the ladder", s.ladder(), []string{"=Bob", "Ann"})
	contains(t, s.text("/ladder/player?player=ann"), `"elos":[1500,1484]`)
	s.post(http.StatusOK, "/members/sign-in", `{"name": "ANN", "password": "correct horse"}`, "")

	c.admin("backup", "club.zip")
	c.run(0, "restore", "club.zip", "--data", "restored")
	for _, format := range []string{"jsonl", "pgn", "ggf", "csv"} {
		c.run(0, "export", "--room-games", "--data", "restored", "--out", "games."+format)
		contains(t, c.run(0, "convert", "games."+format, "-").stdout.String(), `"moves":"`+b.Table.Moves+`"`, `"Ann"`, `"=Bob"`)
	}
	equal(t, "the download", s.text("/ladder/export"), c.read("games.jsonl"))
	contains(t, c.read("games.csv"), "'=Bob")
	equal(t, "tournaments", len(c.status().Tournaments), 0)
}

func TestAGuestWhoseNameIsSignedUpPlaysOn(t *testing.T) {
	s := newCluster(newDesk(t), false).coordinator.site()
	room := s.openRoom(guestNamed("a"), "")
	a, b := s.visit(room, guestNamed("a")), s.visit(room, guestNamed("b"))
	a.send(`{"type": "launch"}`)
	playUpTo(2, a, b)
	s.signUp("b")
	equal(t, "another guest of the name", s.visit(room, `{"name": "b", "secret": "not the secret of b"}`).Refused, "name")
	playUpTo(4, a, s.visit(room, guestNamed("b")))
}

func TestAStandbyHasTheRoomsAndTakesThemOver(t *testing.T) {
	c := newCluster(newDesk(t), true)
	standby := c.start("coordinator", "--nats", c.url)
	standby.await("standing by")
	s := standby.site()
	room := s.openRoom(guestNamed("a"), "")
	a, b := s.visit(room, guestNamed("a")), c.coordinator.site().visit(room, guestNamed("b"))
	a.send(`{"type": "launch"}`)
	playUpTo(3, a, b)
	c.coordinator.kill()
	standby.await("the coordinator is ready")
	a, b = s.visit(room, guestNamed("a")), s.visit(room, guestNamed("b"))
	equal(t, "moves", len(a.Table.Moves), 6)
	playUpTo(64, a, b)
	contains(t, s.text("/ladder/games/"+a.Table.ID), a.Table.Moves)
}

func TestBotsPlayInRooms(t *testing.T) {
	testenv.Unix(t)
	d := newDesk(t)
	d.write("crash.sh", "while read -r word _; do [ $word = genmove ] && exit 7; printf '= 2\\n\\n'; done\n")
	d.write("bots.yaml", fmt.Sprintf("timeouts: {start: 3m}\nengines: [{name: own, command: ['%s', ok]}, {name: crasher, command: sh crash.sh}, {name: module, wasm: '%s'}]\n", testBot(t), wasmBot(t)))
	d.env = append(d.env, "OUTFLANK_ROOM_ENGINES=bots.yaml")
	c := newCluster(d, false)
	s := c.coordinator.site()
	v := s.visit(s.openRoom(guestNamed("a"), ""), guestNamed("a"))
	reversi := s.visit(s.openReversi("a"), guestNamed("a"))
	equal(t, "an outside engine is offered in othello, and in reversi", []bool{slices.Contains(v.Bots, "own"), slices.Contains(reversi.Bots, "own")}, []bool{true, false})
	equal(t, "a level is offered in reversi", slices.Contains(reversi.Bots, "Level 3"), true)
	against := func(bot string) {
		last := v.Table.ID
		v.send(`{"type": "launch", "bots": ["", %q]}`, bot)
		v.until(func() bool { return v.Table.ID != last })
	}
	playUntil := func(holds func() bool) {
		t.Helper()
		for v.until(func() bool { return holds() || v.toMove() }); !holds(); v.until(func() bool { return holds() || v.toMove() }) {
			v.move()
		}
	}
	playSome := func() {
		t.Helper()
		playUntil(func() bool { return len(v.Table.Moves) >= 10 || v.Table.Ended != "" })
		v.send(`{"type": "resign"}`)
		v.until(func() bool { return v.Table.Ended != "" })
		contains(t, v.Table.Ended, "a resigned")
	}
	v.isRefused(`{"type": "launch", "bots": ["", "sh"]}`, `no bot "sh"`)
	against("Level 3")
	playSome()

	c.worker("wary")
	against("module")
	playSome()
	against("own")
	playUntil(func() bool { return v.Table.Waiting != "" })
	contains(t, v.Table.Waiting, "no worker that can run it")
	c.worker("trusting", "--trust")
	playSome()
	against("Level 1")
	playSome()
	against("crasher")
	playUntil(func() bool { return v.Table.Ended != "" })
	contains(t, v.Table.Ended, "crasher gave up: exited (exit status 7)")
}

func TestRoomsHaveLimits(t *testing.T) {
	s := newCluster(newDesk(t), false).coordinator.site()
	s.signUp("Member")
	room := s.openRoom(guestNamed("p0"), "")
	var all []*visitor
	for i := range 32 {
		all = append(all, s.visit(room, guestNamed(fmt.Sprint("p", i))))
	}
	for hello, want := range map[string]string{
		guestNamed("late"): "full", guestNamed("MEMBER"): "name", guestNamed("level 2"): "name", guestNamed(strings.Repeat("x", 25)): "name",
		asMember("TWVtYmVy.9999999999.00"): "member", "nonsense": "request",
	} {
		equal(t, hello, s.visit(room, hello).Refused, want)
	}
	equal(t, "another room", s.visit("none", guestNamed("a")).Refused, "missing")
	s.expect(http.StatusForbidden, http.MethodGet, "/api/v1/rooms/"+room+"/socket", "", "Origin", "http://other.example.org", "Upgrade", "websocket")
	equal(t, "people", s.server.metric("outflank_room_people"), 32)

	// The others never read, and hold up neither the game nor its players.
	a := all[0]
	a.send(`{"type": "launch"}`)
	a.until(func() bool { return a.Table.ID != "" })
	b := all[slices.IndexFunc(all, func(v *visitor) bool { return v != a && strings.Contains(asJSON(a.Table.Seats), v.You.ID) })]
	others := slices.DeleteFunc(slices.Clone(all), func(v *visitor) bool { return v == a || v == b })
	others[0].isRefused(fmt.Sprintf(`{"type": "move", "square": "f5", "person": %q}`, a.Table.Seats[0].ID), "not playing")
	for range 200 {
		must(t, b.socket.Write(t.Context(), websocket.MessageBinary, make([]byte, 4000)))
	}
	playUpTo(64, a, b)
	if n := len(a.voice); n == 0 || n > 100 || string(a.voice[0][:24]) != b.You.ID || len(b.voice) > 0 {
		t.Errorf("of 200 frames of voice at once, %d were passed on, and %d came back", n, len(b.voice))
	}

	closedFor := func(v *visitor, want websocket.StatusCode) {
		var err error
		for err == nil {
			_, _, err = v.socket.Read(t.Context())
		}
		equal(t, "the cause of closing", websocket.CloseStatus(err), want)
	}
	a.send(`{"type": "say", "text": %q}`, strings.Repeat("x", 5000))
	closedFor(a, websocket.StatusMessageTooBig)
	for i := 0; i < 1000 && b.socket.Write(t.Context(), websocket.MessageText, []byte(`{"type": "say"}`)) == nil; i++ {
		continue
	}
	closedFor(b, websocket.StatusPolicyViolation)
}

func TestAccountsAndReportedGames(t *testing.T) {
	c := newCluster(newDesk(t), false)
	s, admin := c.coordinator.site(), "Bearer "+c.read("outflank-data/admin.token")
	ann, bob := s.signUp("Ann"), s.signUp("Bob")
	s.post(http.StatusConflict, "/members", `{"name": " ann ", "password": "long enough"}`, "")
	contains(t, s.post(http.StatusBadRequest, "/members", `{"name": "Cy", "password": "short"}`, ""), "at least 8")
	s.post(http.StatusForbidden, "/members/sign-in", `{"name": "Level 1", "password": ""}`, "")
	s.post(http.StatusBadRequest, "/rooms", `{"name": "g", "secret": "0123456789abcdef", "ladder": true}`, "")

	const won = `{"opponent": "Ann", "result": "won"}`
	s.post(http.StatusForbidden, "/ladder/claims", won, "")
	s.post(http.StatusOK, "/ladder/claims", won, bob)
	s.post(http.StatusBadRequest, "/ladder/claims/1/confirm", "", bob)
	equal(t, "the ladder before the answer", s.ladder(), []string{"Ann", "Bob"})
	s.post(http.StatusOK, "/ladder/claims/1/confirm", "", ann)
	s.post(http.StatusNotFound, "/ladder/claims/1/confirm", "", ann)
	equal(t, "the ladder after it", s.ladder(), []string{"Bob", "Ann"})
	s.post(http.StatusOK, "/ladder/claims", won, bob)
	s.post(http.StatusOK, "/ladder/claims/2/dispute", "", ann)
	contains(t, s.text("/ladder/claims"), `"disputed":true`)
	s.expect(http.StatusOK, http.MethodPost, "/api/v1/ladder/claims/2/settle", `{"result": "lost"}`, "Authorization", admin)
	equal(t, "the ladder after the ruling", s.ladder(), []string{"Ann", "Bob"})

	for range 5 {
		s.post(http.StatusForbidden, "/members/sign-in", `{"name": "Ann", "password": "a guess"}`, "")
	}
	s.post(http.StatusTooManyRequests, "/members/sign-in", `{"name": "ann", "password": "correct horse"}`, "")
	s.expect(http.StatusOK, http.MethodPost, "/api/v1/members/password", `{"name": "ann", "password": "battery staple"}`, "Authorization", admin)
	s.post(http.StatusForbidden, "/daily/enter", "", ann)
	s.post(http.StatusOK, "/members/sign-in", `{"name": "Ann", "password": "battery staple"}`, "")
}

func TestTheDailyKnockout(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, "OUTFLANK_DAILY=0 0 1 1 *", "OUTFLANK_DAILY_WAIT=8s")
	c := newCluster(d, false)
	s, tokens := c.coordinator.site(), map[string]string{}
	for _, name := range []string{"First", "Second", "Absent"} {
		tokens[name] = s.signUp(name)
		s.post(http.StatusOK, "/daily/enter", "", tokens[name])
	}
	time.Sleep(time.Second) // or the last entry could be too late for the second at which it begins
	c.env = append(c.env, "OUTFLANK_DAILY=* * * * * *")
	c.restart()
	type daily struct {
		Rounds [][]struct {
			Room   string
			Absent []string
		}
		Winner string
	}
	roomOf := func(round int) (room string) {
		eventually(t, "the round has its room", func() bool {
			if rounds := fetch[daily](s, "/daily").Rounds; len(rounds) > round {
				room = rounds[round][0].Room
			}
			return room != ""
		})
		return room
	}
	waiting := s.visit(roomOf(0), asMember(tokens["Second"]))
	waiting.until(func() bool { return waiting.Table.Tie.Settled })
	final := roomOf(1)
	a, b := s.visit(final, asMember(tokens["First"])), s.visit(final, asMember(tokens["Second"]))
	playUpTo(2, a, b)
	c.restart()
	s.visit(final, asMember(tokens["First"])).send(`{"type": "resign"}`)
	eventually(t, "it has a winner", func() bool { return fetch[daily](s, "/daily").Winner == "Second" })
	equal(t, "who was absent", fetch[daily](s, "/daily").Rounds[0][0].Absent, []string{"Absent"})
	equal(t, "the ladder", s.ladder(), []string{"Second", "First", "Absent"})
}

func TestAScheduleRepeatsATournamentAcrossRestarts(t *testing.T) {
	c := newCluster(deskWith(t, "schedule: {cron: '* * * * * *', time_zone: Asia/Kolkata}\n"+three), false)
	c.worker("w")
	c.admin("submit", "t.yaml")
	runs := func() int { return c.status().Tournaments[0].Run }
	for range 2 {
		before := runs()
		eventually(t, "it is played twice more", func() bool { return runs() >= before+2 })
		c.restart()
	}
	c.admin("cancel", "t")
	last, ids := runs(), map[string]bool{}
	equal(t, "a next run after cancel", c.status().Tournaments[0].NextRun.IsZero(), true)
	for run := 1; run < last; run++ {
		name := fmt.Sprint("t@", run)
		equal(t, name, c.as("admin", "status", name, "--json").wait(0).report().State, report.Finished)
		c.admin("export", name, "--out", "games.jsonl")
		for _, g := range c.games("games.jsonl") {
			ids[g.ID] = true
		}
	}
	equal(t, "different games", len(ids), 60*(last-1))
	c.admin("resume", "t")
	eventually(t, "it goes on", func() bool { return runs() > last })
}

func TestRoomsCanBeTurnedOff(t *testing.T) {
	const promised = `GET /daily, GET /ladder, GET /ladder/claims, GET /ladder/export, GET /ladder/games, GET /ladder/games/{id}, GET /ladder/games/{id}/analysis, ` +
		`GET /ladder/player, GET /rooms, GET /rooms/{id}/socket, POST /daily/enter, POST /daily/leave, POST /ladder/claims, POST /ladder/claims/{id}/confirm, ` +
		`POST /ladder/claims/{id}/dispute, POST /ladder/claims/{id}/settle, POST /members, POST /members/password, POST /members/sign-in, POST /rooms`
	c := newCluster(newDesk(t), false)
	s := c.coordinator.site()
	operations := s.operations()
	c.env = append(c.env, "OUTFLANK_ROOMS=false")
	c.restart()
	for route := range s.operations() {
		delete(operations, route)
	}
	equal(t, "the routes of rooms", strings.Join(slices.Sorted(maps.Keys(operations)), ", "), promised)
	for route := range operations {
		method, path, _ := strings.Cut(route, " ")
		s.expect(http.StatusNotFound, method, "/api/v1"+path, "{}")
	}
	s.expect(http.StatusNotFound, http.MethodGet, "/rooms", "")
	s.expect(http.StatusNotFound, http.MethodGet, "/ladder", "")
}
