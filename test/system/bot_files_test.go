package system

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestAClassInAFolder(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 2\nengines:\n  - {glob: bots/*/bot.sh, command: 'sh {file}', restart: each-game}\n  - builtin: greedy\n")
	for _, student := range []string{"ada", "greedy", "-rf; $x"} {
		writeBotScript(d, "bots/"+student+"/bot.sh", ". ./helper.sh; mkdir logs/lock || exit")
		check.NoError(t, os.Mkdir(d.Path("bots/"+student+"/logs"), 0o755))
		d.Write("bots/"+student+"/helper.sh", "")
	}
	d.Write("bots/broken/bot.sh", "echo syntax error >&2; exit 2")
	d.Write("bots/forgot/notes.txt", "")
	d.Write("bots/__MACOSX/bot.sh", "")
	writeBotScript(d, "bots/linked/bot.sh", "")
	check.NoError(t, os.Symlink("../ada/helper.sh", d.Path("bots/linked/copied.sh")))

	p, r, _ := d.Play()
	p.StderrHas(`the folder "forgot" has no bot.sh`, `"./bots/greedy/bot.sh" plays as "greedy (2)"`)
	check.Equal(t, "engines and forfeits", harness.Forfeits(r), map[string]int64{"ada": 0, "greedy (2)": 0, "-rf; $x": 0, "greedy": 0})
	check.Equal(t, "withdrawn", len(r.Withdrawn), 2)
	check.Contains(t, fmt.Sprint(r.Withdrawn), `stderr ends "syntax error"`, `"copied.sh" leads out of the engine's directory`)

	check.NoError(t, os.RemoveAll(d.Path("bots/linked")))
	check.NoError(t, os.RemoveAll(d.Path("bots/broken")))
	d.Write("bots/ada/helper.sh", "# better")
	d.Write("bots/greedy/__pycache__/x.pyc", "litter")
	p, _, _ = d.Play()
	p.StderrHas("t@2: 6 games to play, 6 already stored")
}

// startRemoteWorker starts a worker in a directory of its own.
func startRemoteWorker(c *harness.Cluster, name string, args ...string) *harness.Process {
	args = append([]string{"worker", "--name", name, "--slots", "1", "--nats", c.URL, "--token-file", c.Path("outflank-data/worker.token")}, args...)
	p := c.Command(programs.Outflank(c), args...)
	p.Cmd.Dir = c.Path(name)
	check.NoError(c, os.MkdirAll(p.Cmd.Dir, 0o755))
	return p.Start()
}

// submitAndRemove leaves workers no way to the submitter's files but NATS.
func submitAndRemove(c *harness.Cluster, dir string, args ...string) {
	c.StartAs("admin", append([]string{"submit", filepath.Join(dir, "t.yaml")}, args...)...).Wait(0)
	check.NoError(c, os.RemoveAll(c.Path(dir)))
}

func awaitEnd(c *harness.Cluster) (report.Report, []harness.Game) {
	c.Helper()
	var r report.Report
	check.Eventually(c, "the run ends", func() bool {
		r = c.StartAs("admin", "status", "t", "--json").Wait(0).Report()
		return r.State != report.Running
	})
	check.Equal(c, r.Reason, r.State, report.Finished)
	c.StartAs("admin", "export", "t", "--out", "games.jsonl").Wait(0)
	games := c.Games("games.jsonl")
	c.CheckReport(r, games)
	return r, games
}

func TestFilesTravelToWorkersAndAreVerified(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.NewDir(t))
	submitAndPlay := func(args ...string) {
		c.Write("home/t.yaml", "games: 2\nengines: [{name: bot, command: bin/bot, files: [data, tool]}, {builtin: greedy}]")
		writeBotScript(c.Dir, "home/bin/bot", `./tool && [ "$(cat data/net.txt)" = weights ] && [ ! -x data/net.txt ] && [ ! -e t.yaml ] || exit 9`)
		c.Write("home/tool", "#!/bin/sh\n")
		c.Write("home/data/net.txt", "weights")
		check.NoError(t, os.Chmod(c.Path("home/data/net.txt"), 0o644))
		submitAndRemove(c, "home", args...)
		_, games := awaitEnd(c)
		harness.CheckTerminations(t, games, "normal")
	}
	startRemoteWorker(c, "far", "--trust")
	submitAndPlay()
	cached, _ := filepath.Glob(c.Path("far/cache/files/*"))
	check.Equal(t, "three files and their list", len(cached), 4)
	for _, path := range cached {
		check.NoError(t, os.WriteFile(path, []byte("spoilt"), 0o600))
	}
	submitAndPlay("--set", "seed=2")

	c.Write("home/t.yaml", "engines: [{command: x, files: [../secret]}, {builtin: greedy}]")
	c.StartAs("admin", "submit", "home/t.yaml").Wait(2).StderrHas(`"../secret" leads out of the engine's directory`)
}

func TestAWaryWorkerRunsItsOwnEngines(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, "games: 2\nengines: [{name: mine, use: lab, params: {level: 5}, limit: {depth: 2}}, {builtin: greedy}]"))
	startRemoteWorker(c, "bare")
	p := c.SubmitAndWait()
	c.AwaitStatus(`worker bare cannot play it: engine "mine" needs "lab" in the worker's --engines file`)
	c.Write("lab/engines.yaml", "engines: [{name: lab, command: './bot {level} {depth}', params: {level: 1}}]")
	writeBotScript(c.Dir, "lab/bot", `echo "$@" > started`)
	startRemoteWorker(c, "lab", "--engines", "engines.yaml")
	c.Finish(p)
	check.Equal(t, "its arguments", c.Read("lab/started"), "5 2\n")
	check.Contains(t, c.StartAs("admin", "status").Wait(0).Stdout.String(), `built-ins, wasm, "lab"`)
	c.StartAs("admin", "submit", "t.yaml", "--set", "engines.mine.params.level=--evil").Wait(2).StderrHas("only numbers")
	c.StartAs("admin", "submit", "t.yaml", "--set", "engines.mine.env.A=b").Wait(2).StderrHas("has no env")
}

func TestEveryKindOfEngineOnWorkersThatShareNoFiles(t *testing.T) {
	harness.Parallel(t)
	rhino := testenv.Program(t, "gtp-rhino", "grhino")
	testenv.Program(t, "python3", "python3")
	testenv.Linux(t)
	d := harness.NewDir(t)
	d.Env = append(d.Env, "BOT_PIDS="+d.Path("pids"))
	bot, err := os.ReadFile(programs.Bot(t))
	check.NoError(t, err)
	d.Write("home/bot", string(bot))
	compileModule(d, "home/bot.wasm")
	d.Run(0, "init", "--bot", "python", "home/starter.yaml")
	d.Write("home/t.yaml", `games: 2
timeouts: {start: 3m, move: 2s}
engines:
  - use: rhino
  - {name: nboard, protocol: nboard, command: ./bot, files: bot}
  - {name: python, protocol: jsonl, command: python3 bot.py, files: bot.py}
  - {name: wasm, protocol: codingame, wasm: bot.wasm}
  - builtin: positional
  - {name: crashes, command: ./bot crash, files: bot}
  - {name: hangs, command: ./bot hang, files: bot}
`)
	c := harness.NewCluster(d)
	submitAndRemove(c, "home")
	d.Write("engines.yaml", fmt.Sprintf("engines: [{name: rhino, command: ['%s', -l, 1, -b, 0]}]", rhino))
	workers := []*harness.Process{startRemoteWorker(c, "one", "--trust", "--engines", "../engines.yaml"), startRemoteWorker(c, "two", "--trust", "--engines", "../engines.yaml")}
	r, games := awaitEnd(c)
	check.Equal(t, "forfeits", harness.Forfeits(r), map[string]int64{"rhino": 0, "nboard": 0, "python": 0, "wasm": 0, "positional": 0, "crashes": 6, "hangs": 6})
	for _, g := range games {
		if want := map[string]string{"crashes": "crash", "hangs": "time"}[g.Black]; want != "" {
			check.Equal(t, g.Black, g.Termination, want)
		}
	}
	check.Contains(t, d.Read("games.jsonl"), `"worker":"one"`, `"worker":"two"`)
	for _, w := range workers {
		w.Kill()
	}
	check.Eventually(t, "nothing runs in a worker's directory", func() bool {
		links, _ := filepath.Glob("/proc/[0-9]*/cwd")
		for _, link := range links {
			if dir, _ := os.Readlink(link); strings.HasPrefix(dir, d.Root) && link != fmt.Sprintf("/proc/%d/cwd", c.Coordinator.Cmd.Process.Pid) {
				return false
			}
		}
		return true
	})
}
