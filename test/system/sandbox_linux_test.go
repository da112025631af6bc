package system

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// sandboxDir is pythonDir with the bots that are made for a sandbox.
func sandboxDir(t *testing.T, modules ...string) *harness.Dir {
	harness.Parallel(t)
	testenv.Sandbox(t)
	d := pythonDir(t, modules...)
	check.NoError(t, os.CopyFS(d.Root, os.DirFS(filepath.Join("testdata", "sandbox"))))
	return d
}

// causes has the cause of each engine's forfeits against greedy, or "" if it has none.
func causes(games []harness.Game) map[string]string {
	byName := map[string]string{}
	for _, g := range games {
		byName[strings.Replace(g.Black+g.White, "greedy", "", 1)] += g.Cause
	}
	return byName
}

// playAsNobody is Dir.Play for a test that runs as root.
func playAsNobody(d *harness.Dir) []harness.Game {
	const nobody = 65534
	if os.Getuid() != 0 {
		d.Skip("the other case is an ordinary user's already")
	}
	runTool := func(args ...string) { d.Command(args[0], args[1:]...).Start().Wait(0) }
	runTool("cp", programs.Outflank(d), "outflank")
	runTool("chown", "-R", fmt.Sprint(nobody), filepath.Dir(d.Root))
	p := d.Command("./outflank", "run", "t.yaml", "--json", "--out", "games.jsonl")
	p.Cmd.Env = append(p.Cmd.Env, "HOME="+d.Root)
	p.Cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	_, _, games := d.Finish(p.Start())
	return games
}

func TestPassingABoundIsABotsOwnForfeit(t *testing.T) {
	t.Parallel()
	const memory, disk = "passed its memory limit of 64 MiB", "passed its disk limit of 8 MiB"
	wanted := map[string]string{
		"heap": memory, "children": memory, "mapping": memory, "shm": memory, "file": disk, "names": disk,
		"unmapped": memory, "pipes": memory, "sockets": memory, "cores": "",
		"threads": "passed its limit of 128 processes and threads", "output": "passed its output limit", "modest": "",
	}
	for user, play := range map[string]func(*harness.Dir) []harness.Game{
		"as the test's user": func(d *harness.Dir) []harness.Game { _, _, games := d.Play(); return games },
		"as nobody":          playAsNobody,
	} {
		t.Run(user, func(t *testing.T) {
			d := sandboxDir(t)
			var entries []string
			for bot := range wanted {
				entries = append(entries, "sandbox: true, memory: 64MiB, disk: 8MiB, python: 'greed.py:"+bot+"'")
			}
			writeGauntlet(d, entries...)
			got := causes(play(d))
			for bot, cause := range wanted {
				if cause == "" && got[bot] != "" || cause != "" && strings.Count(got[bot], cause) != 2 {
					t.Errorf("%s forfeited for %q, and not twice for %q", bot, got[bot], cause)
				}
			}
		})
	}
}

func TestASandboxedBotSeesOnlyItsOwn(t *testing.T) {
	d := sandboxDir(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check.NoError(t, err)
	defer listener.Close()
	d.Command(testenv.Python(t), "-c", "import time; time.sleep(600)", "private-process").Start()
	d.Command(testenv.Python(t), "-m", "venv", "--without-pip", "env").Start().Wait(0)
	// The cache lies within the part of the interpreter's folder that is shown.
	d.Env = append(d.Env, "BOT_PRIVATE=1", "OUTFLANK_CACHE=env/lib/cache")
	files := "other.py"
	for _, name := range []string{"other.py", "env/notes", "env/lib/cache/cached", "env/lib/library"} {
		d.Write(name, "private")
		files += ":" + d.Path(name)
	}
	bot := fmt.Sprintf("python: explore.py, interpreter: env, env: {FILES: '%s', PORT: %d}", files, listener.Addr().(*net.TCPAddr).Port)
	writeGauntlet(d, "name: free, "+bot, "name: confined, sandbox: true, "+bot)
	_, _, games := d.Play()
	check.Contains(t, causes(games)["free"], "found [other.py other.py notes cached library port variable process]")
	check.Contains(t, causes(games)["confined"], "found [library]")
}

func TestASandboxedBotRestsOnItsOpponentsTurn(t *testing.T) {
	d := sandboxDir(t)
	d.Write("t.yaml", "games: 2\nlimit: {move_time: 20s}\nengines: [{python: 'ponder.py:ponder', sandbox: true}, {python: 'ponder.py:slow'}]")
	_, _, games := d.Play()
	harness.CheckTerminations(t, games, "normal")
}

func TestEveryDialectAndStylePlaysInASandbox(t *testing.T) {
	d := sandboxDir(t, "numpy")
	entries := []string{"python: tjhsst.py", "python: 'tjhsst.py:Old'", "python: sustech.py", "python: zhejiang/player.py", "python: alphazero/othello/OthelloPlayers.py"}
	for _, bot := range familyBots {
		entries = append(entries, fmt.Sprintf("name: %s, command: ['%s', %[1]s], protocol: %[3]s", bot[0], programs.FamilyBot(t), bot[1]))
	}
	for i, entry := range entries {
		entries[i] = "sandbox: true, limit: {move_time: 20s}, " + entry
	}
	writeGauntlet(d, entries...)
	_, _, games := d.Play()
	check.Equal(t, "games", len(games), 2*len(entries))
	harness.CheckTerminations(t, games, "normal")
}

func TestAWorkerWithoutTrustBuildsAndPlaysSandboxedBots(t *testing.T) {
	d := sandboxDir(t)
	for program, debian := range map[string]string{"g++": "g++", "make": "make", "javac": "default-jdk-headless", "node": "nodejs"} {
		testenv.Program(t, program, debian)
	}
	c := harness.NewCluster(harness.NewDir(t))
	c.Env = d.Env
	// A config must not have the worker run this, or show it.
	c.Write("env/bin/python", fmt.Sprintf("#!/bin/sh\ntouch '%s'\n", c.Path("ran")))
	c.Write("env/pyvenv.cfg", "")
	c.Write("private", "private")
	d.Write("plain/bot.py", "def move(turn): return turn['legal'][0]\n")
	const plain = "dir: plain, python: bot.py, "
	entries := []string{
		"name: cpp, dir: cpp, build: make, command: ./bot, protocol: jsonl, bench: {command: echo 7 >/dev/stdout, output: 7}",
		"name: java, dir: java, build: javac Bot.java, command: java Bot, protocol: jsonl",
		"name: node, dir: node, command: node bot.cjs, protocol: jsonl",
		"name: venv, " + plain + "build: 'python3 -m venv --without-pip .venv && mkfifo pipe && ln -s " + c.Path("private") + " link && ! cat link'",
		"name: interpreter, " + plain + "interpreter: '" + c.Path("env/bin/python") + "'",
		"name: command, protocol: jsonl, dir: plain, command: '" + c.Path("env/bin/python") + "'",
		"name: holes, " + plain + "disk: 8MiB, build: truncate -s 24M holes",
		"name: liar, " + plain + "build: 'echo No space left on device; exit 1'",
	}
	for i := range entries {
		entries[i] += ", sandbox: true"
	}
	writeGauntlet(d, entries...)
	c.StartWorker("confining", "--sandbox")
	_, r, games := c.Finish(c.StartAs("admin", "submit", d.Path("t.yaml"), "--wait", "--json", "--out", "games.jsonl"))
	check.Equal(t, "forfeits", causes(games), map[string]string{"cpp": "", "java": "", "node": "", "venv": ""})
	check.Equal(t, "withdrawn", len(r.Withdrawn), 4)
	check.Contains(t, check.JSON(r.Withdrawn), "a sandbox has only the system's programs", "passed its disk limit of 8 MiB", "No space left on device")
	check.Equal(t, "the worker ran the config's program", c.Exists("ran"), false)
}

func TestWithoutBubblewrapASandboxIsRefused(t *testing.T) {
	d := sandboxDir(t)
	d.Run(0, "engine", "check", "--set", "sandbox=true", "tjhsst.py")
	d.Run(0, "engine", "check", "--set", "sandbox=true", programs.Bot(t))
	d.Env = append(d.Env, "PATH="+d.Root)
	d.Run(2, "worker", "--sandbox", "--nats", harness.ReservePort(t)).StderrHas("install bubblewrap")
	writeGauntlet(d, "python: tjhsst.py, sandbox: true")
	d.Run(1, "run", "t.yaml").StderrHas("install bubblewrap")
}
