package system

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// The bot takes 1.5 s over one move, and no time to speak of over the others.
func TestALateAnswerLosesOnTimeAndTheNextGameIsClean(t *testing.T) {
	harness.ParallelWaiting(t)
	eachProtocol(t, func(t *testing.T, protocol string) {
		for limit, cause := range map[string]string{"move_time: 1s": "move_time of 1s, and 50ms of grace", "clock: 1s+10ms": "left on its clock of 1s+10ms"} {
			_, _, games := harness.DirWithConfig(t, harness.BotConfigIn(t, protocol, "slow")).Play("--slots", "1", "--set", "engines.bot.limit={"+limit+"}")
			for _, g := range games {
				if g.White == "bot" {
					harness.CheckTerminations(t, []harness.Game{g}, "normal")
					continue
				}
				check.Contains(t, g.Cause, cause)
				if g.Termination != "time" {
					t.Errorf("got %+v", g)
				}
			}
		}
	})
}

func TestGraceIncrementAndScalingGiveMoreTime(t *testing.T) {
	harness.ParallelWaiting(t)
	for _, args := range [][]string{
		{"--set", "limit={move_time: 1s, grace: 9s}"},
		{"--set", "limit={clock: 1s+5s}"},
		{"--set", "limit={move_time: 1s}", "--set", "scale_time=true", "--speed", "0.1"},
	} {
		t.Run(args[1], func(t *testing.T) {
			t.Parallel()
			d := harness.DirWithConfig(t, harness.BotConfig(t, "slow"))
			d.Play(append(args, "--set", "games=2")...)
			games := d.GamesAsExported("games.jsonl")
			harness.CheckTerminations(t, games, "normal")
			for _, g := range games {
				if g.Black == "bot" && g.MoveMS[4] < 1000 || len(args) > 2 && g.TimeScale != 10 {
					t.Errorf("got %+v", g)
				}
			}
		})
	}
}

func TestStartingIsNotChargedToTheClock(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Linux(t) // elsewhere a CodinGame bot's start cannot be told from its first move
	eachProtocol(t, func(t *testing.T, protocol string) {
		_, _, games := harness.DirWithConfig(t, harness.BotConfigIn(t, protocol, "slow-start")+"limit: {clock: 2s}").Play("--set", "games=2")
		harness.CheckTerminations(t, games, "normal")
	})
}

// The bot has answered at once, but the worker gets to look only 1.5 s later.
// That happens in every replay too, so the last one has to stand.
func TestTheRunnersDelayIsNotChargedToAnEngine(t *testing.T) {
	harness.ParallelWaiting(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "holds-worker-up")+"limit: {move_time: 1s}")
	awaitBot, open := d.GateBot()
	p := d.Start("run", "t.yaml", "--json", "--out", "games.jsonl", "--set", "games=2")
	d.Write("worker", fmt.Sprint(p.Cmd.Process.Pid))
	awaitBot()
	open()
	_, _, games := d.Finish(p)
	harness.CheckTerminations(t, games, "normal")
}

func TestScalingMustNotStopAnEngineBeingToldItsTime(t *testing.T) {
	harness.Parallel(t)
	harness.DirWithConfig(t, harness.BotConfig(t, "ok")+"limit: {move_time: 1s}\nscale_time: true").Run(1, "run", "t.yaml", "--speed", "1.1").StderrHas("by 0.91 takes it across 1s")
}

// Engine a has played its games by the time that c waits at the gate.
func TestAnIdleEngineGetsNoTime(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	d := harness.DirWithConfig(t, "games: 2\nformat: gauntlet\nlimit: {clock: 9m}\nengines: [{builtin: greedy}, {command: ./a}, {command: ./c}]")
	writeBotScript(d, "a", "setsid sleep 600 & echo $$ $! > idle; unset BOT_GATE")
	writeBotScript(d, "c", ":")
	awaitBot, open := d.GateBot()
	p := d.Start("run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "1")
	awaitBot()
	for _, pid := range strings.Fields(d.Read("idle")) {
		check.Eventually(t, "it is stopped", func() bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			return strings.Contains(string(stat), ") T ")
		})
	}
	open()
	d.Finish(p)
}

func TestBuiltinsKeepToAClock(t *testing.T) {
	harness.Alone(t)
	_, _, games := harness.DirWithConfig(t, "games: 2\nlimit: {clock: 200ms+1ms}\nengines: [{builtin: search}, {builtin: mcts}]").Play()
	harness.CheckTerminations(t, games, "normal")
}

func TestAWorkerMeasuresItsSpeed(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, "games: 2\nscale_time: true\nlimit: {move_time: 1ms}\nengines: [{builtin: search}, {builtin: greedy}]"))
	w := c.StartWorker("one", "--speed", "0")
	w.AwaitStderr("working for a coordinator")
	speed := w.AwaitStderr(`speed=(\S+)`)
	check.Contains(t, c.Admin("status", "--json"), `"speed": `+speed)
	c.Finish(c.SubmitAndWait())
	var value float64
	_, err := fmt.Sscan(speed, &value)
	if scale := c.GamesAsExported("games.jsonl")[0].TimeScale; err != nil || scale*value < 0.99 || scale*value > 1.01 {
		t.Errorf("speed %s scaled time by %v", speed, scale)
	}
}

func TestRunMeasuresItsSpeedOnlyToScaleTime(t *testing.T) {
	harness.Parallel(t)
	for _, scaled := range []bool{false, true} {
		d := harness.DirWithConfig(t, fmt.Sprintf("games: 2\nscale_time: %v\nlimit: {move_time: 1ms}\nengines: [{builtin: search}, {builtin: greedy}]", scaled))
		p, _, _ := d.Play("--speed", "0", "--log-level", "info")
		check.Equal(t, "measured", strings.Contains(p.Stderr.String(), "measured this machine"), scaled)
	}
}

func TestMoreSlotsThanCoresIsAWarningOnlyUnderATime(t *testing.T) {
	harness.Parallel(t)
	for limit, want := range map[string]bool{"limit.move_time=1ms": true, "limit.depth=1": false} {
		_, r, _ := harness.DirWithConfig(t, "games: 2\nengines: [{builtin: search}, {builtin: greedy}]").Play("--set", limit, "--slots", fmt.Sprint(runtime.NumCPU()+1))
		check.Equal(t, limit, strings.Contains(fmt.Sprint(r.Warnings), "so its engines get less than their time"), want)
	}
}
