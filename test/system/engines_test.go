package system

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func eachProtocol(t *testing.T, test func(t *testing.T, protocol string)) {
	for _, protocol := range []string{"gtp", "nboard", "codingame", "uci"} {
		t.Run(protocol, func(t *testing.T) { t.Parallel(); test(t, protocol) })
	}
}

func TestALongerWatchdogReplaysOnlyTheTimeLosses(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "slow")+"  - builtin: random\n")
	_, short, _ := d.Play("--set", "games=2", "--set", "timeouts.move=1s")
	check.Contains(t, fmt.Sprint(short.Warnings), `engine "bot" forfeited 2 games, the first by time`)
	p, long, _ := d.Play("--set", "games=2")
	p.StderrHas("t@2: 4 games to play, 2 already stored")
	check.Equal(t, "warnings", long.Warnings, []string{})
	check.Equal(t, "the first run", d.Run(0, "status", "t@1", "--json").Report(), short)
}

func TestBuiltinsHaveAWatchdogToo(t *testing.T) {
	harness.Parallel(t)
	_, _, games := harness.DirWithConfig(t, "games: 2\ntimeouts: {move: 50ms}\nengines: [{builtin: search, limit: {depth: 40}}, {builtin: greedy}]").Play()
	harness.CheckTerminations(t, games, "time")
}

func TestAnEngineThatCannotStartScoresNothing(t *testing.T) {
	harness.ParallelWaiting(t)
	for config, cause := range map[string]string{
		harness.BotConfig(t, "dies-at-start"):                                            `exited (exit status 3); stderr ends "cannot open weights.bin"`,
		harness.BotConfig(t, "silent"):                                                   "no GTP reply within timeouts.start of 200ms",
		strings.Replace(harness.BotConfig(t, "x"), programs.Bot(t), "no-such-engine", 1): "no-such-engine: not found in PATH",
	} {
		reason, args := `engine "bot" did not start on worker local: `+cause, []string{"--set", "timeouts.start=30s"}
		if strings.Contains(config, "silent") {
			args[1] = "timeouts.start=200ms"
		}
		d := harness.DirWithConfig(t, config)
		failed := d.Run(1, append([]string{"run", "t.yaml", "--json", "--set", "format=match"}, args...)...).StderrHas(reason).Report()
		if failed.State != report.Failed || failed.Games != 0 {
			t.Errorf("the match is %+v", failed.Progress)
		}
		d.Write("t.yaml", config+"  - builtin: random\n")
		_, r, games := d.Play(args...)
		if len(r.Withdrawn) != 1 || !strings.HasPrefix(r.Withdrawn[0].Reason, reason) || len(games) != 4 {
			t.Errorf("%d games, and withdrawn: %v", len(games), r.Withdrawn)
		}
	}
}

func TestOnlyAChangedEngineIsPlayedAgain(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	bot, err := os.ReadFile(programs.Bot(t))
	check.NoError(t, err)
	d.Write("league/bin/bot.exe", string(bot))
	d.Write("league/net.txt", "one")
	d.Write("league/t.yaml", "games: 4\nengines:\n  - command: bin/bot.exe --net=net.txt\n  - builtin: greedy\n  - builtin: random\n")
	d.Run(0, "run", "league/t.yaml").StderrHas("t: 12 games to play")
	check.NoError(t, os.Rename(d.Path("league"), d.Path("moved")))
	d.Run(0, "run", "moved/t.yaml").StderrHas("t: nothing to play")
	d.Write("moved/net.txt", "two")
	d.Run(0, "run", "moved/t.yaml").StderrHas("t@2: 8 games to play, 4 already stored")
	d.Write("moved/bin/bot.exe", string(bot)+"rebuilt")
	d.Run(0, "run", "moved/t.yaml").StderrHas("t@3: 8 games to play, 4 already stored")
}

func TestABuildThatChangesDuringARunIsNotMixedIn(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.BotConfig(t, "one-game, net.txt"))
	d.Write("net.txt", "one")
	awaitBot, open := d.GateBot()
	p := d.Start("run", "t.yaml", "--slots", "1", "--json")
	awaitBot()
	d.Write("net.txt", "another")
	open()
	check.Equal(t, "games", p.Wait(1).StderrHas(`engine "bot" is not the build that this run is bound to`).Report().Games, 0)
	d.Run(0, "run", "t.yaml").StderrHas("t@2: 4 games to play")
}

func TestBotsThatHangAtTheStartAreTriedSideBySide(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, fmt.Sprintf(`games: 2
timeouts: {start: 1s}
engines: [{name: a, command: &c ['%s', silent]}, {name: b, command: *c}, {name: c, command: *c}, {name: d, command: *c}, {builtin: greedy}, {builtin: random}]`, programs.Bot(t)))
	_, r, _ := d.Play("--slots", "1", "--engine-log", "log")
	check.Equal(t, "withdrawn", len(r.Withdrawn), 4)
	starts := regexp.MustCompile(`([a-d])#\d+ \$`).FindAllStringSubmatch(d.Read("log"), -1)
	turns := slices.CompactFunc(slices.Clone(starts), func(a, b []string) bool { return a[1] == b[1] })
	if len(starts) != 12 || len(turns) == 4 {
		t.Errorf("started %q", starts)
	}
}

func TestRunPlaysARebuiltEngineOfItsOwnAgain(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, "games: 2\ntimeouts: {move: 1s}\nengines: [{use: lab}, {builtin: greedy}]")
	d.Write("engines.yaml", fmt.Sprintf("engines: [{name: lab, command: ['%s', slow, net.txt], limit: {clock: 1m}}]", programs.Bot(t)))
	for _, net := range []string{"one", "two"} {
		d.Write("net.txt", net)
		p, _, games := d.Play("--engines", "engines.yaml")
		p.StderrHas(": 2 games to play")
		harness.CheckTerminations(t, games, "normal") // its own clock outlasts the config's watchdog
	}
}

func TestRhinoOnXOT(t *testing.T) {
	harness.Parallel(t)
	rhino := testenv.Program(t, "gtp-rhino", "grhino")
	book := testenv.DataPath(t, "xot/openingslarge.txt")
	config := fmt.Sprintf(`games: 6
openings: {file: '%s'}
engines:
  - {name: rhino 1, protocol: gtp, command: ['%s', -l, "1", -b, "0"]}
  - {name: rhino 2, protocol: gtp, command: "'%[2]s' -l 2 -b 0"}
  - builtin: greedy
  - builtin: search
`, book, rhino)
	_, _, want := harness.DirWithConfig(t, config).Play()
	lines, passes := testenv.Data(t, "xot/openingslarge.txt"), map[string]bool{}
	for _, g := range want {
		if g.Termination != "normal" || g.OpeningPlies != 8 || !strings.Contains(lines, g.Moves[:16]) {
			t.Errorf("got %+v", g)
		}
		moves, _, _ := record.ParseTranscript(board.Othello.Start(), g.Moves)
		p := board.Othello.Start()
		for _, move := range moves {
			if p.Moves() == 0 {
				passes[[]string{g.Black, g.White}[p.Turn][:5]] = true
			}
			p, _ = p.Follow(move)
		}
	}
	if !passes["rhino"] || !passes["greed"] {
		t.Errorf("the games do not show passes by and against gtp-rhino: %v", passes)
	}
	c := harness.NewCluster(harness.DirWithConfig(t, config))
	c.StartWorker("one", "--trust")
	c.StartWorker("two", "--trust")
	_, _, games := c.Finish(c.SubmitAndWait())
	check.Equal(t, "the cluster's games", games, want)
}

func TestRhinoMovesAfterAnOpeningThatEndsInAPass(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, fmt.Sprintf("games: 4\nopenings: {file: book.txt}\nengines: [{command: ['%s', -l, 1]}, {builtin: greedy}]", testenv.Program(t, "gtp-rhino", "grhino")))
	d.Write("book.txt", "d3c3b3b2f5a3a1c1\nd3c3b3b2f5a3a1c1 pass e3\n")
	_, r, _ := d.Play()
	check.Equal(t, "forfeits", r.Standings[0].Forfeits+r.Standings[1].Forfeits, 0)
}

func TestEvaluationsAndDepthsAreRecorded(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "games: 2\nlimit: {depth: 3}\nengines: [{name: bot, protocol: nboard, command: ./bot}, {builtin: greedy}]")
	d.Write("bot", "#!/bin/sh\n"+programs.Bot(t)+` | while read -r line; do
  case $line in ===*) move=${line#=== }; echo "search ${move%%/*} 9 0 3";; esac
  echo "$line"
done
`)
	_, _, games := d.Play()
	for _, g := range games {
		own := map[bool]int{true: 0, false: 1}[g.Black == "bot"]
		if *g.Evals[own] != 1.5 || *g.Depths[own] != 3 || g.Evals[1-own] != nil || g.Depths[1-own] != nil {
			t.Errorf("got %s", check.JSON(g))
		}
	}
}
