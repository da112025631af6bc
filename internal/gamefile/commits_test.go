package gamefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestCommitsSurviveEachFormatThatCanHoldThem(t *testing.T) {
	want := Game{
		Game:        record.Game{Black: "a", White: "b", Rules: board.Othello, Start: board.Othello.Start(), Result: 1, HasResult: true},
		BlackCommit: strings.Repeat("1a", 20) + "-dirty", BlackSubject: `=[search] Prune 50% "more" (;really;) \ é`,
		WhiteCommit: strings.Repeat("2b", 20), WhiteSubject: "?",
	}
	for _, extension := range []string{"jsonl", "csv", "tsv", "pgn", "ggf"} {
		path := filepath.Join(t.TempDir(), "games."+extension)
		if warnings := save(t, path, []Game{want}); strings.Contains(warnings, "commit") || strings.Contains(warnings, "subject") {
			t.Errorf("%s: %s", extension, warnings)
		}
		got := load(t, path)[0]
		check.Equal(t, extension, []string{got.BlackCommit, got.BlackSubject, got.WhiteCommit, got.WhiteSubject},
			[]string{want.BlackCommit, want.BlackSubject, want.WhiteCommit, want.WhiteSubject})
		if text, _ := os.ReadFile(path); extension == "ggf" && strings.Contains(string(text), `\`) {
			t.Errorf("other programs would not know the backslashes in %s", text)
		}
	}
	check.Contains(t, save(t, filepath.Join(t.TempDir(), "games.wtb"), []Game{want}), "black_commit", "white_subject")
}
