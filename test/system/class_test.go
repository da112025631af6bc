package system

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func forfeits(r report.Report) map[string]int64 {
	byName := map[string]int64{}
	for _, s := range r.Standings {
		byName[s.Name] = s.Forfeits
	}
	return byName
}

func TestAClassInAFolder(t *testing.T) {
	t.Parallel()
	d := deskWith(t, "games: 2\nengines:\n  - {glob: bots/*/bot.sh, command: 'sh {file}', restart: each-game}\n  - builtin: greedy\n")
	for _, student := range []string{"ada", "greedy", "-rf; $x"} {
		d.script("bots/"+student+"/bot.sh", ". ./helper.sh; mkdir logs/lock || exit")
		must(t, os.Mkdir(d.path("bots/"+student+"/logs"), 0o755))
		d.write("bots/"+student+"/helper.sh", "")
	}
	d.write("bots/broken/bot.sh", "echo syntax error >&2; exit 2")
	d.write("bots/forgot/notes.txt", "")
	d.write("bots/__MACOSX/bot.sh", "")
	d.script("bots/linked/bot.sh", "")
	must(t, os.Symlink("../ada/helper.sh", d.path("bots/linked/copied.sh")))

	p, r, _ := d.play()
	p.said(`the folder "forgot" has no bot.sh`, `"./bots/greedy/bot.sh" plays as "greedy (2)"`)
	equal(t, "engines and forfeits", forfeits(r), map[string]int64{"ada": 0, "greedy (2)": 0, "-rf; $x": 0, "greedy": 0})
	equal(t, "withdrawn", len(r.Withdrawn), 2)
	contains(t, fmt.Sprint(r.Withdrawn), `stderr ends "syntax error"`, `"copied.sh" leads out of the engine's directory`)

	must(t, os.RemoveAll(d.path("bots/linked")))
	must(t, os.RemoveAll(d.path("bots/broken")))
	d.write("bots/ada/helper.sh", "# better")
	d.write("bots/greedy/__pycache__/x.pyc", "litter")
	p, _, _ = d.play()
	p.said("t@2: 6 games to play, 6 already stored")
}

func TestBotsThatHangAtTheStartAreTriedSideBySide(t *testing.T) {
	t.Parallel()
	d := deskWith(t, fmt.Sprintf(`games: 2
timeouts: {start: 1s}
engines: [{name: a, command: &c ['%s', silent]}, {name: b, command: *c}, {name: c, command: *c}, {name: d, command: *c}, {builtin: greedy}, {builtin: random}]`, testBot(t)))
	_, r, _ := d.play("--slots", "1", "--engine-log", "log")
	equal(t, "withdrawn", len(r.Withdrawn), 4)
	starts := regexp.MustCompile(`([a-d])#\d+ \$`).FindAllStringSubmatch(d.read("log"), -1)
	turns := slices.CompactFunc(slices.Clone(starts), func(a, b []string) bool { return a[1] == b[1] })
	if len(starts) != 12 || len(turns) == 4 {
		t.Errorf("started %q", starts)
	}
}

func TestRunPlaysARebuiltEngineOfItsOwnAgain(t *testing.T) {
	d := deskWith(t, "games: 2\ntimeouts: {move: 1s}\nengines: [{use: lab}, {builtin: greedy}]")
	d.write("engines.yaml", fmt.Sprintf("engines: [{name: lab, command: ['%s', slow, net.txt], limit: {clock: 1m}}]", testBot(t)))
	for _, net := range []string{"one", "two"} {
		d.write("net.txt", net)
		p, _, games := d.play("--engines", "engines.yaml")
		p.said(": 2 games to play")
		allEnd(t, games, "normal") // its own clock outlasts the config's watchdog
	}
}

// remote starts a worker in a directory of its own.
func (c *cluster) remote(name string, args ...string) *process {
	args = append([]string{"worker", "--name", name, "--slots", "1", "--nats", c.url, "--token-file", c.path("outflank-data/worker.token")}, args...)
	p := c.command(outflank(c), args...)
	p.cmd.Dir = c.path(name)
	must(c, os.MkdirAll(p.cmd.Dir, 0o755))
	return p.start()
}

// submitAndRemove leaves workers no way to the submitter's files but NATS.
func (c *cluster) submitAndRemove(dir string, args ...string) {
	c.as("admin", append([]string{"submit", filepath.Join(dir, "t.yaml")}, args...)...).wait(0)
	must(c, os.RemoveAll(c.path(dir)))
}

func (c *cluster) awaitEnd() (report.Report, []game) {
	c.Helper()
	var r report.Report
	eventually(c, "the run ends", func() bool {
		r = c.as("admin", "status", "t", "--json").wait(0).report()
		return r.State != report.Running
	})
	equal(c, r.Reason, r.State, report.Finished)
	c.as("admin", "export", "t", "--out", "games.jsonl").wait(0)
	games := c.games("games.jsonl")
	c.recount(r, games)
	return r, games
}

func TestFilesTravelToWorkersAndAreVerified(t *testing.T) {
	t.Parallel()
	c := newCluster(newDesk(t), false)
	handIn := func(args ...string) {
		c.write("home/t.yaml", "games: 2\nengines: [{name: bot, command: bin/bot, files: [data, tool]}, {builtin: greedy}]")
		c.script("home/bin/bot", `./tool && [ "$(cat data/net.txt)" = weights ] && [ ! -x data/net.txt ] && [ ! -e t.yaml ] || exit 9`)
		c.write("home/tool", "#!/bin/sh\n")
		c.write("home/data/net.txt", "weights")
		must(t, os.Chmod(c.path("home/data/net.txt"), 0o644))
		c.submitAndRemove("home", args...)
		_, games := c.awaitEnd()
		allEnd(t, games, "normal")
	}
	c.remote("far", "--trust")
	handIn()
	cached, _ := filepath.Glob(c.path("far/cache/files/*"))
	equal(t, "three files and their list", len(cached), 4)
	for _, path := range cached {
		must(t, os.WriteFile(path, []byte("spoilt"), 0o600))
	}
	handIn("--set", "seed=2")

	c.write("home/t.yaml", "engines: [{command: x, files: [../secret]}, {builtin: greedy}]")
	c.as("admin", "submit", "home/t.yaml").wait(2).said(`"../secret" leads out of the engine's directory`)
}

func TestAWaryWorkerRunsItsOwnEngines(t *testing.T) {
	t.Parallel()
	c := newCluster(deskWith(t, "games: 2\nengines: [{name: mine, use: lab, params: {level: 5}, limit: {depth: 2}}, {builtin: greedy}]"), false)
	c.remote("bare")
	p := c.submitAndWait()
	c.awaitReason(`worker bare cannot play it: engine "mine" needs "lab" in the worker's --engines file`)
	c.write("lab/engines.yaml", "engines: [{name: lab, command: './bot {level} {depth}', params: {level: 1}}]")
	c.script("lab/bot", `echo "$@" > started`)
	c.remote("lab", "--engines", "engines.yaml")
	c.finish(p)
	equal(t, "its arguments", c.read("lab/started"), "5 2\n")
	contains(t, c.as("admin", "status").wait(0).stdout.String(), `built-ins, wasm, "lab"`)
	c.as("admin", "submit", "t.yaml", "--set", "engines.mine.params.level=--evil").wait(2).said("only numbers")
	c.as("admin", "submit", "t.yaml", "--set", "engines.mine.env.A=b").wait(2).said("has no env")
}

// explore has the bot look for a file, a port and a variable of this test's.
func (d *desk) explore() (arguments string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(d, err)
	d.Cleanup(func() { listener.Close() })
	d.write("private.txt", "private")
	d.env = append(d.env, "BOT_PRIVATE=1")
	return fmt.Sprintf("explore, '%s', '%s'", d.path("private.txt"), listener.Addr())
}

func TestAModuleIsIsolatedAndBounded(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	explore := d.explore()
	d.write("t.yaml", fmt.Sprintf(`games: 2
timeouts: {start: 3m, move: 3s}
engines:
  - {name: native, command: ['%s', %s]}
  - builtin: greedy
`, testBot(t), explore))
	_, _, games := d.play()
	contains(t, forfeitOf(t, games).Cause, "file=true network=true variable=true")
	for settings, want := range map[string]string{
		"args: [" + explore + "]":     "file=false network=false variable=false",
		"args: spin":                  "no move within timeouts.move of 3s",
		"args: hoard, memory: 64MiB":  "exit status 2",
		"args: hoard, memory: 200MiB": "",
	} {
		_, _, games := d.play("--set", fmt.Sprintf("engines.0={wasm: '%s', %s}", wasmBot(t), settings))
		if want == "" {
			allEnd(t, games, "normal")
		} else {
			contains(t, forfeitOf(t, games).Cause, want)
		}
	}
	hurried := fmt.Sprintf("engines.0={wasm: '%s'}", wasmBot(t))
	d.run(1, "run", "t.yaml", "--set", hurried, "--set", "timeouts.start=1ms").said("allow more time to compile it")
	d.write("junk.wasm", "not a module")
	d.run(1, "run", "t.yaml", "--set", "engines.0={wasm: junk.wasm}").said("not a module that can be run")
}

func TestTheBubblewrapExampleIsolatesABot(t *testing.T) {
	testenv.Program(t, "bwrap", "bubblewrap")
	t.Parallel()
	d := newDesk(t)
	configs := filepath.Join(testenv.Root(t), "configs")
	must(t, os.CopyFS(d.dir, os.DirFS(configs)))
	must(t, os.Rename(d.path("bubblewrap.yaml"), d.path("t.yaml")))
	_, r, games := d.play("--set", "games=2")
	allEnd(t, games, "normal")
	equal(t, "withdrawn", r.Withdrawn, []report.Withdrawal{})

	bot, err := os.ReadFile(testBot(t))
	must(t, err)
	d.write("native/explorer/bot", string(bot))
	_, _, games = d.play("--set", "games=2", "--set", "engines.0.glob=native/*/bot", "--set", "engines.0.command=['{file}', "+d.explore()+"]")
	contains(t, forfeitOf(t, games).Cause, "file=false network=false variable=false")
}

func TestEveryKindOfEngineOnWorkersThatShareNoFiles(t *testing.T) {
	rhino := testenv.Program(t, "gtp-rhino", "grhino")
	testenv.Program(t, "python3", "python3")
	testenv.Linux(t)
	d := newDesk(t)
	d.env = append(d.env, "BOT_PIDS="+d.path("pids"))
	for name, path := range map[string]string{"bot": testBot(t), "bot.wasm": wasmBot(t)} {
		data, err := os.ReadFile(path)
		must(t, err)
		d.write("home/"+name, string(data))
	}
	d.run(0, "init", "--bot", "python", "home/starter.yaml")
	d.write("home/t.yaml", `games: 2
timeouts: {start: 3m, move: 2s}
engines:
  - use: rhino
  - {name: nboard, protocol: nboard, command: ./bot, files: bot}
  - {name: python, protocol: codingame, command: python3 bot.py, files: bot.py}
  - {name: wasm, wasm: bot.wasm}
  - builtin: positional
  - {name: crashes, command: ./bot crash, files: bot}
  - {name: hangs, command: ./bot hang, files: bot}
`)
	c := newCluster(d, false)
	c.submitAndRemove("home")
	d.write("engines.yaml", fmt.Sprintf("engines: [{name: rhino, command: ['%s', -l, 1, -b, 0]}]", rhino))
	workers := []*process{c.remote("one", "--trust", "--engines", "../engines.yaml"), c.remote("two", "--trust", "--engines", "../engines.yaml")}
	r, games := c.awaitEnd()
	equal(t, "forfeits", forfeits(r), map[string]int64{"rhino": 0, "nboard": 0, "python": 0, "wasm": 0, "positional": 0, "crashes": 6, "hangs": 6})
	for _, g := range games {
		if want := map[string]string{"crashes": "crash", "hangs": "time"}[g.Black]; want != "" {
			equal(t, g.Black, g.Termination, want)
		}
	}
	contains(t, d.read("games.jsonl"), `"worker":"one"`, `"worker":"two"`)
	for _, w := range workers {
		w.kill()
	}
	eventually(t, "nothing runs in a worker's directory", func() bool {
		links, _ := filepath.Glob("/proc/[0-9]*/cwd")
		for _, link := range links {
			if dir, _ := os.Readlink(link); strings.HasPrefix(dir, d.dir) && link != fmt.Sprintf("/proc/%d/cwd", c.coordinator.cmd.Process.Pid) {
				return false
			}
		}
		return true
	})
}
