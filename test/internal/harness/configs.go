package harness

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// Configs without a number of games.
const (
	// InstantGames is two engines that take no time to move.
	InstantGames = "engines: [{name: a, builtin: random}, {name: b, builtin: random}]\n"
	// MillisecondGames is two engines whose games take about a millisecond.
	MillisecondGames = "limit: {nodes: 170}\nengines: [{name: a, builtin: search}, {name: b, builtin: search}]\n"
)

// BotConfig has the test bot, in one of its modes, play four games with greedy over GTP. More engines
// can be appended.
func BotConfig(t testing.TB, mode string) string { return BotConfigIn(t, "gtp", mode) }

// BotConfigIn is BotConfig in any protocol.
func BotConfigIn(t testing.TB, protocol, mode string) string {
	limit := ""
	if protocol == "uci" || protocol == "ugi" {
		limit = ", limit: {depth: 1}" // in place of their default time, which a busy machine can overrun
	}
	return fmt.Sprintf("games: 4\nengines:\n  - {name: bot, protocol: %s, command: ['%s', %s]%s}\n  - builtin: greedy\n", protocol, programs.Bot(t), mode, limit)
}

// GateBot makes the test bot stop before each move until open is called. awaitBot waits until the bot
// has stopped. Each bot adds its process ID to the file "pids".
func (d *Dir) GateBot() (awaitBot, open func()) {
	d.Env = append(d.Env, "BOT_GATE="+d.Path("gate"), "BOT_PIDS="+d.Path("pids"))
	d.Write("gate", "")
	return func() {
			check.Eventually(d, "the bot is asked to move", func() bool { return d.Exists("gate.waiting") })
		},
		func() { check.NoError(d, os.Remove(d.Path("gate"))) }
}

// EndlessMatch never finishes within a test.
const EndlessMatch = "games: 100000000\n" + MillisecondGames

// FakeWorkerMatch is an endless match that a FakeWorker can play.
const FakeWorkerMatch = "format: match\ngames: 100000000\nopenings: {random: 10}\n" + InstantGames

// ThreeEngines is a quick round robin of 60 games, among engines whose names need escaping in CSV, NATS
// and YAML.
const ThreeEngines = `games: 20
limit: {nodes: 50}
engines:
  - {name: "=1+1", builtin: random}
  - {name: "a.b > *", builtin: search}
  - {name: no, builtin: mcts}
`

// SetFlags turns "a=1 b=2" into --set flags.
func SetFlags(settings string) (args []string) {
	for setting := range strings.FieldsSeq(settings) {
		args = append(args, "--set", setting)
	}
	return args
}

// NoteBot is a shell script that speaks jsonl. It plays the first legal move, and its note is that move, $NOTE
// and its argument.
const NoteBot = `#!/bin/sh
while read -r turn; do
  id=${turn#*'"id":'} move=${turn#*'"legal":["'}
  move=${move%%'"'*}
  printf '{"id": %s, "move": "%s", "note": "%s %s"}\n' "${id%%,*}" "$move" "$move" "$NOTE$1"
done
`
