package tournament_test

import (
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestOnlyAContestsOldRunsLoseTheirEngines(t *testing.T) {
	const runs = 3 * tournament.ContestRunsKept
	for contest, want := range map[string]int{"": runs, "course": tournament.ContestRunsKept} {
		var h tournament.History
		for i := range runs {
			config := coordtest.Config(2, "a", fmt.Sprint(i))
			config.OfContest = contest
			h = coordtest.Apply(t, h, tournament.Event{Started: config})
		}
		whole := 0
		for _, run := range h {
			if !run.Trimmed() {
				whole++
			}
		}
		check.Equal(t, "the runs with engines", whole, want)
	}
}
