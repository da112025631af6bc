package system

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// pythonDir makes a directory with the mock bots, where python3 is one that has the modules.
func pythonDir(t *testing.T, modules ...string) *harness.Dir {
	d := harness.NewDir(t)
	check.NoError(t, os.CopyFS(d.Root, os.DirFS(filepath.Join("testdata", "python"))))
	d.Env = append(d.Env, "PATH="+filepath.Dir(testenv.Python(t, modules...))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return d
}

// writeGauntlet writes a config in which each of the entries plays two games against greedy.
func writeGauntlet(d *harness.Dir, entries ...string) {
	config := "format: gauntlet\ngames: 2\nengines:\n  - builtin: greedy\n"
	for _, entry := range entries {
		config += "  - {" + entry + "}\n"
	}
	d.Write("t.yaml", config)
}

// checkFirstMoves checks that whoever met greedy played its first legal move throughout, as every mock does if it is
// shown the right board and its answer is read rightly.
func checkFirstMoves(t *testing.T, games []harness.Game) {
	t.Helper()
	harness.CheckTerminations(t, games, "normal")
	for _, g := range games {
		p := board.Othello.Start()
		moves, _, _ := record.ParseTranscript(p, g.Moves)
		for i, move := range moves {
			if p.Moves() == 0 {
				p = p.Pass()
			}
			if mover := [2]string{g.Black, g.White}[p.Turn]; i >= g.OpeningPlies && mover != "greedy" && move.String() != harness.FirstLegal(p) {
				t.Fatalf("%s played %v in %v", mover, move, p)
			}
			p, _ = p.Play(move)
		}
	}
}

// The worker has none of the files, so this also shows that each bot takes with it what it and the host import.
func TestEveryPythonStylePlaysOnAFarWorker(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t, "numpy")
	var entries []string
	for _, bot := range []string{
		"tjhsst.py", "tjhsst.py:Old", "tjhsst.py:OldList", "tjhsst.py:Bordered", "sustech.py", "ctu.py", "ctu.py:Sized",
		"mcgill/agents/student_agent.py", "zhejiang/player.py", "zhejiang_alone.py", "alphazero/othello/OthelloPlayers.py", "alphazero_alone.py",
	} {
		entries = append(entries, fmt.Sprintf("python: '%s'", bot))
	}
	entries = append(entries, "python: 'alphazero_alone.py:function', style: alpha-zero")
	c := harness.NewCluster(harness.NewDir(t))
	c.Env = d.Env
	writeGauntlet(d, entries...)
	_, _, games := playFar(c, d)
	check.Equal(t, "games", len(games), 2*len(entries))
	checkFirstMoves(t, games)
}

// playFar submits home's t.yaml, and removes that directory before a worker starts.
func playFar(c *harness.Cluster, home *harness.Dir) (*harness.Process, report.Report, []harness.Game) {
	submit := c.StartAs("admin", "submit", home.Path("t.yaml"), "--wait", "--json", "--out", "games.jsonl")
	check.Eventually(c, "the run is submitted", func() bool { return len(c.Status().Tournaments) > 0 })
	check.NoError(c, os.RemoveAll(home.Root))
	c.StartWorker("far", "--trust")
	return c.Finish(submit)
}

func TestEachSideOfInterleavedGamesHasItsOwnInstance(t *testing.T) {
	harness.Parallel(t)
	d := pythonDir(t, "numpy")
	writeGauntlet(d, "python: sustech.py, concurrency: 6", "python: ctu.py, concurrency: 6")
	_, _, games := d.Play("--slots", "1", "--set", "games=24")
	checkFirstMoves(t, games)
}

func TestAnAnytimeBotIsStoppedAndItsLastAnswerCounts(t *testing.T) {
	harness.ParallelWaiting(t)
	d := pythonDir(t, "numpy")
	// With no fork, as on Windows, a bot of TJHSST is stopped as one of SUSTech is.
	d.Write("no_fork.py", "import os\nfrom tjhsst import Endless\ndel os.fork\n")
	writeGauntlet(d, "name: a, python: 'tjhsst.py:Endless'", "name: b, python: 'sustech.py:Endless'", "python: no_fork.py")
	// Only 8 moves are left for each side. A bot may run on until it has an answer, so the grace is for a busy machine.
	p, _, games := d.Play(harness.SetFlags("openings.random=44 limit.move_time=20ms limit.grace=10s")...)
	checkFirstMoves(t, games)
	p.StderrHas(`engine "b" is in the style of SUSTech`, "rules: anti-othello")
}

func TestAStoppedBotIsNotChargedForTheHostsDelay(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.NewDir(t)
	const bot = `import time, _outflank.anytime as anytime
class Strategy:
    def best_strategy(self, board, player, best_move, still_running):
        time.sleep(%v)
        best_move.value = 19
        time.sleep(60)
stop = anytime.Child.stop
anytime.Child.stop = lambda child: (time.sleep(0.3), stop(child))[1]
`
	d.Write("ready.py", fmt.Sprintf(bot, 0))
	d.Write("late.py", fmt.Sprintf(bot, 0.6))
	// d3 is legal only as the first move, so a game ends at the bot's second turn or sooner.
	writeGauntlet(d, "python: ready.py", "python: late.py")
	python := testenv.Python(t)
	_, _, games := d.Play(harness.SetFlags("openings=none limit.move_time=400ms engines.1.interpreter=" + python + " engines.2.interpreter=" + python)...)
	for _, g := range games {
		want := "illegal-move"
		if g.Black == "late" || g.White == "late" {
			want = "time"
		}
		check.Equal(t, g.Black+" against "+g.White, g.Termination, want)
	}
}
