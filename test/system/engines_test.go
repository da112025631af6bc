package system

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
)

// botConfig has the test bot play greedy, and any further engines.
func botConfig(t testing.TB, mode string) string { return botConfigOver(t, "gtp", mode) }

func botConfigOver(t testing.TB, protocol, mode string) string {
	return fmt.Sprintf("games: 4\nengines:\n  - {name: bot, protocol: %s, command: ['%s', %s]}\n  - builtin: greedy\n", protocol, testBot(t), mode)
}

func eachProtocol(t *testing.T, test func(t *testing.T, protocol string)) {
	for _, protocol := range []string{"gtp", "nboard", "codingame"} {
		t.Run(protocol, func(t *testing.T) { t.Parallel(); test(t, protocol) })
	}
}

func allEnd(t testing.TB, games []game, termination string) {
	t.Helper()
	for _, g := range games {
		if g.Termination != termination {
			t.Fatalf("want %s, got %+v", termination, g)
		}
	}
}

func TestALongerWatchdogReplaysOnlyTheTimeLosses(t *testing.T) {
	d := deskWith(t, botConfig(t, "slow")+"  - builtin: random\n")
	_, short, _ := d.play("--set", "games=2", "--set", "timeouts.move=1s")
	contains(t, fmt.Sprint(short.Warnings), `engine "bot" forfeited 2 games, the first by time`)
	p, long, _ := d.play("--set", "games=2")
	p.said("t@2: 4 games to play, 2 already stored")
	equal(t, "warnings", long.Warnings, []string{})
	equal(t, "the first run", d.run(0, "status", "t@1", "--json").report(), short)
}

func TestBuiltinsHaveAWatchdogToo(t *testing.T) {
	_, _, games := deskWith(t, "games: 2\ntimeouts: {move: 50ms}\nengines: [{builtin: search, limit: {depth: 40}}, {builtin: greedy}]").play()
	allEnd(t, games, "time")
}

func TestAnEngineThatCannotStartScoresNothing(t *testing.T) {
	for config, cause := range map[string]string{
		botConfig(t, "dies-at-start"): `exited (exit status 3); stderr ends "cannot open weights.bin"`,
		botConfig(t, "silent"):        "no GTP reply within timeouts.start of 200ms",
		strings.Replace(botConfig(t, "x"), testBot(t), "no-such-engine", 1): "no-such-engine: not found in PATH",
	} {
		reason, args := `engine "bot" did not start on worker local: `+cause, []string{"--set", "timeouts.start=30s"}
		if strings.Contains(config, "silent") {
			args[1] = "timeouts.start=200ms"
		}
		d := deskWith(t, config)
		failed := d.run(1, append([]string{"run", "t.yaml", "--json", "--set", "format=match"}, args...)...).said(reason).report()
		if failed.State != report.Failed || failed.Games != 0 {
			t.Errorf("the match is %+v", failed.Progress)
		}
		d.write("t.yaml", config+"  - builtin: random\n")
		_, r, games := d.play(args...)
		if len(r.Withdrawn) != 1 || !strings.HasPrefix(r.Withdrawn[0].Reason, reason) || len(games) != 4 {
			t.Errorf("%d games, and withdrawn: %v", len(games), r.Withdrawn)
		}
	}
}

func TestOnlyAChangedEngineIsPlayedAgain(t *testing.T) {
	d := newDesk(t)
	bot, err := os.ReadFile(testBot(t))
	must(t, err)
	d.write("league/bin/bot.exe", string(bot))
	d.write("league/net.txt", "one")
	d.write("league/t.yaml", "games: 4\nengines:\n  - command: bin/bot.exe --net=net.txt\n  - builtin: greedy\n  - builtin: random\n")
	d.run(0, "run", "league/t.yaml").said("t: 12 games to play")
	must(t, os.Rename(d.path("league"), d.path("moved")))
	d.run(0, "run", "moved/t.yaml").said("t: nothing to play")
	d.write("moved/net.txt", "two")
	d.run(0, "run", "moved/t.yaml").said("t@2: 8 games to play, 4 already stored")
	d.write("moved/bin/bot.exe", string(bot)+"rebuilt")
	d.run(0, "run", "moved/t.yaml").said("t@3: 8 games to play, 4 already stored")
}

// gated has the bot stop at its next move until open is called.
func (d *desk) gated() (awaitBot, open func()) {
	d.env = append(d.env, "BOT_GATE="+d.path("gate"), "BOT_PIDS="+d.path("pids"))
	d.write("gate", "")
	return func() { eventually(d, "the bot is asked to move", func() bool { return d.exists("gate.waiting") }) },
		func() { must(d, os.Remove(d.path("gate"))) }
}

func TestABuildThatChangesDuringARunIsNotMixedIn(t *testing.T) {
	d := deskWith(t, botConfig(t, "one-game, net.txt"))
	d.write("net.txt", "one")
	awaitBot, open := d.gated()
	p := d.start("run", "t.yaml", "--slots", "1", "--json")
	awaitBot()
	d.write("net.txt", "another")
	open()
	equal(t, "games", p.wait(1).said(`engine "bot" is not the build that this run is bound to`).report().Games, 0)
	d.run(0, "run", "t.yaml").said("t@2: 4 games to play")
}
