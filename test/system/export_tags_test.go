package system

import (
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestAnExportedPGNHasItsEventAndDate(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "name: spring\ngames: 2\nopenings: {random: 4}\nengines: [{builtin: greedy}, {builtin: random}]")
	dateTag := func() string { return time.Now().UTC().Format(`[Date "2006.01.02"]`) }
	before := dateTag()
	d.Run(0, "run", "t.yaml", "--out", "games.pgn")
	pgn := d.Read("games.pgn")
	check.Equal(t, "events", strings.Count(pgn, `[Event "spring"]`), 2)
	check.Equal(t, "dates", max(strings.Count(pgn, before), strings.Count(pgn, dateTag())), 2)
}
