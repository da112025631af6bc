package system

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// trainingDir has an engine whose net is a number, and which is the better the nearer that is to 7.
func trainingDir(t *testing.T) *harness.Dir {
	d := harness.DirWithConfig(t, "games: 40\nengines: [{glob: nets/step-*.bin, command: './engine {file}'}]")
	d.Write("engine", fmt.Sprintf("#!/bin/sh\nexec '%s' $(cat \"$1\")\n", programs.TuneBot(t)))
	return d
}

func TestWatchRatesCheckpointsAsTheyComeAndKeepsDeletedOnes(t *testing.T) {
	harness.Parallel(t)
	d := trainingDir(t)
	start := func() *harness.Process {
		return d.Start("run", "t.yaml", "--watch", "--settle", "50ms", "--standings", "curve.csv", "--anchor", "step-1", "--json")
	}
	p := start()
	p.AwaitStderr("waiting for two engines")
	d.Write("nets/step-1.bin", "16")
	p.AwaitStderr("waiting for a second engine")
	check.NoError(t, os.Remove(d.Path("nets/step-1.bin")))
	d.Write("nets/step-2.bin", "13")
	d.Write("nets/step-3.tmp.bin", "10")
	p.AwaitStderr("step-2: .* Elo")
	check.NoError(t, os.Rename(d.Path("nets/step-3.tmp.bin"), d.Path("nets/step-3.bin")))
	p.AwaitStderr("step-3: .* Elo")
	check.Equal(t, "the rows of the CSV", strings.Count(d.Read("curve.csv"), "step-"), 3)
	check.Equal(t, "the games", p.Signal(os.Interrupt).Wait(130).Report().Games, 80)

	check.NoError(t, os.Remove(d.Path("nets/step-2.bin")))
	d.Write("nets/step-10.bin", "7")
	p = start()
	p.AwaitStderr("step-10: .* Elo")
	r := p.Signal(syscall.SIGTERM).Wait(0).Report()
	if best, first := r.Standings[0], r.Standings[len(r.Standings)-1]; r.Games != 120 || len(r.Standings) != 4 || *best.Step != 10 || *best.Elo < 100 || *first.Step != 1 || *first.Elo != 0 {
		t.Error(r.Text())
	}
}

func TestSubmitWatchesThroughARestartUntilItIsCancelled(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(trainingDir(t))
	c.Write("t.yaml", "games: 4\nengines: [{builtin: greedy}, {glob: nets/*.bin, command: './engine {file}', step: '{name}'}]")
	c.Write("nets/1.bin", "9")
	worker := c.StartWorker("one", "--trust")
	p := c.StartAs("admin", "submit", "t.yaml", "--watch", "--settle", "50ms")
	p.AwaitStderr("1: .*Elo")
	worker.Kill()
	c.RestartCoordinator()
	c.Write("nets/latest.bin", "8")
	c.Write("nets/2.bin", "8")
	p.AwaitStderr("latest.bin: warning: skipped")
	p.AwaitStderr("t@2: 4 games to play, 4 already stored")
	c.Admin("cancel", "t")
	p.Wait(1).StderrHas("t@2 was cancelled")
}

func TestWatchRefusesWhatCannotGrow(t *testing.T) {
	harness.Parallel(t)
	d := trainingDir(t)
	d.Run(2, "run", "t.yaml", "--watch", "--set", "format=swiss").StderrHas("a swiss cannot take more engines")
	d.Run(2, "run", "t.yaml", "--watch", "--set", "engines=[{builtin: greedy}]").StderrHas("no engine has one")
	d.Run(2, "run", "t.yaml", "--watch", "--set", "then={games: 2}").StderrHas("cannot have then")
	d.Run(2, "run", "t.yaml", "--settle", "1s").StderrHas("--settle needs --watch")
	d.Write("nets/step-1.bin", "9")
	d.Run(2, "run", "t.yaml", "--watch", "--settle", "1ms", "--set", "engines.0.command=./engine {flie}").StderrHas("unknown placeholder")
}
