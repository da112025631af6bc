package system

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestSharedOpenings(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 8\nshared_openings: true\nengines: [{builtin: random}, {builtin: greedy}, {builtin: positional}]\n")
	countOpenings := func(settings string) int {
		_, _, games := d.Play(harness.SetFlags(settings)...)
		check.Equal(t, "games", len(games), 24)
		seen := map[string]bool{}
		for _, g := range games {
			_, rep, _ := strings.Cut(g.Pair, "-")
			seen[rep+" "+g.Moves[:2*g.OpeningPlies]] = true
		}
		return len(seen)
	}
	check.Contains(t, d.Run(0, "validate", "t.yaml").Stdout.String(), ", shared by all pairings")
	check.Equal(t, "from a book", countOpenings("openings=balanced"), 4)
	check.Equal(t, "of random plies", countOpenings("openings.random=20"), 4)
	check.Equal(t, "when not shared", countOpenings("shared_openings=false"), 12)
}

func TestACoordinatorRefusesAKeyThatItLacks(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.NewDir(t))
	conn, err := broker.Dial(t.Context(), c.URL, broker.Access{TokenFile: c.Path("outflank-data/admin.token")}, slog.New(slog.DiscardHandler))
	check.NoError(t, err)
	defer conn.Close()
	later := json.RawMessage(`{"name": "t", "needs": ["handicap"], "config": {"name": "t", "format": "match", "rules": "othello", "games": 2, "handicap": 1,
		"timeouts": {"start": 1, "move": 1}, "engines": [{"name": "a", "builtin": "random"}, {"name": "b", "builtin": "random"}]}}`)
	_, err = broker.Call[report.Progress](t.Context(), conn, wire.SubmitSubject, later)
	check.Contains(t, fmt.Sprint(err), `its config needs "handicap"`, "use a later release")
	check.Equal(t, "tournaments", len(c.Status().Tournaments), 0)
}
