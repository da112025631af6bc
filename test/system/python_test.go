package system

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const firstLegalPython = "def move(turn):\n    return turn['legal'][0]\n"

func TestAPythonFunctionStaysWarmAndMayPrintAndRead(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t, "numpy")
	d.Write("json.py", "raise SystemExit('a file of the user has taken the place of a module of the host')")
	d.Write("bot.py", `import os, subprocess, sys, time
import numpy as np
time.sleep(0.3)
print('{"ready": true}', "载入", file=open("loads", "a", encoding="utf-8"))
print('{"ready": true}', "载入")

def move(turn):
    os.write(1, b'{"id": 1, "move": "a1"}\n')
    assert sys.stdin.read() == "" and os.read(0, 9) == b"" and turn["depth"] == 3
    if turn.pop("id") == 2:
        subprocess.run("cat; echo from a child", shell=True)
    return {"move": np.array(turn["legal"])[0], "eval": np.float32(1.5), "depth": np.int64(1), "other": np}
`)
	d.Env = append(d.Env, "PYTHONIOENCODING=ascii")
	writeGauntlet(d, "python: bot.py, limit: {depth: 3}")
	_, _, games := d.Play("--slots", "1", "--set", "games=4", "--engine-log", "log")
	checkFirstMoves(t, games)
	check.Equal(t, "loads", strings.Count(d.Read("loads"), "\n"), 1)
	check.Contains(t, d.Read("log"), "载入", "from a child", `"eval":1.5,"depth":1}`)
	check.Equal(t, "a cache was left", d.Exists("__pycache__"), false)
	if first := d.GamesAsExported("games.jsonl")[0].MoveMS; max(first[0], first[1]) >= 300 {
		t.Errorf("the import was charged to a move: %v", first)
	}
}

func TestMoveManyGetsABatchThatIsLargerThanAPipe(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t)
	d.Write("bot.py", `def move(turn):
    raise NotImplementedError

def move_many(turns):
    print(len(turns), file=open("batches", "a"))
    return (turn["legal"][0] for turn in turns)
`)
	writeGauntlet(d, "python: bot.py, concurrency: 400")
	_, _, games := d.Play("--slots", "1", "--set", "games=400")
	checkFirstMoves(t, games)
	// 400 turns have over 100 KB.
	sizes := strings.Fields(d.Read("batches"))
	check.Equal(t, "one batch had every game", slices.Contains(sizes, "400"), true)
	d.Run(0, "engine", "check", "bot.py")
}

func TestAPythonBotsFaultsAreNamed(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t)
	const move, many, strategy = "def move(turn):\n    ", "def move_many(turns):\n    ", "class Strategy:\n  def best_strategy(self, a, b, c, d):\n    "
	faults := map[string][3]string{
		"raises":  {move + "raise KeyError('no\\nway')", "crash", `raised KeyError: 'no\nway' (raises.py, line 2)`},
		"exits":   {move + "exit(3)", "crash", "raised SystemExit: 3"},
		"asks":    {move + "return input()", "crash", "raised EOFError"},
		"dies":    {move + "import os; os._exit(7)", "crash", "status 7"},
		"none":    {move + "pass", "illegal-move", "None"},
		"passes":  {move + "return 'pass'", "illegal-move", "although it has a move"},
		"long":    {move + "return 'x' * 10**7", "illegal-move", "which is not a move"},
		"short":   {many + "return []", "crash", "returned 0 results from move_many, and had 1 turns"},
		"bare":    {many + "return 'd3'", "crash", "must return a list"},
		"unset":   {strategy + "pass", "crash", "without setting best_move.value"},
		"divides": {strategy + "1 / 0", "crash", "raised ZeroDivisionError: division by zero (divides.py, line 3)"},
	}
	for name, fault := range faults {
		d.Write("bots/"+name+".py", fault[0])
	}
	d.Write("bots/broken.py", "import helper_that_is_missing")
	writeGauntlet(d, "glob: bots/*.py, python: '{file}'")
	_, r, games := d.Play()
	check.Equal(t, "games", len(games), 2*len(faults))
	for _, g := range games {
		name := strings.ReplaceAll(g.Black+g.White, "greedy", "")
		check.Equal(t, name, g.Termination, faults[name][1])
		check.Contains(t, g.Cause, faults[name][2])
		if stderr := strings.Join(g.Stderr, "\n"); name == "raises" || name == "divides" {
			check.Contains(t, stderr, "Traceback", name+`.py", line`)
			check.Equal(t, "the traceback shows the host", strings.Contains(stderr, "<outflank>"), false)
		}
	}
	check.Equal(t, "withdrawn", len(r.Withdrawn), 1)
	check.Contains(t, r.Withdrawn[0].Reason, "No module named 'helper_that_is_missing'")
}

func TestEngineCheckSaysWhyAPythonBotCannotStart(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t)
	d.Write("syntax.py", "def move(turn)\n")
	d.Write("empty.py", "")
	d.Write("folder.py/bot.py", "")
	d.Write("two.py", "class A:\n  def step(s, a, b, c): pass\nclass B:\n  def step(s, a, b, c): pass\n")
	d.Write("bare", "#!/bin/sh\nexec python3 -S \"$@\"") // has no site-packages
	for arguments, wants := range map[string][]string{
		"syntax.py":                           {"SyntaxError", `syntax.py", line 1`},
		"empty.py":                            {"has nothing to play with", "move(turn)"},
		"two.py":                              {"has several players, A, B", "two.py:A"},
		"two.py:C":                            {"has nothing named C", "A, B"},
		"folder.py":                           {"folder.py is a folder"},
		"missing.py":                          {"missing.py: no such file"},
		"--set style=ctu two.py":              {"a class of the style ctu", "move(board)"},
		"--set interpreter=./bare sustech.py": {"No module named 'numpy'", "-m pip install numpy", "Traceback"},
		"--set interpreter=python0 ctu.py":    {"its interpreter: python0: not found in PATH"},
	} {
		check.Contains(t, d.Run(1, append([]string{"engine", "check"}, strings.Fields(arguments)...)...).Stdout.String(), wants...)
	}
}

func TestAPythonBotUsesTheVenvBesideIt(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t)
	d.Write("sub/bot.py", "from only_in_venv import move\n")
	d.Write("sub/data", "")
	d.Command(testenv.Python(t), "-m", "venv", "--without-pip", "sub/.venv").Start().Wait(0)
	packages, _ := filepath.Glob(d.Path("sub/.venv/lib/*/site-packages"))
	check.NoError(t, os.WriteFile(filepath.Join(packages[0], "only_in_venv.py"), []byte(firstLegalPython), 0o644))
	d.Write("other.py", d.Read("sub/bot.py"))
	writeGauntlet(d, "python: sub/bot.py", "name: copied, python: sub/bot.py, files: [sub]", "python: other.py, interpreter: sub/.venv")
	_, _, games := d.Play()
	check.Equal(t, "games", len(games), 6)
	checkFirstMoves(t, games)
}

func TestAPythonBotPlaysUnderAWrapperThatHidesAllElse(t *testing.T) {
	harness.Parallel(t)
	testenv.Program(t, "bwrap", "bubblewrap")
	d := pythonDir(t)
	const wrapper = "wrapper: 'bwrap --unshare-all --clearenv --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --symlink usr/bin /bin --dev /dev --ro-bind {dir} /bot --chdir /bot'"
	writeGauntlet(d, "python: tjhsst.py, "+wrapper, "python: ctu.py, files: [], "+wrapper, "python: zhejiang_alone.py, files: ['*.py'], "+wrapper)
	_, _, games := d.Play()
	check.Equal(t, "games", len(games), 6)
	checkFirstMoves(t, games)
}

func TestAFileThatDidNotTravelLosesNoGame(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t)
	d.Write("bot.py", "def move(turn):\n    return turn['legal'][int(open('choice').read())]\n")
	d.Write("choice", "0")
	writeGauntlet(d, "name: with, python: bot.py, files: choice", "name: without, python: bot.py")
	_, _, games := d.Play()
	check.Equal(t, "games at home", len(games), 4)

	c := harness.NewCluster(harness.NewDir(t))
	c.Env = d.Env
	d.Write("t.yaml", strings.Replace(d.Read("t.yaml"), "gauntlet", "round-robin", 1))
	_, r, games := playFar(c, d)
	checkFirstMoves(t, games)
	check.Equal(t, "withdrawn", len(r.Withdrawn), 1)
	check.Contains(t, r.Withdrawn[0].Name+r.Withdrawn[0].Reason, "without", "FileNotFoundError", "list any that it lacks under files")
}

func TestOnlyATrustingWorkerRunsAPythonBotOfAConfig(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(pythonDir(t))
	c.Write("bot.py", "open('ran', 'w')\n"+firstLegalPython)
	c.Write("engines.yaml", "engines: [{name: own, python: ctu.py}]")
	c.StartWorker("wary", "--engines", "engines.yaml")
	writeGauntlet(c.Dir, "use: own")
	_, _, games := c.Finish(c.SubmitAndWait())
	checkFirstMoves(t, games)
	writeGauntlet(c.Dir, "python: bot.py")
	c.Admin("submit", "t.yaml")
	c.AwaitStatus("without --trust")
	check.Equal(t, "the bot ran", c.Exists("ran"), false)
}
