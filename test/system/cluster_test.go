package system

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// cluster is a coordinator on a desk, and the means to add to it.
type cluster struct {
	*desk
	coordinator *process
	url         string
	// outside is the NATS server, unless the coordinator's own is used.
	outside *process
}

func newCluster(d *desk, outside bool) *cluster {
	c := &cluster{desk: d, url: "nats://127.0.0.1:0"}
	if outside {
		c.startNATS()
	}
	c.startCoordinator()
	return c
}

// startNATS and startCoordinator keep their port when they start again.
func (c *cluster) startNATS() {
	port := c.url[strings.LastIndex(c.url, ":")+1:]
	if port == "0" {
		port = "-1"
	}
	c.outside = c.command(natsServer(c), "-js", "-sd", "nats", "-a", "127.0.0.1", "-p", port).start()
	c.url = "nats://" + c.outside.await(`client connections on (\S+)`)
}

func (c *cluster) startCoordinator() {
	if c.outside != nil {
		c.coordinator = c.start("coordinator", "--nats", c.url)
	} else {
		c.coordinator = c.start("coordinator", "--listen", strings.TrimPrefix(c.url, "nats://"))
		c.url = c.coordinator.await(`url=(nats://\S+)`)
	}
	c.coordinator.await("the coordinator is ready")
}

func (c *cluster) as(role string, args ...string) *process {
	if args = append(args, "--nats", c.url); c.outside == nil {
		args = append(args, "--token-file", filepath.Join("outflank-data", role+".token"))
	}
	return c.start(args...)
}

func (c *cluster) worker(name string, args ...string) *process {
	return c.as("worker", append([]string{"worker", "--name", name, "--slots", "1"}, args...)...)
}

func (c *cluster) submitAndWait(args ...string) *process {
	return c.as("admin", append([]string{"submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl"}, args...)...)
}

func (c *cluster) awaitReason(want string) {
	c.Helper()
	eventually(c, "status says "+want, func() bool {
		return strings.Contains(c.as("admin", "status").wait(0).stdout.String(), want)
	})
}

func bothServers(t *testing.T, test func(t *testing.T, outside bool)) {
	t.Run("embedded", func(t *testing.T) { t.Parallel(); test(t, false) })
	t.Run("outside", func(t *testing.T) { t.Parallel(); test(t, true) })
}

func TestAClusterPlaysTheGamesOfRun(t *testing.T) {
	config := three + "openings: {file: book.txt}\n"
	withBook := func(t *testing.T) *desk {
		d := deskWith(t, config)
		d.write("book.txt", "f5d6\nf5f6\nf5f4\nf5d6c3\nf5d6c4\nf5d6c5\nf5d6c6\nf5d6c7\nf5f6e6\nf5f4e3\n")
		return d
	}
	_, wantReport, want := withBook(t).play()
	bothServers(t, func(t *testing.T, outside bool) {
		c := newCluster(withBook(t), outside)
		equal(t, "stdout", c.as("admin", "submit", "t.yaml").wait(0).stdout.String(), "t\n")
		c.as("admin", "submit", "t.yaml", "--set", "name=other", "--set", "seed=5").wait(0)
		c.awaitReason("waiting: no worker is connected")
		c.worker("one").await("working for a coordinator")
		c.worker("two").await("working for a coordinator")
		_, r, games := c.finish(c.submitAndWait())
		equal(t, "games", games, want)
		equal(t, "report", r, wantReport)
		c.finish(c.submitAndWait("--set", "name=other", "--set", "seed=5"))

		var status report.Status
		must(t, json.Unmarshal([]byte(c.as("admin", "status", "--json").wait(0).stdout.String()), &status))
		if len(status.Tournaments) != 2 || len(status.Workers) != 2 || status.Workers[1].Name != "two" {
			t.Errorf("the status is %+v", status)
		}
		c.as("admin", "export", "t", "--out", "export.jsonl").wait(0)
		equal(t, "the export", c.games("export.jsonl"), want)
		if outside {
			c.start("coordinator", "--nats", c.url).await("standing by.*another coordinator leads")
		} else {
			c.run(2, "run", "t.yaml").said("in use by another outflank process")
		}
	})
}

func TestRhinoOnXOT(t *testing.T) {
	rhino := testenv.Program(t, "gtp-rhino", "grhino")
	book := testenv.DataPath(t, "xot/openingslarge.txt")
	config := fmt.Sprintf(`games: 6
openings: {file: '%s'}
engines:
  - {name: rhino 1, protocol: gtp, command: ['%s', -l, "1", -b, "0"]}
  - {name: rhino 2, protocol: gtp, command: "'%[2]s' -l 2 -b 0"}
  - builtin: greedy
  - builtin: search
`, book, rhino)
	_, _, want := deskWith(t, config).play()
	lines, passes := testenv.Data(t, "xot/openingslarge.txt"), map[string]bool{}
	for _, g := range want {
		if g.Termination != "normal" || g.OpeningPlies != 8 || !strings.Contains(lines, g.Moves[:16]) {
			t.Errorf("got %+v", g)
		}
		moves, _, _ := record.ParseTranscript(board.Othello.Start(), g.Moves)
		p := board.Othello.Start()
		for _, move := range moves {
			if p.Moves() == 0 {
				passes[[]string{g.Black, g.White}[p.Turn][:5]] = true
			}
			p, _ = p.Follow(move)
		}
	}
	if !passes["rhino"] || !passes["greed"] {
		t.Errorf("the games do not show passes by and against gtp-rhino: %v", passes)
	}
	c := newCluster(deskWith(t, config), false)
	c.worker("one", "--trust")
	c.worker("two", "--trust")
	_, _, games := c.finish(c.submitAndWait())
	equal(t, "the cluster's games", games, want)
}

func TestRhinoMovesAfterAnOpeningThatEndsInAPass(t *testing.T) {
	d := deskWith(t, fmt.Sprintf("games: 4\nopenings: {file: book.txt}\nengines: [{command: ['%s', -l, 1]}, {builtin: greedy}]", testenv.Program(t, "gtp-rhino", "grhino")))
	d.write("book.txt", "d3c3b3b2f5a3a1c1\nd3c3b3b2f5a3a1c1 pass e3\n")
	_, r, _ := d.play()
	equal(t, "forfeits", r.Standings[0].Forfeits+r.Standings[1].Forfeits, 0)
}

func TestOnlyATrustingWorkerRunsCommands(t *testing.T) {
	d := deskWith(t, botConfig(t, "ok"))
	d.env = append(d.env, "BOT_PIDS="+d.path("pids"))
	c := newCluster(d, false)
	c.worker("wary")
	p := c.submitAndWait()
	p.await(`waiting: worker wary cannot play it: engine "bot" is a command, and the worker was started without --trust`)
	equal(t, "the command was run", d.exists("pids"), false)
	c.worker("trusting", "--trust")
	c.finish(p)
	equal(t, "games by the trusting worker", strings.Count(d.read("games.jsonl"), `"worker":"trusting"`), 4)
}

func TestTheFirstWorkersBuildBindsTheRun(t *testing.T) {
	testenv.Unix(t)
	d := deskWith(t, strings.Replace(botConfig(t, "ok"), testBot(t), "lab-bot", 1))
	d.write("a/lab-bot", "#!/bin/sh\nexec "+testBot(t)+"\n")
	d.write("b/lab-bot", "#!/bin/sh\n# another build\nexec "+testBot(t)+"\n")
	awaitBot, open := d.gated()
	c := newCluster(d, false)
	workerWith := func(name, dir string) *process {
		env := d.env
		defer func() { d.env = env }()
		d.env = append(env, "PATH="+d.path(dir))
		return c.worker(name, "--trust")
	}
	first := workerWith("first", "a")
	p := c.submitAndWait()
	awaitBot()
	first.signal(os.Interrupt).wait(130)
	open()
	workerWith("other", "b")
	c.awaitReason(`worker other cannot play it: engine "bot" is not the build`)
	workerWith("same", "a")
	c.finish(p)
	equal(t, "games by the same build", strings.Count(d.read("games.jsonl"), `"worker":"same"`), 4)
	equal(t, "lost jobs after a drain", c.coordinator.metric(`outflank_job_retries_total{reason="lost"}`), 0)
}

func TestAScriptThatOnlyWorkersHaveIsPartOfTheBuild(t *testing.T) {
	testenv.Unix(t)
	d := deskWith(t, "games: 4\nengines: [{name: bot, command: sh bot.sh}, {builtin: greedy}]")
	d.write("gone/t.yaml", d.read("t.yaml"))
	d.write("bot.sh", "exec "+testBot(t)+"\n")
	awaitBot, _ := d.gated()
	c := newCluster(d, false)
	c.as("admin", "submit", "gone/t.yaml").wait(0)
	must(t, os.RemoveAll(d.path("gone")))
	first := c.worker("first", "--trust")
	awaitBot()
	first.signal(os.Interrupt).wait(130)
	d.write("bot.sh", "# another build\nexec "+testBot(t)+"\n")
	c.worker("other", "--trust")
	c.awaitReason(`worker other cannot play it: engine "bot" is not the build`)
}

func TestACoordinatorIsReadyAgainWhenNATSIsBack(t *testing.T) {
	c := newCluster(deskWith(t, three), true)
	c.as("admin", "submit", "t.yaml").wait(0)
	readyz := func(want int) {
		eventually(t, fmt.Sprint("/readyz is ", want), func() bool { status, _ := c.coordinator.get("/readyz"); return status == want })
	}
	c.outside.kill()
	readyz(503)
	c.coordinator.await("work is held up")
	c.startNATS()
	readyz(200)
	c.awaitReason("waiting: no worker is connected")
}

// The workers' first jobs lead them to different broken engines.
func TestAClusterWithdrawsEnginesThatStartNowhere(t *testing.T) {
	t.Parallel()
	config := fmt.Sprintf("games: 4\nengines: [{builtin: random}, {name: x, command: &c ['%s', dies-at-start]}, {name: y, command: *c}, {builtin: greedy}]", testBot(t))
	c := newCluster(deskWith(t, config), false)
	c.worker("one", "--trust").await("working for a coordinator")
	c.worker("two", "--trust").await("working for a coordinator")
	_, r, games := c.finish(c.submitAndWait())
	if len(r.Withdrawn) != 2 || len(games) != 4 {
		t.Errorf("%d games, and withdrawn: %v", len(games), r.Withdrawn)
	}
}

func TestTokens(t *testing.T) {
	c := newCluster(deskWith(t, three), false)
	c.write("outflank-data/wrong.token", "wrong")
	c.run(2, "status", "--nats", c.url).said("pass --token-file")
	c.as("wrong", "worker").wait(2).said("refused the connection")
	c.as("worker", "submit", "t.yaml").wait(2).said("need admin.token")
	c.as("worker", "export", "t", "--out", "-").wait(2).said("need admin.token")
	for _, name := range []string{"outflank-data/admin.token", "outflank-data/worker.token"} {
		if info, err := os.Stat(c.path(name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
		if strings.Contains(c.coordinator.stderr.String(), strings.TrimSpace(c.read(name))) {
			t.Errorf("%s is in the log", name)
		}
	}
}

// playedCluster has finished t.yaml on one worker.
func playedCluster(t *testing.T) (*cluster, *process, report.Report) {
	c := newCluster(deskWith(t, three), false)
	w := c.worker("one")
	_, r, _ := c.finish(c.submitAndWait())
	return c, w, r
}

func TestMetricsAndProbes(t *testing.T) {
	c, w, r := playedCluster(t)
	for series, want := range map[string]float64{
		committed: 60, "outflank_game_duration_seconds_count": 60, "outflank_workers": 1, "outflank_slots": 1,
		`outflank_tournaments{state="finished"}`: 1, `outflank_tournament_played_games{tournament="t"}`: 60,
	} {
		equal(t, series, c.coordinator.metric(series), want)
	}
	middle := r.Standings[1]
	labels := fmt.Sprintf(`{engine=%q,tournament="t"}`, middle.Name)
	equal(t, "points", c.coordinator.metric("outflank_engine_points"+labels), middle.Points)
	equal(t, "Elo", c.coordinator.metric("outflank_engine_elo"+labels), *middle.Elo)
	equal(t, "the worker's games", w.metric(`outflank_worker_games_total{termination="normal"}`), 60)
	moves := 0
	for _, g := range c.games("games.jsonl") {
		moves += len(g.Moves)/2 - g.OpeningPlies
	}
	equal(t, "moves timed", w.metric("outflank_worker_move_duration_seconds_count"), float64(moves))

	docs, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "metrics.md"))
	must(t, err)
	for _, p := range []*process{c.coordinator, w} {
		for _, path := range []string{"/healthz", "/readyz"} {
			status, _ := p.get(path)
			equal(t, path, status, 200)
		}
		_, text := p.get("/metrics")
		for line := range strings.Lines(text) {
			if words := strings.Fields(line); words[1] == "TYPE" && !strings.HasPrefix(words[2], "outflank_process_") &&
				(!strings.HasPrefix(words[2], "outflank_") || !strings.Contains(string(docs), "`"+words[2]+"`")) {
				t.Errorf("%s is misnamed or undocumented", words[2])
			}
		}
	}
	c.coordinator.kill()
	eventually(t, "the worker is not ready", func() bool { status, _ := w.get("/readyz"); return status == 503 })
	status, _ := w.get("/healthz")
	equal(t, "/healthz without a coordinator", status, 200)
}

func TestLabelsAreBounded(t *testing.T) {
	var config strings.Builder
	config.WriteString("games: 2\nopenings: none\nengines:\n")
	for i := range 120 {
		fmt.Fprintf(&config, "  - {name: e%d, builtin: greedy}\n", i)
	}
	c := newCluster(deskWith(t, config.String()), false)
	c.write("small.yaml", three+"openings: none")
	for i := range 22 {
		c.as("admin", "submit", "small.yaml", "--set", fmt.Sprint("name=n", i)).wait(0)
	}
	equal(t, "pairings in a report of over a megabyte", len(c.as("admin", "submit", "t.yaml", "--json").wait(0).report().Pairings), 7140)
	_, text := c.coordinator.get("/metrics")
	equal(t, "labelled tournaments", strings.Count(text, "outflank_tournament_played_games{"), 20)
	equal(t, "labelled engines", strings.Count(text, "outflank_engine_points{"), 100+19*3)
}
