package system

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// writeBotScript writes a script that runs some shell commands, and then becomes the test bot.
func writeBotScript(d *harness.Dir, name, commands string) {
	testenv.Unix(d)
	d.Write(name, "#!/bin/sh\n"+commands+"\nexec "+programs.Bot(d)+"\n")
}

func TestSettingsAndPlaceholdersReachTheEngine(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, `games: 4
limit: {depth: 9}
engines:
  - name: bot
    command: ./bot -d {depth} -n {nodes} -t {move_time} {style}
    dir: home
    env: {STYLE: "{style} x{threads}"}
    init: ["level {depth}", "seed {seed}"]
    params: {style: two words; $(date)}
    limit: {depth: 3, nodes: 500, move_time: 20s}
  - builtin: greedy
`)
	writeBotScript(d, "home/bot", `printf '[%s]' "$@" "$STYLE" "$OUTFLANK_TOKEN_FILE" >> started`)
	d.Env = append(d.Env, "OUTFLANK_TOKEN_FILE=private")
	seeds := func(log string) []string {
		p, _, _ := d.Play("--slots", "1", "--engine-log", log, "--data", log+".data")
		check.Equal(t, "warnings", strings.Contains(p.Stderr.String(), "warning"), false)
		check.Equal(t, "lines without a seed", strings.Count(d.Read(log), "> level 3\n"), 1)
		return regexp.MustCompile(`> seed \d+`).FindAllString(d.Read(log), -1)
	}
	first := seeds("first")
	check.Equal(t, "its start", d.Read("home/started"), "[-d][3][-n][500][-t][20000][two words; $(date)][two words; $(date) x1][]")
	check.Equal(t, "different seeds", len(slices.Compact(slices.Sorted(slices.Values(first)))), 4)
	check.Equal(t, "the seeds of another run", seeds("second"), first)
}

func TestProcessesStayWarmWithinThePool(t *testing.T) {
	harness.Parallel(t)
	config := fmt.Sprintf("games: 4\nengines: [{name: a, command: &c ['%s']}, {name: b, command: *c}, {name: c, command: *c}]", programs.Bot(t))
	started := func(args ...string) int {
		d := harness.DirWithConfig(t, config)
		d.Env = append(d.Env, "BOT_PIDS=pids")
		d.Play(append(args, "--slots", "1")...)
		return len(strings.Fields(d.Read("pids")))
	}
	check.Equal(t, "warm", started(), 3)
	check.Equal(t, "one restarts", started("--set", "engines.a.restart=each-game"), 2+8)
	if n := started("--pool", "0"); n < 6 {
		t.Errorf("without a pool, three pairings took only %d processes", n)
	}
}

func TestThreadsTakeThatManySlots(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "ok"))
	d.Run(1, "run", "t.yaml", "--set", "engines.bot.threads=3", "--slots", "2").StderrHas(`engine "bot" has 3 threads, and the worker only 2 slots`)
	awaitBot, open := d.GateBot()
	p := d.Start("run", "t.yaml", "--json", "--out", "games.jsonl", "--set", "engines.bot.threads=3", "--set", "games=40", "--slots", "5")
	awaitBot()
	check.Equal(t, "busy slots", p.Metric("outflank_worker_busy_slots"), 3)
	open()
	d.Finish(p)
	check.Equal(t, "processes", len(strings.Fields(d.Read("pids"))), 1)
}

func TestPinKeepsEachEngineOnOneCore(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	d := harness.DirWithConfig(t, "games: 8\nengines: [{name: a, command: ./bot}, {name: b, command: ./bot}]")
	writeBotScript(d, "bot", "nproc >> cores")
	d.Play("--pin")
	check.Equal(t, "cores of each", slices.Compact(strings.Fields(d.Read("cores"))), []string{"1"})
	d.Write("cores", "")
	d.Play("--set", "seed=2")
	check.Equal(t, "cores without --pin", slices.Compact(strings.Fields(d.Read("cores"))), []string{fmt.Sprint(runtime.NumCPU())})
}

func TestReversiNeedsAProtocolThatTakesAPosition(t *testing.T) {
	harness.Parallel(t)
	harness.DirWithConfig(t, harness.BotConfig(t, "ok")+"rules: reversi").Run(2, "run", "t.yaml").StderrHas("a GTP engine cannot start from the empty board")
	for _, protocol := range []string{"nboard", "codingame"} {
		d := harness.DirWithConfig(t, harness.BotConfigIn(t, protocol, "ok")+"rules: reversi\n")
		d.Run(2, "run", "t.yaml", "--set", "openings=none").StderrHas("use openings of at least 4 plies")
		_, _, games := d.Play("--set", "games=20", "--set", "openings.random=4")
		harness.CheckTerminations(t, games, "normal")
	}
}
