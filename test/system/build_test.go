package system

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// buildScript adds its process ID to the file "builds", waits while $GATE exists, fails with $BREAK if that is set,
// and makes an engine whose bench prints $NODES.
const buildScript = `#!/bin/sh
echo $$ >> "$ROOT/builds"
while [ -e "$GATE" ]; do sleep 0.02; done
if [ -n "$BREAK" ]; then echo "$BREAK" >&2; exit 2; fi
printf '#!/bin/sh\necho bench >> "$ROOT/benches"; echo "%s nodes in 0.$$ s"\n' "${NODES:-1234}" > bench
chmod +x bench
cp bot.sh engine
`

// dirWithSource has the source of an engine in src, and a config in which it plays greedy with more settings.
func dirWithSource(t *testing.T, settings string) *harness.Dir {
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "games: 4\nengines:\n  - {name: new, dir: src, files: [.], build: ./build.sh, command: ./engine, protocol: jsonl, "+settings+"}\n  - builtin: greedy\n")
	d.Write("src/build.sh", buildScript)
	d.Write("src/bot.sh", harness.NoteBot)
	d.Write("builds", "")
	d.Env = append(d.Env, "ROOT="+d.Root)
	return d
}

func buildsIn(d *harness.Dir) []string { return strings.Fields(d.Read("builds")) }

// startBuilder starts a trusting worker with a cache of its own, and with variables for its builds.
func startBuilder(c *harness.Cluster, name string, env ...string) *harness.Process {
	usual := c.Env
	defer func() { c.Env = usual }()
	c.Env = slices.Concat(usual, env)
	return c.StartWorker(name, "--trust", "--cache", "cache-"+name)
}

func TestASourceIsBuiltAndBenchedOnce(t *testing.T) {
	harness.Parallel(t)
	d := dirWithSource(t, "bench: {command: ./bench, output: 1234 nodes}")
	twin := "engines.1={name: twin, dir: src, files: [.], build: ./build.sh, command: ./engine twin, protocol: jsonl}"
	_, _, games := d.Play("--slots", "3", "--set", twin)
	harness.CheckTerminations(t, games, "normal")
	d.Play("--set", "engines.0.name=renamed")
	check.Equal(t, "builds and benches", []int{len(buildsIn(d)), len(strings.Fields(d.Read("benches")))}, []int{1, 1})
	check.Equal(t, "the source has a binary", d.Exists("src/engine"), false)

	d.Write("src/bot.sh", harness.NoteBot+"# changed\n")
	d.Play("--cache-size", "0MiB")
	left, _ := os.ReadDir(d.Path("cache/builds"))
	check.Equal(t, "builds after a change, and those kept without room", []int{len(buildsIn(d)), len(left)}, []int{2, 0})
}

func TestACompilersFirstErrorStopsTheTest(t *testing.T) {
	harness.Parallel(t)
	testenv.Program(t, "make", "make")
	testenv.Program(t, "cc", "gcc")
	source, err := os.ReadFile(filepath.Join(testenv.Root(t), "test", "system", "testdata", "first.c"))
	check.NoError(t, err)
	d := harness.DirWithConfig(t, `games: 2
engines:
  - {name: new, dir: src, files: [.], build: make, command: ./engine, protocol: codingame, env: {TOKEN: hunter2}}
  - builtin: greedy
`)
	d.Write("src/Makefile", "engine: first.c\n\tcc -DTOKEN=$$TOKEN -o engine first.c || { echo $$TOKEN; seq 500; false; }\n")
	d.Write("src/first.c", "int broken = undeclared_name;\n"+string(source))
	d.Write("src/engine", "\x7fELF\x00 of an earlier source")
	failed := d.Run(1, "run", "t.yaml", "--json").StderrHas(`engine "new" did not build on worker local: "make" exited (exit status 2): first.c:1:14: error:`, "undeclared_name", "[hidden]", "make: ***")
	check.Equal(t, "did not build", []bool{failed.Report().DidNotBuild("new"), failed.Report().DidNotBuild("greedy")}, []bool{true, false})
	if said := failed.Stderr.String() + failed.Stdout.String(); strings.Contains(said, "hunter2") || strings.Contains(said, "250") {
		t.Error(said)
	}
	d.Write("src/first.c", string(source))
	_, _, games := d.Play()
	harness.CheckTerminations(t, games, "normal")
}

func TestWhatEndsABuild(t *testing.T) {
	harness.Parallel(t)
	for _, c := range []struct {
		set, want   string
		didNotBuild bool
	}{
		{"engines.0.env={GATE: /}", `"./build.sh" did not end within timeouts.build of 1s`, true},
		{"engines.0.command=./other", "its build succeeded, but made no ./other", true},
		{"engines.0.build=[no-such-compiler]", "no-such-compiler: not found in PATH", true},
		{`engines.0.build="echo 'cc: writing a.o: No space left on device'; false"`, "the machine ran short of something: cc: writing", false},
		{`engines.0.build="echo 'cc: fatal error: Killed signal terminated program cc1'; false"`, "too little memory; lower the build's -j", false},
		{`engines.0.build="kill -9 $$"`, "was killed", false},
		{"engines.0.bench={command: ./bench, output: 234 nodes}", `failed its bench on worker local: expected "234 nodes", got "1234 nodes in 0.`, false},
		{"engines.0.bench={command: ./bench; false, output: 1234}", `failed its bench on worker local: "./bench; false" exited (exit status 1)`, false},
	} {
		d := dirWithSource(t, "")
		limit := map[bool]string{true: "1s", false: "1m"}[strings.Contains(c.want, "timeouts")]
		p := d.Run(1, "run", "t.yaml", "--json", "--set", c.set, "--set", "timeouts.build="+limit).StderrHas(c.want)
		check.Equal(t, c.set, p.Report().DidNotBuild("new"), c.didNotBuild)
	}
}

func TestBuildsThatOnlyFitOneAtATimeAreTriedAgainAlone(t *testing.T) {
	harness.Parallel(t)
	d := dirWithSource(t, "")
	// The first two tries wait for each other and fail. A later one fails only if it is not alone.
	d.Write("src/build.sh", `#!/bin/sh
short() { echo 'cc: fatal error: Killed signal terminated program cc1'; exit 1; }
echo $$ >> "$ROOT/builds"
if mkdir "$ROOT/tried$1"; then
  until [ -e "$ROOT/tried" ] && [ -e "$ROOT/tried2" ]; do sleep 0.02; done
  short
fi
mkdir "$ROOT/building" || short
sleep 0.2; cp bot.sh engine; rmdir "$ROOT/building"
`)
	_, _, games := d.Play("--slots", "2", "--set", "engines.1={name: other, dir: src, files: [.], build: ./build.sh 2, command: ./engine, protocol: jsonl}")
	harness.CheckTerminations(t, games, "normal")
	check.Equal(t, "builds", len(buildsIn(d)), 4)
}

func TestWorkersThatCannotBuildStandAsideForASlowOne(t *testing.T) {
	harness.ParallelWaiting(t)
	c := harness.NewCluster(dirWithSource(t, "bench: {command: ./bench, output: 1234 nodes}"))
	c.Write("gate", "")
	slow := startBuilder(c, "slow", "GATE="+c.Path("gate"))
	startBuilder(c, "broken", "BREAK=a.c:1: error: no AVX2 here")
	startBuilder(c, "wrong", "NODES=999")
	c.StartWorker("wary")
	submitted := c.SubmitAndWait()
	for _, want := range []string{
		`Worker broken cannot play t: engine "new" did not build: "./build.sh" exited (exit status 2): a.c:1: error: no AVX2 here`,
		`Worker wrong cannot play t: engine "new" failed its bench: expected "1234 nodes", got "999 nodes in`,
		"Worker wary cannot play t: engine \"new\" has a build or a bench, which is a command, and the worker was started without --trust",
		`Worker slow is building engine "new" for t`, `building engine "new" on worker slow`,
	} {
		c.AwaitStatus(want)
	}
	submitted.AwaitStderr("building engine")
	check.NoError(t, os.Remove(c.Path("gate")))
	c.Finish(submitted)
	check.Equal(t, "the slow worker's games", slow.Metric(`outflank_worker_games_total{termination="normal"}`) >= 4, true)
	check.Equal(t, "builds", len(buildsIn(c.Dir)), 3)
}

func TestSubmittingAgainBuildsAgain(t *testing.T) {
	harness.ParallelWaiting(t)
	c := harness.NewCluster(dirWithSource(t, ""))
	c.Write("src/build.sh", "#!/bin/sh\nls \"$ROOT/library\" && cp bot.sh engine\n")
	startBuilder(c, "one")
	failed := c.SubmitAndWait().Wait(1).StderrHas("library")
	check.Equal(t, "did not build", failed.Report().DidNotBuild("new"), true)
	c.Write("library", "")
	c.Finish(c.SubmitAndWait())
}

func TestABuildHoldsUpNobodyAndLeavesNothingIfItIsStopped(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Linux(t)
	c := harness.NewCluster(dirWithSource(t, ""))
	c.Write("gate", "")
	c.Env = append(c.Env, "GATE="+c.Path("gate"))
	stopBuild := func(number int, stop func()) {
		check.Eventually(t, "a build starts", func() bool { return len(buildsIn(c.Dir)) == number })
		pid := buildsIn(c.Dir)[number-1]
		stop()
		check.Eventually(t, "the build ends", func() bool {
			_, err := os.Stat("/proc/" + pid)
			return err != nil
		})
	}
	w := c.StartWorker("one", "--trust")
	c.Admin("submit", "t.yaml")
	stopBuild(1, func() {
		c.Write("other.yaml", "games: 2\n"+harness.InstantGames)
		c.Admin("submit", "other.yaml", "--wait")
		c.Admin("cancel", "t")
	})
	c.Admin("submit", "t.yaml")
	stopBuild(2, func() { w.Signal(syscall.SIGTERM).Wait(0) })
	left, _ := os.ReadDir(c.Path("cache/builds"))
	check.Equal(t, "entries in the cache", len(left), 0)
	stopBuild(3, c.StartWorker("two", "--trust").Kill)

	c.StartWorker("three", "--trust")
	c.StartWorker("four", "--trust")
	c.AwaitStatus("Worker three is building")
	c.AwaitStatus("Worker four is building")
	check.NoError(t, os.Remove(c.Path("gate")))
	c.Finish(c.SubmitAndWait())
	trees, _ := filepath.Glob(c.Path("cache/builds/*/src"))
	check.Equal(t, "builds, and folders, of two workers with one cache", []int{len(buildsIn(c.Dir)), len(trees)}, []int{4, 1})
}

func TestABuildMayKnowItsPathAndIsMadeAgainIfDamaged(t *testing.T) {
	harness.Parallel(t)
	d := dirWithSource(t, "")
	d.Write("src/build.sh", buildScript+`printf '#!/bin/sh\nexec "%s/bot.sh"\n' "$PWD" > start; chmod +x start; ln -sf "$PWD/start" engine`+"\n")
	d.Play()
	d.Play("--set", "games=6")
	check.Equal(t, "builds", len(buildsIn(d)), 1)
	cached, _ := filepath.Glob(d.Path("cache/builds/*/src/bot.sh"))
	check.NoError(t, os.WriteFile(cached[0], []byte(strings.ToUpper(harness.NoteBot)), 0o600))
	_, _, games := d.Play("--set", "games=8")
	harness.CheckTerminations(t, games, "normal")
	check.Equal(t, "builds after damage", len(buildsIn(d)), 2)
}

func TestAPythonBotIsBuiltUnderItsWrapper(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, fmt.Sprintf(`games: 2
engines:
  - dir: src
    files: [.]
    python: bot.py
    interpreter: tools/python
    wrapper: env WRAPPED=yes
    build: test $WRAPPED && echo CHOICE = 0 > table.py && mkdir tools && ln -s '%s' tools/python
    bench: {command: 'echo $WRAPPED; cat table.py', output: yes CHOICE = 0}
  - builtin: greedy
`, testenv.Python(t)))
	d.Write("src/bot.py", "import table\ndef move(turn):\n    return turn['legal'][table.CHOICE]\n")
	_, _, games := d.Play()
	harness.CheckTerminations(t, games, "normal")
}

func TestABenchNeedsNoBuild(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "games: 2\nengines:\n  - {command: ./bot.sh, protocol: jsonl, bench: {command: cat count, output: 42}}\n  - builtin: greedy\n")
	d.Write("bot.sh", harness.NoteBot)
	d.Write("count", "depth 9\n41 nodes\n")
	failed := d.Run(1, "run", "t.yaml", "--json").StderrHas(`expected "42", got "41 nodes"`, "depth 9")
	check.Equal(t, "state", failed.Report().State, report.Failed)
	d.Write("count", "42 nodes\n")
	d.Play()
}

func TestABuildKeepsToOneCoreBesideTimedGames(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Linux(t)
	if runtime.GOMAXPROCS(0) < 2 {
		t.Skip("needs two cores")
	}
	c := harness.NewCluster(dirWithSource(t, ""))
	c.Env = append(c.Env, "GATE="+c.Root, "GOMAXPROCS=2")
	c.StartWorker("one", "--trust", "--slots", "2")
	c.Admin("submit", "t.yaml")
	awaitCores := func(what string, several bool) {
		check.Eventually(t, what, func() bool {
			status, _ := os.ReadFile("/proc/" + strings.TrimSpace(c.Read("builds")) + "/status")
			cores := regexp.MustCompile(`Cpus_allowed_list:\s*(\S+)`).FindSubmatch(status)
			return cores != nil && bytes.ContainsAny(cores[1], ",-") == several
		})
	}
	awaitCores("the build has every core", true)
	c.Write("timed.yaml", "games: 100000000\nengines: [{builtin: search, limit: {move_time: 1ms}}, {builtin: greedy}]\n")
	c.Admin("submit", "timed.yaml")
	awaitCores("the build has one core", false)
	check.Eventually(t, "timed games are played", func() bool { return c.Played("timed") > 0 })
	c.Admin("cancel", "timed")
	awaitCores("the build has every core again", true)
}

func TestABuildIsAsConfinedAsItsEngine(t *testing.T) {
	harness.Parallel(t)
	testenv.Program(t, "bwrap", "bubblewrap")
	d := dirWithSource(t, "")
	d.Write("src/build.sh", "#!/bin/sh\ntest ! -e \"$ROOT\" && cp bot.sh engine\n")
	wrapper := func(bind string) string {
		return "engines.0.wrapper=bwrap --unshare-all --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 " + bind + " {dir} /bot --chdir /bot"
	}
	d.Run(1, "run", "t.yaml", "--set", wrapper("--ro-bind")).StderrHas("Read-only file system", "wrapper, which must let it write in {dir}")
	_, _, games := d.Play("--set", wrapper("--bind"))
	harness.CheckTerminations(t, games, "normal")
}
