package gamefile

import (
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestNotesAreKeptInJSONLinesAndMissedElsewhere(t *testing.T) {
	games, _, err := collect("-", from("jsonl", `{"moves":"f5d6c3d3","notes":["<b>\"é\"\n",null,"{x}"],"opening_plies":1}`))
	check.NoError(t, err)
	want := []string{"", "<b>\"é\"\n", "", "{x}"}
	for _, format := range writable {
		path := filepath.Join(t.TempDir(), "games."+format)
		if warnings := save(t, path, games); format == "jsonl" {
			check.Equal(t, "the notes", load(t, path)[0].Comments, want)
		} else {
			check.Contains(t, warnings, "notes")
		}
	}
}

func TestAnotherProgramsNotesStayATag(t *testing.T) {
	for value, want := range map[string]string{`"a fine game"`: "a fine game", `["a"]`: `["a"]`, `[1,2]`: `[1,2]`} {
		games, _, err := collect("-", from("jsonl", `{"moves":"f5d6","notes":`+value+`}`))
		check.NoError(t, err)
		check.Equal(t, value, games[0].Tags, []record.Tag{{Name: "notes", Value: want}})
	}
}
