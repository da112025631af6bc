package system

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const rawName, shownName = "a\x1b[2J\n\u009b\u202eb", "a\ufffd[2J\ufffd\ufffd\ufffdb"

func TestControlCharactersInAWorkersNameAreReplaced(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, "games: 2\n"+harness.InstantGames))
	c.StartWorker(rawName)
	c.Finish(c.SubmitAndWait())
	check.Equal(t, "in status", c.Status().Workers[0].Name, shownName)
	check.Equal(t, "in a game", c.GamesAsExported("games.jsonl")[0].Worker, shownName)
}
