package system

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestPauseResumeAndCancel(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, harness.EndlessMatch))
	c.Write("short.yaml", harness.ThreeEngines)
	c.StartWorker("one")
	waiting := c.StartAs("admin", "submit", "t.yaml", "--wait")
	check.Eventually(t, "status has a time left", func() bool { s := c.Status(); return len(s.Tournaments) > 0 && s.Tournaments[0].SecondsLeft > 0 })
	check.Contains(t, c.Admin("pause", "t"), "t: paused")
	paused := c.Played("t")

	c.Coordinator.Kill()
	c.StartCoordinator()
	c.Admin("submit", "short.yaml", "--wait")
	check.Equal(t, "games while paused", c.Played("t"), paused)
	c.StartAs("admin", "pause", "short").Wait(2).StderrHas("finished")
	c.StartAs("admin", "pause", "nope").Wait(2).StderrHas(`no tournament is named "nope"`)

	check.Contains(t, c.Admin("resume", "t"), "t: running")
	check.Eventually(t, "it goes on", func() bool { return c.Played("t") > paused })
	check.Contains(t, c.Admin("cancel", "t"), "t: cancelled")
	waiting.Wait(1).StderrHas("cancelled")
	c.Admin("export", "t", "--out", "games.jsonl")
	c.CheckReport(c.StartAs("admin", "status", "t", "--json").Wait(0).Report(), c.Games("games.jsonl"))
}

func TestSlotsAreSharedByPriority(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, harness.EndlessMatch))
	c.Write("short.yaml", harness.ThreeEngines)
	w := c.StartWorker("one")
	// Slots are shared by time, and a worker's first job also pays for unpacking the evaluation's weights.
	c.Admin("submit", "t.yaml", "--wait", "--set", "name=first", "--set", "games=2")
	c.Admin("submit", "t.yaml", "--set", "name=low")
	c.Admin("submit", "t.yaml", "--set", "name=high", "--set", "priority=4")
	check.Eventually(t, "both have begun", func() bool { return c.Played("low") > 0 && c.Played("high") > 0 })
	const playing = `outflank_worker_game_duration_seconds_sum`
	low, high := c.Played("low"), c.Played("high")
	w.AwaitMetric(playing, w.Metric(playing)+4)
	// A stall of the machine is charged to one of the tournaments, and takes a while to even out.
	check.Eventually(t, "priority 4 has played 2 to 8 times as much as priority 1", func() bool {
		ratio := (c.Played("high") - high) / (c.Played("low") - low)
		return ratio >= 2 && ratio <= 8
	})
	check.Contains(t, c.Admin("submit", "short.yaml", "--wait"), "finished")
	r := c.StartAs("admin", "submit", "t.yaml", "--json", "--set", "name=low", "--set", "priority=9").Wait(0).Report()
	check.Equal(t, "the run after a change of priority", r.Run, 1)
	for _, listed := range c.Status().Tournaments {
		check.Equal(t, listed.Name, listed.Priority, map[string]int{"low": 9, "high": 4, "first": 1, "short": 1}[listed.Name])
	}
}

func TestDeleteAndPruneAskFirst(t *testing.T) {
	harness.Parallel(t)
	c, _, _ := harness.FinishedCluster(t)
	c.Write("long.yaml", harness.EndlessMatch)
	c.Admin("submit", "t.yaml", "--wait", "--set", "name=other")
	c.Admin("submit", "long.yaml")
	c.Admin("pause", "long")
	answering := func(answer string, args ...string) *harness.Process {
		p := c.Command(programs.Outflank(t), append(args, "--nats", c.URL, "--token-file", "outflank-data/admin.token")...)
		p.Cmd.Stdin = strings.NewReader(answer)
		return p.Start()
	}
	c.StartAs("admin", "delete", "long", "--yes").Wait(2).StderrHas(`"outflank cancel" it first`)
	c.StartAs("admin", "delete", "t@1", "--yes").Wait(2).StderrHas("only a whole tournament")
	for _, answer := range []string{"", "n\n"} {
		check.Contains(t, answering(answer, "delete", "t").Wait(2).StderrHas("Go on?").Stdout.String(), "t: 1 run, the last with 60 games")
	}
	check.Contains(t, c.Admin("prune"), "nothing to remove")
	check.Equal(t, "tournaments", len(c.Status().Tournaments), 3)
	answering("y\n", "delete", "t").Wait(0)
	c.StartAs("admin", "status", "t").Wait(2)
	check.Contains(t, answering("yes\n", "prune", "--older-than", "0d").Wait(0).Stdout.String(), "other: 1 run")

	c.Coordinator.Kill()
	c.StartCoordinator()
	if left := c.Status().Tournaments; len(left) != 1 || left[0].Name != "long" {
		t.Errorf("left: %+v", left)
	}
	_, r, _ := c.Finish(c.SubmitAndWait())
	check.Equal(t, "the run of a name used again", r.Run, 1)
	check.Equal(t, "games played anew", c.Coordinator.Metric(harness.CommittedGames), 60)
}

func TestPruneKeepsWhatChangedWhileItAsked(t *testing.T) {
	harness.Parallel(t)
	c, _, _ := harness.FinishedCluster(t)
	c.Admin("submit", "t.yaml", "--wait", "--set", "name=second")
	c.Admin("submit", "t.yaml", "--wait", "--set", "name=third")
	p := c.Command(programs.Outflank(t), "prune", "--older-than", "0d", "--nats", c.URL, "--token-file", "outflank-data/admin.token")
	keyboard, err := p.Cmd.StdinPipe()
	check.NoError(t, err)
	p.Start().AwaitStderr("Go on")
	c.Admin("submit", "t.yaml", "--wait", "--set", "name=second", "--set", "seed=2")
	_, err = keyboard.Write([]byte("y\n"))
	check.NoError(t, err)
	p.Wait(1).StderrHas(`kept ["second"]`, "the other 2 tournaments")
	check.Equal(t, "tournaments", len(c.Status().Tournaments), 1)
}

func TestSIGTERMDrainsAWorkerAndASecondSignalHurriesIt(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Unix(t)
	for _, hurried := range []bool{false, true} {
		d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
		awaitBot, open := d.GateBot()
		c := harness.NewCluster(d)
		w, p := c.StartWorker("leaving", "--trust"), c.SubmitAndWait()
		awaitBot()
		w.Signal(syscall.SIGTERM)
		c.AwaitStatus("draining")
		want := 2
		if hurried {
			w.Signal(syscall.SIGTERM).Wait(0)
			want = 0
		}
		open()
		w.Wait(0)
		c.StartWorker("staying", "--trust")
		c.Finish(p)
		check.Equal(t, "games by the worker that left", strings.Count(d.Read("games.jsonl"), `"worker":"leaving"`), want)
		check.Equal(t, "lost jobs", c.Coordinator.Metric(`outflank_job_retries_total{reason="lost"}`), 0)
	}
}

func TestAScheduleRepeatsATournamentAcrossRestarts(t *testing.T) {
	harness.ParallelWaiting(t)
	c := harness.NewCluster(harness.DirWithConfig(t, "schedule: {cron: '* * * * * *', time_zone: Asia/Kolkata}\n"+harness.ThreeEngines))
	c.StartWorker("w")
	c.Admin("submit", "t.yaml")
	runs := func() int { return c.Status().Tournaments[0].Run }
	for range 2 {
		before := runs()
		check.Eventually(t, "it is played twice more", func() bool { return runs() >= before+2 })
		c.RestartCoordinator()
	}
	c.Admin("cancel", "t")
	last, ids := runs(), map[string]bool{}
	check.Equal(t, "a next run after cancel", c.Status().Tournaments[0].NextRun.IsZero(), true)
	for run := 1; run < last; run++ {
		name := fmt.Sprint("t@", run)
		check.Equal(t, name, c.StartAs("admin", "status", name, "--json").Wait(0).Report().State, report.Finished)
		c.Admin("export", name, "--out", "games.jsonl")
		for _, g := range c.Games("games.jsonl") {
			ids[g.ID] = true
		}
	}
	check.Equal(t, "different games", len(ids), 60*(last-1))
	c.Admin("resume", "t")
	check.Eventually(t, "it goes on", func() bool { return runs() > last })
}
