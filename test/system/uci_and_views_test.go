package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// The bot exits at an illegal move or a wrong pass, and one of the openings ends in a pass.
func TestABotWithItsOwnStartOrPassesPlaysThroughAView(t *testing.T) {
	harness.Parallel(t)
	play := func(t *testing.T, keys string) []string {
		return playAgainstGreedy(harness.NewDir(t), fmt.Sprintf("command: ['%s'], %s", programs.Bot(t), keys))
	}
	// The bot plays its first legal move, which depends on the mirror but not on its colour.
	plain, mirrored := play(t, "protocol: gtp"), play(t, "view: mirrored, env: {BOT_START: XOX}")
	if fmt.Sprint(plain) == fmt.Sprint(mirrored) {
		t.Error("a mirror changed no game")
	}
	for keys, want := range map[string][]string{
		"passes: sent, env: {BOT_PASSES: sent}":                                                                   plain,
		"passes: sent, view: swapped, env: {BOT_START: XOO, BOT_PASSES: sent}":                                    plain,
		"view: mirrored-swapped, env: {BOT_START: OXO}":                                                           mirrored,
		"protocol: nboard, view: mirrored-swapped, env: {BOT_START: OXO}":                                         mirrored,
		"protocol: codingame, view: mirrored":                                                                     mirrored,
		"protocol: uci, limit: {nodes: 9}, passes: 0000, view: mirrored, env: {BOT_START: XOX, BOT_PASSES: 0000}": mirrored,
		"protocol: ugi, view: swapped, limit: {clock: 1m+1s}, env: {BOT_START: XOO}":                              plain,
	} {
		t.Run(keys, func(t *testing.T) { t.Parallel(); check.Equal(t, "games", play(t, keys), want) })
	}
}

func TestAForfeitSaysHowTheBoardWasTurned(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, fmt.Sprintf("games: 2\nengines: [{builtin: greedy}, {view: mirrored-swapped, env: {BOT_START: OXO}, command: ['%s', illegal]}]", programs.Bot(t)))
	_, report, _ := d.Play()
	check.Contains(t, fmt.Sprint(report.Warnings), `answered "genmove black" with "d4", which is illegal (with view: mirrored-swapped, its a1 is the game's h1 and its White is the game's Black)`)
}

func TestOptionsReachAUCIEngine(t *testing.T) {
	harness.Parallel(t)
	engine := fmt.Sprintf("{name: bot, protocol: uci, limit: {depth: 1}, command: ['%s'], params: {bias: 250}, options: {Eval Bias: {bias}, Hsah: 1}}", programs.Bot(t))
	d := harness.DirWithConfig(t, "games: 2\nengines: [{builtin: greedy}, "+engine+"]")
	_, report, games := d.Play()
	harness.CheckTerminations(t, games, "normal")
	check.Contains(t, fmt.Sprint(report.Warnings), `engine "bot" does not list the option "Hsah" (it lists Eval Bias)`)
	for _, g := range games {
		evals := map[float64]bool{}
		for _, eval := range g.Evals {
			if eval != nil {
				evals[max(*eval, -*eval)] = true
			}
		}
		check.Equal(t, "evaluations", evals, map[float64]bool{2.5: true})
	}

	d = harness.DirWithConfig(t, "format: tune\ngames: 2\ntune: {params: {bias: {min: 0, max: 400, step: 40}}}\nengines: ["+engine+"]")
	d.Play("--engine-log", "log.txt")
	log := d.Read("log.txt")
	check.Contains(t, log, "setoption name Eval Bias value 290", "setoption name Eval Bias value 210")
	check.Equal(t, "the untuned value was sent", strings.Contains(log, "value 250"), false)
}
