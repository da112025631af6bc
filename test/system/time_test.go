package system

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// The bot takes 1.5 s over one move, and no time to speak of over the others.
func TestALateAnswerLosesOnTimeAndTheNextGameIsClean(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		for limit, cause := range map[string]string{"move_time: 1s": "move_time of 1s, and 50ms of grace", "clock: 1s+10ms": "left on its clock of 1s+10ms"} {
			_, _, games := deskWith(t, botConfigOver(t, protocol, "slow")+"limit: {"+limit+"}").play("--slots", "1")
			for _, g := range games {
				if g.White == "bot" {
					allEnd(t, []game{g}, "normal")
				} else if contains(t, g.Cause, cause); g.Termination != "time" {
					t.Errorf("got %+v", g)
				}
			}
		}
	})
}

func TestGraceIncrementAndScalingGiveMoreTime(t *testing.T) {
	for _, args := range [][]string{
		{"--set", "limit={move_time: 1s, grace: 9s}"},
		{"--set", "limit={clock: 1s+5s}"},
		{"--set", "limit={move_time: 1s}", "--set", "scale_time=true", "--speed", "0.1"},
	} {
		t.Run(args[1], func(t *testing.T) {
			t.Parallel()
			d := deskWith(t, botConfig(t, "slow"))
			d.play(append(args, "--set", "games=2")...)
			games := d.wholeGames("games.jsonl")
			allEnd(t, games, "normal")
			for _, g := range games {
				if g.Black == "bot" && g.MoveMS[4] < 1000 || len(args) > 2 && g.TimeScale != 10 {
					t.Errorf("got %+v", g)
				}
			}
		})
	}
}

func TestStartingIsNotChargedToTheClock(t *testing.T) {
	testenv.Linux(t) // elsewhere a CodinGame bot's start cannot be told from its first move
	eachProtocol(t, func(t *testing.T, protocol string) {
		_, _, games := deskWith(t, botConfigOver(t, protocol, "slow-start")+"limit: {clock: 2s}").play("--set", "games=2")
		allEnd(t, games, "normal")
	})
}

// The bot has answered at once, but the worker gets to look only 1.5 s later.
// That happens in every replay too, so the last one has to stand.
func TestTheRunnersDelayIsNotChargedToAnEngine(t *testing.T) {
	testenv.Unix(t)
	t.Parallel()
	d := deskWith(t, botConfig(t, "holds-worker-up")+"limit: {move_time: 1s}")
	awaitBot, open := d.gated()
	p := d.start("run", "t.yaml", "--json", "--out", "games.jsonl", "--set", "games=2")
	d.write("worker", fmt.Sprint(p.cmd.Process.Pid))
	awaitBot()
	open()
	_, _, games := d.finish(p)
	allEnd(t, games, "normal")
}

func TestScalingMustNotStopAnEngineBeingToldItsTime(t *testing.T) {
	deskWith(t, botConfig(t, "ok")+"limit: {move_time: 1s}\nscale_time: true").run(1, "run", "t.yaml", "--speed", "1.1").said("by 0.91 takes it across 1s")
}

// The last pairing is b's and c's, and c waits at the gate only in that one.
func TestAnIdleEngineGetsNoTime(t *testing.T) {
	testenv.Linux(t)
	d := deskWith(t, "games: 2\nlimit: {clock: 9m}\nengines: [{command: ./a}, {name: b, builtin: greedy}, {command: ./c, restart: each-game}]")
	d.script("a", "setsid sleep 600 & echo $$ $! > idle; unset BOT_GATE")
	d.script("c", "echo >> starts; [ $(wc -l < starts) -gt 2 ] || unset BOT_GATE")
	awaitBot, open := d.gated()
	p := d.start("run", "t.yaml", "--json", "--out", "games.jsonl", "--slots", "1")
	awaitBot()
	for _, pid := range strings.Fields(d.read("idle")) {
		eventually(t, "it is stopped", func() bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			return strings.Contains(string(stat), ") T ")
		})
	}
	open()
	d.finish(p)
}

func TestBuiltinsKeepToAClock(t *testing.T) {
	_, _, games := deskWith(t, "games: 2\nlimit: {clock: 200ms+1ms}\nengines: [{builtin: search}, {builtin: mcts}]").play()
	allEnd(t, games, "normal")
}

func TestAWorkerMeasuresItsSpeed(t *testing.T) {
	c := newCluster(deskWith(t, "games: 2\nscale_time: true\nlimit: {move_time: 1ms}\nengines: [{builtin: search}, {builtin: greedy}]"), false)
	w := c.worker("one", "--speed", "0")
	w.await("working for a coordinator")
	speed := w.await(`speed=(\S+)`)
	contains(t, c.admin("status", "--json"), `"speed": `+speed)
	c.finish(c.submitAndWait())
	var value float64
	_, err := fmt.Sscan(speed, &value)
	if scale := c.wholeGames("games.jsonl")[0].TimeScale; err != nil || scale*value < 0.99 || scale*value > 1.01 {
		t.Errorf("speed %s scaled time by %v", speed, scale)
	}
}

func TestRunMeasuresItsSpeedOnlyToScaleTime(t *testing.T) {
	for _, scaled := range []bool{false, true} {
		d := deskWith(t, fmt.Sprintf("games: 2\nscale_time: %v\nlimit: {move_time: 1ms}\nengines: [{builtin: search}, {builtin: greedy}]", scaled))
		p, _, _ := d.play("--speed", "0", "--log-level", "info")
		equal(t, "measured", strings.Contains(p.stderr.String(), "measured this machine"), scaled)
	}
}

func TestMoreSlotsThanCoresIsAWarningOnlyUnderATime(t *testing.T) {
	for limit, want := range map[string]bool{"limit.move_time=1ms": true, "limit.depth=1": false} {
		_, r, _ := deskWith(t, "games: 2\nengines: [{builtin: search}, {builtin: greedy}]").play("--set", limit, "--slots", fmt.Sprint(runtime.NumCPU()+1))
		equal(t, limit, strings.Contains(fmt.Sprint(r.Warnings), "so its engines get less than their time"), want)
	}
}

func TestEvaluationsAndDepthsAreRecorded(t *testing.T) {
	testenv.Unix(t)
	d := deskWith(t, "games: 2\nlimit: {depth: 3}\nengines: [{name: bot, protocol: nboard, command: ./bot}, {builtin: greedy}]")
	d.write("bot", "#!/bin/sh\n"+testBot(t)+` | while read -r line; do
  case $line in ===*) move=${line#=== }; echo "search ${move%%/*} 9 0 3";; esac
  echo "$line"
done
`)
	_, _, games := d.play()
	for _, g := range games {
		own := map[bool]int{true: 0, false: 1}[g.Black == "bot"]
		if *g.Evals[own] != 1.5 || *g.Depths[own] != 3 || g.Evals[1-own] != nil || g.Depths[1-own] != nil {
			t.Errorf("got %s", asJSON(g))
		}
	}
}

// search plays perfectly from ten empty squares on.
func TestAdjudicationGivesTheResultOfPerfectPlay(t *testing.T) {
	const config = "games: 6\nopenings: {file: book.txt}\nengines: [{name: a, builtin: search}, {name: b, builtin: search, limit: {depth: 5}}]\n"
	margins := func(args ...string) map[string]int {
		d := deskWith(t, config)
		d.write("book.txt", "f5d6\nf5f6\nf5f4\n")
		_, _, games := d.play(args...)
		byStart := map[string]int{}
		for _, g := range games {
			if byStart[g.Moves[:100]] = g.Margin; args != nil && (g.Termination != "adjudicated" || len(g.Moves) != 100) {
				t.Errorf("got %+v", g)
			}
		}
		return byStart
	}
	equal(t, "margins", margins("--set", "adjudicate.empties=10"), margins())
}
