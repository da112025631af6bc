package gamefile

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

func TestNamesThatAConfigAllowsStayApart(t *testing.T) {
	names := append([]string{
		"a b", "a\u00a0b", "a  b", "a\u2007b", "a\u202fb", "a\u3000b", "ab", "a\u200db", "AB", "ａｂ", "é\u00a0b", "é b", "Ã©", "é",
		"\"]\u00a0\\", "\"] \\", "?", "??", "???", "*", "0", "#1", "'a", "```", "sep=;", "Total", "white", "null",
		strings.Repeat("long ", 9) + "a", strings.Repeat("long ", 9) + "b", strings.Repeat("long\u00a0", 9) + "b",
	}, awkwardNames...)
	games := make([]Game, len(names))
	for i, name := range names {
		g := &games[i]
		g.Black, g.White, g.Rules, g.Start, g.HasResult = name, names[(i+7)%len(names)], board.Othello, board.Othello.Start(), true
	}
	for _, format := range []string{"jsonl", "csv", "tsv", "ggf", "pgn", "wtb"} {
		path := filepath.Join(t.TempDir(), "games."+format)
		save(t, path, games)
		again, seen := load(t, path), map[string]bool{"": true}
		if len(again) != len(games) {
			t.Fatalf("%s: %d games became %d", format, len(games), len(again))
		}
		for i, g := range again {
			// WTHOR has to shorten some names.
			changed := g.Black != names[i] && (format != "wtb" || !strings.Contains(g.Black, "~"))
			if changed || seen[g.Black] || g.White != again[(i+7)%len(names)].Black {
				t.Errorf("%s: %q became %q, against %q", format, names[i], g.Black, g.White)
			}
			seen[g.Black] = true
		}
	}
}

func TestPastedNoBreakSpacesAreSpaces(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"csv", header + "a_b,c,1\nc,a b,1_-_0", "a b/c 1; c/a b 1"},
		{"csv", header + "a_b,c,1\na b,a_b,1_-_0", "a_b/c 1; a b/a_b 1"},
		{"pgn", `[Black_"a_b"]_[White_"c"]` + "\n1._f5_1-0", "a b/c 1"},
		{"jsonl", `{"black":_"a_b",_"white":_"c"}`, "a b/c"},
	} {
		withSpaces := strings.NewReplacer("_", "\u00a0").Replace
		if games, _, err := collect("-", from(c.format, withSpaces(c.text))); err != nil || results(games) != withSpaces(c.want) {
			t.Errorf("%q: got %q, %v", c.text, results(games), err)
		}
	}
}
