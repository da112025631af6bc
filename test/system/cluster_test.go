package system

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestAClusterPlaysTheGamesOfRun(t *testing.T) {
	config := harness.ThreeEngines + "openings: {file: book.txt}\n"
	withBook := func(t *testing.T) *harness.Dir {
		d := harness.DirWithConfig(t, config)
		d.Write("book.txt", "f5d6\nf5f6\nf5f4\nf5d6c3\nf5d6c4\nf5d6c5\nf5d6c6\nf5d6c7\nf5f6e6\nf5f4e3\n")
		return d
	}
	harness.OnBothServers(t, func(t *testing.T, newCluster func(*harness.Dir) *harness.Cluster) {
		harness.Parallel(t)
		_, wantReport, want := withBook(t).Play()
		c := newCluster(withBook(t))
		check.Equal(t, "stdout", c.StartAs("admin", "submit", "t.yaml").Wait(0).Stdout.String(), "t\n")
		c.StartAs("admin", "submit", "t.yaml", "--set", "name=other", "--set", "seed=5").Wait(0)
		c.AwaitStatus("waiting: no worker is connected")
		c.StartWorker("one").AwaitStderr("working for a coordinator")
		c.StartWorker("two").AwaitStderr("working for a coordinator")
		_, r, games := c.Finish(c.SubmitAndWait())
		check.Equal(t, "games", games, want)
		check.Equal(t, "report", r, wantReport)
		c.Finish(c.SubmitAndWait("--set", "name=other", "--set", "seed=5"))

		var status report.Status
		check.NoError(t, json.Unmarshal([]byte(c.StartAs("admin", "status", "--json").Wait(0).Stdout.String()), &status))
		if len(status.Tournaments) != 2 || len(status.Workers) != 2 || status.Workers[1].Name != "two" {
			t.Errorf("the status is %+v", status)
		}
		c.StartAs("admin", "export", "t", "--out", "export.jsonl").Wait(0)
		check.Equal(t, "the export", c.Games("export.jsonl"), want)
		if c.NATS != nil {
			c.Start("coordinator", "--nats", c.URL).AwaitStderr("standing by.*another coordinator leads")
		} else {
			c.Run(2, "run", "t.yaml").StderrHas("in use by another outflank process")
		}
	})
}

func TestOnlyATrustingWorkerRunsCommands(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
	d.Env = append(d.Env, "BOT_PIDS="+d.Path("pids"))
	c := harness.NewCluster(d)
	c.StartWorker("wary")
	p := c.SubmitAndWait()
	p.AwaitStderr(`waiting: worker wary cannot play it: engine "bot" is a command, and the worker was started without --trust`)
	check.Equal(t, "the command was run", d.Exists("pids"), false)
	c.StartWorker("trusting", "--trust")
	c.Finish(p)
	check.Equal(t, "games by the trusting worker", strings.Count(d.Read("games.jsonl"), `"worker":"trusting"`), 4)
}

func TestTheFirstWorkersBuildBindsTheRun(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, strings.Replace(harness.BotConfig(t, "ok"), programs.Bot(t), "lab-bot", 1))
	d.Write("a/lab-bot", "#!/bin/sh\nexec "+programs.Bot(t)+"\n")
	d.Write("b/lab-bot", "#!/bin/sh\n# another build\nexec "+programs.Bot(t)+"\n")
	awaitBot, open := d.GateBot()
	c := harness.NewCluster(d)
	workerWith := func(name, dir string) *harness.Process {
		env := d.Env
		defer func() { d.Env = env }()
		d.Env = append(env, "PATH="+d.Path(dir))
		return c.StartWorker(name, "--trust")
	}
	first := workerWith("first", "a")
	p := c.SubmitAndWait()
	awaitBot()
	first.Signal(os.Interrupt).Wait(130)
	open()
	workerWith("other", "b")
	c.AwaitStatus(`worker other cannot play it: engine "bot" is not the build`)
	workerWith("same", "a")
	c.Finish(p)
	check.Equal(t, "games by the same build", strings.Count(d.Read("games.jsonl"), `"worker":"same"`), 4)
	check.Equal(t, "lost jobs after a drain", c.Coordinator.Metric(`outflank_job_retries_total{reason="lost"}`), 0)
}

func TestAScriptThatOnlyWorkersHaveIsPartOfTheBuild(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "games: 4\nengines: [{name: bot, command: sh bot.sh}, {builtin: greedy}]")
	d.Write("gone/t.yaml", d.Read("t.yaml"))
	d.Write("bot.sh", "exec "+programs.Bot(t)+"\n")
	awaitBot, _ := d.GateBot()
	c := harness.NewCluster(d)
	c.StartAs("admin", "submit", "gone/t.yaml").Wait(0)
	check.NoError(t, os.RemoveAll(d.Path("gone")))
	first := c.StartWorker("first", "--trust")
	awaitBot()
	first.Signal(os.Interrupt).Wait(130)
	d.Write("bot.sh", "# another build\nexec "+programs.Bot(t)+"\n")
	c.StartWorker("other", "--trust")
	c.AwaitStatus(`worker other cannot play it: engine "bot" is not the build`)
}

// The workers' first jobs lead them to different broken engines.
func TestAClusterWithdrawsEnginesThatStartNowhere(t *testing.T) {
	harness.ParallelWaiting(t)
	config := fmt.Sprintf("games: 4\nengines: [{builtin: random}, {name: x, command: &c ['%s', dies-at-start]}, {name: y, command: *c}, {builtin: greedy}]", programs.Bot(t))
	c := harness.NewCluster(harness.DirWithConfig(t, config))
	c.StartWorker("one", "--trust").AwaitStderr("working for a coordinator")
	c.StartWorker("two", "--trust").AwaitStderr("working for a coordinator")
	_, r, games := c.Finish(c.SubmitAndWait())
	if len(r.Withdrawn) != 2 || len(games) != 4 {
		t.Errorf("%d games, and withdrawn: %v", len(games), r.Withdrawn)
	}
}

// The faulty worker has the same script, but its bot crashes.
func TestAFaultyWorkerIsFlaggedAndItsGamesAreVoided(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, "games: 120\nengines: [{command: ./bot}, {builtin: greedy}]")
	testenv.Unix(t)
	d.Write("bot", "#!/bin/sh\nexec "+programs.Bot(t)+" $FAULT\n")
	_, want, wantGames := d.Play("--data", "alone")
	c := harness.NewCluster(d)
	d.Env = append(d.Env, "FAULT=crash")
	faulty := c.StartWorker("faulty", "--trust")
	c.Finish(c.SubmitAndWait("--set", "games=60"))
	faulty.Kill()
	d.Env = append(d.Env, "FAULT=")
	sound := c.StartWorker("sound", "--trust")
	_, r, _ := c.Finish(c.SubmitAndWait())
	check.Equal(t, "suspects", r.SuspectWorkers, []string{"faulty"})
	check.Contains(t, fmt.Sprint(r.Warnings), `worker "faulty" does not fit the others`)

	sound.Kill()
	c.StartWorker("faulty", "--trust").AwaitStderr("working for a coordinator")
	c.StartAs("worker", "void", "t", "--worker", "faulty").Wait(2).StderrHas("need admin.token")
	c.StartAs("admin", "void", "t", "--worker", "nobody").Wait(2).StderrHas(`its workers are "faulty", "sound"`)
	check.Contains(t, c.StartAs("admin", "void", "t", "--worker", "faulty").Wait(0).Stdout.String(), "Voided 60 games of t@2, which now has 60 of 120 games")
	c.AwaitStatus("worker faulty cannot play it: its games were voided")
	c.Coordinator.Kill()
	c.StartCoordinator()
	c.StartWorker("sound", "--trust")
	_, r, games := c.Finish(c.SubmitAndWait())
	check.Equal(t, "standings", r.Standings, want.Standings)
	check.Equal(t, "games", games, wantGames)
}
