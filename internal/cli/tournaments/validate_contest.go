package tournaments

import (
	"fmt"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/deadline"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// describeContest has the lines that take the place of a tournament's title and games.
func describeContest(c *config.Config, now time.Time) string {
	t, contest := &c.Spec, c.Spec.Contest
	var text strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-11s%s\n", label, report.Printable(fmt.Sprintf(format, args...)))
	}
	fmt.Fprintf(&text, "%s: contest for up to %s, %s, %s rules, seed %d\n", t.Name, report.Plural(int64(t.MaxEntrants()), "entrant"), t.Format, t.Rules, t.Seed)
	line("Entry:", "%s", describeEngine(contest.Entry, c.Bundles[contest.Entry.Files]))
	for _, source := range describeSource(contest.Entry) {
		line("", "%s", source)
	}
	switch closes := deadline.Format(contest.Closes.In(contest.Zone())); {
	case contest.Closes.IsZero():
		line("Closes:", "when its host closes it; times are in %s", contest.TimeZone)
	case contest.Closes.Before(now):
		line("Closes:", "%s, which has passed, so it takes no entries", closes)
	default:
		line("Closes:", "%s", closes)
	}
	line("Table:", "%s", contest.Table)
	games, unit := t.Games, "a pairing"
	if t.Format == spec.Adaptive {
		games, unit = t.Adaptive.Budget, "an engine"
	}
	line("Standings:", "%s %s", report.Plural(games, "game"), unit)
	line("Final:", "%s %s, on new openings; with the marks' games, %s for 30 entrants and %s for 200",
		report.Plural(contest.FinalGames, "game"), unit, report.Count(t.FinalGames(30)), report.Count(t.FinalGames(200)))
	label := "Marks:"
	for _, m := range contest.Marks {
		if m.Games > 0 {
			line(label, "%v (%s, where a draw counts half)", m, report.Plural(m.Games, "game"))
		} else {
			line(label, "%v", m)
		}
		label = ""
	}
	return text.String()
}
