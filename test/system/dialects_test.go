package system

import (
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// familyBots has each mock of programs.FamilyBot with its protocol.
var familyBots = [][2]string{
	{"caltech", "caltech"}, {"columbia", "columbia"}, {"toronto", "toronto"}, {"umea", "umea"}, {"nthu", "nthu"}, {"aothello", "aothello"},
	{"botzone", "botzone"}, {"botzone-simple", "botzone"}, {"botzone-staying", "botzone"}, {"botzone-simple-staying", "botzone"},
	{"plain", `{ask: "{board} {side}", answer: "I play {square}"}`},
}

func familyEntry(t *testing.T, mock, protocol string) string {
	return fmt.Sprintf("  - {name: %s, command: ['%s', %[1]s], protocol: %[3]s}\n", mock, programs.FamilyBot(t), protocol)
}

func TestEveryFamilyPlaysItsMock(t *testing.T) {
	harness.Parallel(t)
	config, want := "format: gauntlet\ngames: 2\nlimit: {move_time: 20s}\nengines:\n  - {name: search, builtin: search, limit: {depth: 3}}\n", map[string]int64{"search": 0}
	for _, bot := range familyBots {
		config, want[bot[0]] = config+familyEntry(t, bot[0], bot[1]), 0
	}
	d := harness.DirWithConfig(t, config)
	p, r, games := d.Play()
	check.Equal(t, "forfeits", harness.Forfeits(r), want)
	harness.CheckTerminations(t, games, "normal")
	p.StderrHas(`engine "caltech" is sent no board over caltech, so it can only start from the first position`)
	for _, g := range games {
		if caltech := g.Black == "caltech" || g.White == "caltech"; caltech != (g.OpeningPlies == 0) {
			t.Errorf("%s against %s has an opening of %d plies", g.Black, g.White, g.OpeningPlies)
		}
	}
}
