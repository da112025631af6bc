package system

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// team is a cluster with the authors ann and bob, the worker lab and the admin kim. StartAs takes those names.
type team struct {
	*securedCluster
	revoke func(name string)
}

var teamRoles = map[string]string{"ann": "author", "bob": "author", "lab": "worker", "kim": "admin"}

func newTeam(d *harness.Dir) team {
	c := newSecuredCluster(d)
	for name, role := range teamRoles {
		d.Write("outflank-data/"+name+".token", d.Run(0, "token", "add", name, "--role", role).Stdout.String())
	}
	return team{c, func(name string) { c.StartAs("kim", "token", "revoke", name).Wait(0) }}
}

// writeTeamConfig writes nats.conf as the comments in the shipped one say, and a .creds file for each member. It
// leaves out the account of a revoked name.
func writeTeamConfig(d *harness.Dir, revoked string) {
	shipped := shippedNATSConfig(d)
	account := func(example, name string) string {
		block := regexp.MustCompile(`(?s)  # [A-Z]+_` + example + ` \{.*?\n  # \}\n`).FindString(shipped)
		return strings.NewReplacer("  # ", "  ", example, name, "CHANGE-ME", name+"secret").Replace(block)
	}
	accounts := map[string]string{"ann": account("ann", "ann"), "bob": account("ann", "bob"), "lab": account("lab", "lab")}
	delete(accounts, revoked)
	config := strings.Replace(shipped, "users: [{user: admin,", `users: [{user: "admin.kim", password: kimsecret}, {user: admin,`, 1)
	d.Write("nats.conf", strings.TrimSuffix(config, "}\n")+accounts["ann"]+accounts["bob"]+accounts["lab"]+"}\n")
	for name, role := range teamRoles {
		d.Write(name+".creds", role+"."+name+":"+name+"secret\n")
	}
}

func newTeamWithNATS(d *harness.Dir) team {
	writeTeamConfig(d, "")
	c := newSecuredClusterWithConfig(d)
	users := map[string]string{"admin": "admin", "worker": "worker"}
	for name, role := range teamRoles {
		users[name] = role + "." + name
	}
	c.login = func(name string) nats.Option { return nats.UserInfo(users[name], name+"secret") }
	return team{c, func(name string) {
		writeTeamConfig(d, name)
		c.NATS.Signal(syscall.SIGHUP)
	}}
}

func onBothTeams(t *testing.T, config string, test func(t *testing.T, c team)) {
	t.Parallel()
	for name, start := range map[string]func(*harness.Dir) team{"embedded": newTeam, "stand-alone": newTeamWithNATS} {
		t.Run(name, func(t *testing.T) {
			harness.Parallel(t)
			test(t, start(harness.DirWithConfig(t, config)))
		})
	}
}

func (c team) run(status int, name, command string) *harness.Process {
	c.Helper()
	return c.StartAs(name, strings.Fields(command)...).Wait(status)
}

func TestAnAuthorManagesOnlyTheirOwnTournaments(t *testing.T) {
	onBothTeams(t, "format: round-robin\n"+harness.EndlessMatch, func(t *testing.T, c team) {
		c.run(0, "ann", "submit t.yaml")
		c.run(2, "bob", "submit t.yaml --set seed=2").StderrHas("belongs to ann", "--set name=t-bob")
		c.run(2, "kim", "submit t.yaml --set seed=2").StderrHas("belongs to ann", "--set name=t-kim")
		c.run(0, "bob", "submit t.yaml --set name=t-bob")
		c.run(2, "bob", "submit t.yaml").StderrHas("--set name=t-bob-2")
		for _, command := range []string{"pause t", "resume t", "cancel t", "void t --forfeits", "delete t --yes", "submit t.yaml --add"} {
			c.run(2, "bob", command).StderrHas("belongs to ann")
		}
		for _, command := range []string{"prune --yes", "backup b.zip", "token list", "token add eve --role admin", "export --rooms --out -", "worker"} {
			c.run(2, "bob", command)
		}
		c.run(0, "admin", "submit t.yaml --set name=shared")
		c.run(2, "bob", "cancel shared").StderrHas("belongs to the admins")
		c.run(0, "kim", "submit t.yaml --set name=shared --set seed=2")
		c.run(0, "kim", "submit t.yaml --set name=kims")
		c.run(0, "kim", "pause t")
		c.run(0, "admin", "submit t.yaml --set seed=2")
		c.run(0, "ann", "cancel t")
		c.run(0, "bob", "cancel t-bob")
		c.run(0, "bob", "delete t-bob --yes")

		got := map[string]string{}
		for _, line := range harness.DecodeStdout[report.Status](c.run(0, "bob", "status --json")).Tournaments {
			got[line.Title()] = line.Author + " " + string(line.State)
		}
		check.Equal(t, "tournaments", got, map[string]string{"t@2": "ann cancelled", "shared@2": " running", "kims": "kim running"})
	})
}

func TestAuthorsReadEachOthersGamesWithoutTheirSecrets(t *testing.T) {
	// A worker hides an engine's own env, so it is the other engine that prints the secret.
	const config = `games: 4
openings: {file: book.txt}
engines:
  - {name: keeps, protocol: jsonl, command: [sh, bot.sh], files: [bot.sh], env: {KEY: annspassword}}
  - {name: tells, protocol: jsonl, command: [sh, bot.sh, annspassword], files: [bot.sh]}
`
	onBothTeams(t, config, func(t *testing.T, c team) {
		c.Write("book.txt", "f5d6\nf5f6\n")
		c.Write("bot.sh", harness.NoteBot)
		lab := c.StartAs("lab", "worker", "--slots", "1", "--trust", "--name", "other")
		_, r, _ := c.Finish(c.StartAs("ann", "submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl", "--report", "r.html"))
		check.Equal(t, "the author and the worker", []string{r.Author, c.GamesAsExported("games.jsonl")[0].Worker}, []string{"ann", "lab"})
		export := func(name string) string { return c.run(0, name, "export t --out -").Stdout.String() }
		all := export("admin")
		check.Contains(t, all, "annspassword")
		check.Equal(t, "the author's export", export("ann"), all)
		check.Equal(t, "another's export", export("bob"), strings.ReplaceAll(all, "annspassword", "[hidden]"))
		c.run(2, "bob", "export nothing --out -").StderrHas("no tournament is named")
		check.Contains(t, c.run(0, "bob", "status t").Stdout.String(), "finished, 4 of 4")
		check.Contains(t, c.run(0, "bob", "status --log").Stdout.String(), "ann")
		c.Write("page.token", "page")
		pages := c.StartAs("bob", "dashboard", "--admin-token-file", "page.token").Dashboard()
		check.Contains(t, pages.Get("/tournaments/t/export?format=jsonl"), "[hidden]")
		pages.Expect(http.StatusForbidden, http.MethodPost, "/api/v1/tournaments/t/resume", "", "Authorization", "Bearer page")

		c.run(2, "worker", "worker --name lab").StderrHas("belongs to a named token")
		c.revoke("lab")
		lab.Wait(1).StderrHas("--name is ignored", "revoked")
		c.run(2, "lab", "worker").StderrHas("refused the connection")
		c.run(0, "bob", "status")
	})
}

func TestTheServerKeepsAnAuthorToTheirOwnRequests(t *testing.T) {
	onBothTeams(t, harness.ThreeEngines+"openings: {file: book.txt}\n", func(t *testing.T, c team) {
		c.Write("book.txt", "f5d6\n")
		bob := c.connect("bob")
		overheard, err := bob.SubscribeSync("_INBOX.>")
		check.NoError(t, errors.Join(err, bob.Flush()))
		c.run(0, "ann", "submit t.yaml")
		c.run(0, "admin", "pause t")
		check.NoError(t, bob.Flush())
		replies, _, _ := overheard.Pending()
		check.Equal(t, "others' replies", replies, 0)

		js, err := jetstream.New(c.connect("admin"))
		check.NoError(t, err)
		stored := func() (states []uint64) {
			for _, name := range []string{wire.LogStream, broker.FileStream} {
				stream, err := js.Stream(t.Context(), name)
				check.NoError(t, err)
				states = append(states, stream.CachedInfo().State.Msgs, stream.CachedInfo().State.LastSeq)
			}
			return states
		}
		before, cancel := stored(), []byte(`{"run": "t", "state": "cancelled"}`)
		for _, subject := range []string{
			wire.AuthorNamed("ann").Subject(wire.StateSubject), wire.Caller{Role: wire.Admin, Name: "kim"}.Subject(wire.StateSubject),
			wire.ClubSubject, wire.TokensSubject, wire.WorkerSubject, wire.WakeSubject, wire.LogPrefix + "x", "$O." + wire.FileBucket + ".M.x",
			"$JS.API.STREAM.PURGE." + wire.LogStream, "$JS.API.STREAM.MSG.GET." + wire.LogStream, "$JS.API.STREAM.PURGE." + broker.FileStream,
		} {
			conn := c.connect("bob")
			check.NoError(t, errors.Join(conn.Publish(subject, cancel), conn.Flush()))
			if !errors.Is(conn.LastError(), nats.ErrPermissionViolation) {
				t.Errorf("publishing to %s was not refused: %v", subject, conn.LastError())
			}
			if !strings.HasPrefix(subject, "$JS.API") { // the server itself refuses those as a place for a reply
				check.NoError(t, bob.PublishRequest(wire.PingSubject, subject, []byte("{}")))
			}
		}
		header := nats.Header{"Nats-Request-Info": {`{"acc": "author_ann", "user": "author.ann"}`}}
		reply, err := bob.RequestMsg(&nats.Msg{Subject: wire.StateSubject, Data: cancel, Header: header}, check.Timeout)
		check.NoError(t, err)
		check.Contains(t, string(reply.Data)+c.run(2, "bob", "cancel t").Stderr.String(), "bob may not change it")
		check.Equal(t, "the log and the files", stored(), before)
	})
}

func TestTokensAreAddedListedAndRevoked(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Run(2, "token").StderrHas("is missing")
	d.Run(2, "token", "list").StderrHas("not a data directory")
	d.Run(2, "token", "add", "a b", "--role", "author").StderrHas("cannot be a token's name")
	d.Write("outflank-data/ann.token", d.Run(0, "token", "add", "ann", "--role", "author").Stdout.String())
	c := harness.NewCluster(d)
	d.Write("outflank-data/farm.token", c.Admin("token", "add", "farm", "--role", "worker"))
	c.StartAs("admin", "token", "add", "ann", "--role", "admin").Wait(2).StderrHas("already")
	list := c.Admin("token", "list")
	check.Equal(t, "the list", d.Run(0, "token", "list").Stdout.String(), list)
	check.Contains(t, list, "farm  worker")

	workers := []*harness.Process{c.StartAs("farm", "worker", "--slots", "1"), c.StartAs("farm", "worker", "--slots", "1")}
	check.Eventually(t, "both processes have the token's name", func() bool {
		w := c.Status().Workers
		return len(w) == 2 && w[0].Name == "farm" && w[1].Name == "farm"
	})
	c.StartAs("worker", "worker", "--name", "farm").Wait(2).StderrHas("belongs to a named token")
	if log := c.Coordinator.Stderr.String(); strings.Contains(log, "NATS server:") {
		t.Errorf("the server has complained: %s", log)
	}
	d.Run(0, "token", "revoke", "farm")
	for _, w := range workers {
		w.Wait(1).StderrHas("revoked")
	}
	c.Coordinator.Kill()
	c.StartCoordinator()
	c.StartAs("farm", "worker").Wait(2).StderrHas("refused the connection")
	c.StartAs("ann", "status").Wait(0)
}

func TestARevokedAuthorStopsWaiting(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	d.Write("outflank-data/ann.token", d.Run(0, "token", "add", "ann", "--role", "author").Stdout.String())
	c := harness.NewCluster(d)
	waiting := c.StartAs("ann", "submit", "t.yaml", "--wait")
	waiting.AwaitStderr("games to play")
	c.Admin("token", "revoke", "ann")
	waiting.Wait(1).StderrHas("revoked")
}

func TestAnOutsideServerSaysWhereItsNamesAre(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewStoppedCluster(harness.NewDir(t))
	c.StartNATS()
	c.StartAs("admin", "token", "add", "ann", "--role", "author").Wait(2).StderrHas("nats.conf")
}

func TestThePagesTakeNamedTokens(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	d.Env = append(d.Env, "OUTFLANK_READ_TOKEN_FILE=read.token")
	s := harness.NewCluster(d).Coordinator.Dashboard()
	bearer := map[string]string{"admin": d.Read("outflank-data/admin.token")}
	expect := func(status int, name, request, body string) (string, http.Header) {
		t.Helper()
		method, path, _ := strings.Cut(request, " ")
		return s.Expect(status, method, "/api/v1"+path, body, "Authorization", "Bearer "+bearer[name])
	}
	for name, role := range teamRoles {
		var added struct{ Token string }
		body, _ := expect(200, "admin", "POST /tokens", fmt.Sprintf(`{"name": %q, "role": %q}`, name, role))
		check.NoError(t, json.Unmarshal([]byte(body), &added))
		bearer[name] = added.Token
	}
	config := "name: t\n" + harness.EndlessMatch
	for _, c := range []struct {
		status                    int
		name, request, body, want string
	}{
		{200, "ann", "POST /tournaments", config, `"author":"ann"`},
		{200, "bob", "POST /check", config, "belongs to ann"},
		{400, "bob", "POST /tournaments", config + "seed: 2\n", "t-bob"},
		{403, "bob", "POST /tournaments/t/cancel", "", "belongs to ann"},
		{403, "bob", "PUT /tournaments/t/priority", `{"priority": 2}`, "belongs to ann"},
		{200, "ann", "PUT /tournaments/t/priority", `{"priority": 2}`, `"author":"ann"`},
		{200, "kim", "POST /tournaments/t/cancel", "", "cancelled by kim"},
		{403, "ann", "GET /tokens", "", "only an admin"},
		{403, "ann", "POST /members/password", "{}", "only an admin"},
		{200, "kim", "GET /tokens", "", `{"name":"lab","role":"worker","added":`},
		{400, "kim", "POST /tokens", `{"name": "<i>", "role": "author"}`, "cannot be a token's name"},
		{401, "lab", "GET /overview", "", "--read-token-file"},
	} {
		body, _ := expect(c.status, c.name, c.request, c.body)
		check.Contains(t, body, c.want)
	}

	_, header := expect(200, "bob", "GET /session", "")
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	s.Expect(http.StatusUnauthorized, http.MethodPost, "/api/v1/tournaments", config, "Cookie", cookie)
	events := s.Send(http.MethodGet, harness.EventsPath("/overview"), "", "Cookie", cookie)
	defer events.Body.Close()
	check.Equal(t, "the stream's status", events.StatusCode, http.StatusOK)
	expect(200, "kim", "DELETE /tokens/bob", "")
	_, err := io.Copy(io.Discard, events.Body)
	check.NoError(t, err)
	expect(401, "bob", "GET /overview", "")
	s.Expect(http.StatusUnauthorized, http.MethodGet, "/api/v1/overview", "", "Cookie", cookie)
}
