package tournament

import (
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestANewVersionOfABuiltinSaysWhyItsGamesArePlayedAgain(t *testing.T) {
	var history History
	submit := func(games int64, version int) []string {
		t.Helper()
		config := &spec.Tournament{Name: "t", Format: spec.Match, Rules: board.Othello, Games: games, Engines: []spec.Engine{
			{Name: "level 3", Builtin: "search", Level: 3, Version: 2}, {Name: "search", Builtin: "search", Version: version},
		}}
		for _, event := range history.Submit(config, false) {
			var err error
			history, err = history.Apply(event, 1)
			check.NoError(t, err)
		}
		return history.Latest().Warnings
	}
	check.Equal(t, "warnings of other changes", len(slices.Concat(submit(2, 2), submit(4, 2))), 0)
	check.Contains(t, strings.Join(submit(4, 3), "\n"), "search is now version 3", "played again", "stay in t@2")
}
