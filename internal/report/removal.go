package report

import (
	"cmp"
	"fmt"
	"time"
)

// Removal is what delete or prune would take away.
type Removal struct {
	Tournaments []TournamentToRemove `json:"tournaments"`
	Files       int                  `json:"files"`
	Bytes       int64                `json:"bytes"`
}

// TournamentToRemove is a tournament that would be removed. Changed and Position are the time and
// position of its last entry in the log, which show whether the tournament changes
// before the user confirms.
type TournamentToRemove struct {
	Progress
	Changed  time.Time `json:"changed"`
	Position uint64    `json:"position"`
	// WholeContest means that this is a contest, which goes with its entries and its tournaments.
	WholeContest bool `json:"whole_contest,omitempty"`
	Entrants     int  `json:"entrants,omitempty"`
}

// Text lists, for people, what would be removed.
func (r *Removal) Text() string {
	if len(r.Tournaments)+r.Files == 0 {
		return "There is nothing to remove.\n"
	}
	text := "This removes:\n"
	for _, t := range r.Tournaments {
		if t.WholeContest {
			text += fmt.Sprintf("  %s: a contest (%s) with %s, and all its entries, games and results\n", Printable(t.Name), cmp.Or(string(t.Contest), "unreadable"), Plural(int64(t.Entrants), "entrant"))
			continue
		}
		text += fmt.Sprintf("  %s: %s, the last with %s, %s on %s\n", Printable(t.Name), Plural(int64(t.Run), "run"), Plural(t.Games, "game"), t.State, t.Changed.Local().Format(time.DateOnly))
	}
	if r.Files > 0 {
		text += fmt.Sprintf("  %s of books and engines that no other tournament needs, %.1f MB\n", Plural(int64(r.Files), "file"), float64(r.Bytes)/1e6)
	}
	return text
}
