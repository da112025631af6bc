package system

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// script writes a program that runs some shell commands and then is the bot.
func (d *desk) script(name, commands string) {
	testenv.Unix(d)
	d.write(name, "#!/bin/sh\n"+commands+"\nexec "+testBot(d)+"\n")
}

func TestSettingsAndPlaceholdersReachTheEngine(t *testing.T) {
	d := deskWith(t, `games: 4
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
	d.script("home/bot", `printf '[%s]' "$@" "$STYLE" "$OUTFLANK_TOKEN_FILE" >> started`)
	d.env = append(d.env, "OUTFLANK_TOKEN_FILE=private")
	seeds := func(log string) []string {
		p, _, _ := d.play("--slots", "1", "--engine-log", log, "--data", log+".data")
		equal(t, "warnings", strings.Contains(p.stderr.String(), "warning"), false)
		equal(t, "lines without a seed", strings.Count(d.read(log), "> level 3\n"), 1)
		return regexp.MustCompile(`> seed \d+`).FindAllString(d.read(log), -1)
	}
	first := seeds("first")
	equal(t, "its start", d.read("home/started"), "[-d][3][-n][500][-t][20000][two words; $(date)][two words; $(date) x1][]")
	equal(t, "different seeds", len(slices.Compact(slices.Sorted(slices.Values(first)))), 4)
	equal(t, "the seeds of another run", seeds("second"), first)
}

func TestProcessesStayWarmWithinThePool(t *testing.T) {
	config := fmt.Sprintf("games: 4\nengines: [{name: a, command: &c ['%s']}, {name: b, command: *c}, {name: c, command: *c}]", testBot(t))
	started := func(args ...string) int {
		d := deskWith(t, config)
		d.env = append(d.env, "BOT_PIDS=pids")
		d.play(append(args, "--slots", "1")...)
		return len(strings.Fields(d.read("pids")))
	}
	equal(t, "warm", started(), 3)
	equal(t, "one restarts", started("--set", "engines.a.restart=each-game"), 2+8)
	if n := started("--pool", "0"); n < 6 {
		t.Errorf("without a pool, three pairings took only %d processes", n)
	}
}

func TestThreadsTakeThatManySlots(t *testing.T) {
	d := deskWith(t, botConfig(t, "ok"))
	d.run(1, "run", "t.yaml", "--set", "engines.bot.threads=3", "--slots", "2").said(`engine "bot" has 3 threads, and the worker only 2 slots`)
	awaitBot, open := d.gated()
	p := d.start("run", "t.yaml", "--json", "--out", "games.jsonl", "--set", "engines.bot.threads=3", "--set", "games=40", "--slots", "5")
	awaitBot()
	equal(t, "busy slots", p.metric("outflank_worker_busy_slots"), 3)
	open()
	d.finish(p)
	equal(t, "processes", len(strings.Fields(d.read("pids"))), 1)
}

func TestPinKeepsEachEngineOnOneCore(t *testing.T) {
	testenv.Linux(t)
	d := deskWith(t, "games: 8\nengines: [{name: a, command: ./bot}, {name: b, command: ./bot}]")
	d.script("bot", "nproc >> cores")
	d.play("--pin")
	equal(t, "cores of each", slices.Compact(strings.Fields(d.read("cores"))), []string{"1"})
	d.write("cores", "")
	d.play("--set", "seed=2")
	equal(t, "cores without --pin", slices.Compact(strings.Fields(d.read("cores"))), []string{fmt.Sprint(runtime.NumCPU())})
}

func TestReversiNeedsAProtocolThatTakesAPosition(t *testing.T) {
	deskWith(t, botConfig(t, "ok")+"rules: reversi").run(2, "run", "t.yaml").said("a GTP engine cannot start from the empty board")
	for _, protocol := range []string{"nboard", "codingame"} {
		d := deskWith(t, botConfigOver(t, protocol, "ok")+"rules: reversi\n")
		d.run(2, "run", "t.yaml", "--set", "openings=none").said("use openings of at least 4 plies")
		_, _, games := d.play("--set", "games=20", "--set", "openings.random=4")
		allEnd(t, games, "normal")
	}
}
