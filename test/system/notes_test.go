package system

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestNotesReachExportsAndTheAPI(t *testing.T) {
	harness.Parallel(t)
	const secret = "a-secret-key-of-mine"
	d := harness.DirWithConfig(t, "name: t\ngames: 4\nengines:\n  - {name: bot, protocol: jsonl, command: [./bot.sh, "+strings.Repeat("x", 300)+"], env: {NOTE: "+secret+"}}\n  - builtin: random\n")
	d.Write("bot.sh", harness.NoteBot)
	site := d.PlayAndServe("--out", "games.jsonl")
	games := d.Games("games.jsonl")
	check.Equal(t, "games", len(games), 4)
	for _, g := range games {
		check.Equal(t, "entries", len(g.Notes), len(g.Moves)/2-g.OpeningPlies)
		for i, note := range g.Notes {
			move := g.Moves[2*(g.OpeningPlies+i):][:2]
			if want := (move + " [hidden]" + strings.Repeat("x", 300))[:200]; note != want && note != "" {
				t.Fatalf("the note on %s is %q", move, note)
			}
		}
	}
	for _, path := range []string{"/games/" + games[0].ID, "/export", "/report.html"} {
		if body := site.Get("/tournaments/t" + path); strings.Contains(body, secret) || !strings.Contains(body, `"notes":[`) {
			t.Errorf("%s shows the secret, or no notes", path)
		}
	}
	d.Run(0, "convert", "games.jsonl", "again.jsonl")
	check.Equal(t, "converted", d.Games("again.jsonl"), games)
}
