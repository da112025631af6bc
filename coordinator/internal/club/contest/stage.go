package contest

import (
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/marks"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// open reports whether an entrant without a deadline of their own can hand in.
func (c *Contest) open(now time.Time) bool {
	closes := c.Config.Contest.Closes
	return !c.closed && (closes.IsZero() || now.Before(closes))
}

// State returns the stage that the contest has reached.
func (c *Contest) State(now time.Time) report.ContestState {
	switch {
	case c.ended != nil:
		return report.ContestOver
	case c.final != nil:
		return report.ContestFinal
	case c.open(now):
		return report.ContestOpen
	}
	return report.ContestClosing
}

// Awaited says what the final of a contest that is closing waits for. It is empty at any other stage.
func (c *Contest) Awaited(now time.Time) string {
	if c.State(now) != report.ContestClosing {
		return ""
	}
	var last *Entrant
	for _, e := range c.roster() {
		if now.Before(e.deadline) && (last == nil || e.deadline.After(last.deadline)) {
			last = e
		}
	}
	switch unchecked := len(c.Unchecked()); {
	case last != nil:
		return fmt.Sprintf("the final waits until %s, the deadline of %q", c.timeText(last.deadline), last.Name)
	case unchecked > 0:
		return "the final waits for " + report.Plural(int64(unchecked), "check")
	case c.entries == 0 && !c.closed:
		// A date that was mistyped must not end a contest for good.
		return `closes has passed and nobody has handed in; submit a later closes, or end it with "outflank contest close"`
	}
	return ""
}

// FinalDue reports whether the final can begin.
func (c *Contest) FinalDue(now time.Time) bool {
	return c.State(now) == report.ContestClosing && c.Awaited(now) == ""
}

// FinalSecret returns what the final's openings and seed follow from.
func (c *Contest) FinalSecret() string { return hex.EncodeToString(c.derive("final")) }

// Tournaments returns what is to be played: the standings, or the final and then the marks' gauntlets. There are
// none while there is nobody to meet.
func (c *Contest) Tournaments() []*spec.Tournament {
	var entries []plan.Entry
	for _, entry := range c.InPlay() {
		entries = append(entries, plan.Entry{Name: entry.Entrant, Alias: c.byName[nameKey(entry.Entrant)].Alias, Files: entry.Files})
	}
	if c.final != nil {
		return plan.Final(c.Config, entries, c.FinalSecret(), *c.final)
	} else if standings := plan.Standings(c.Config, entries); standings != nil {
		return []*spec.Tournament{standings}
	}
	return nil
}

// Results returns the fixed results, or provisional ones from reports on the Tournaments, which may be nil.
func (c *Contest) Results(reports []*report.Report, now time.Time) report.ContestResults {
	if c.ended != nil {
		return report.ContestResults{State: report.ContestOver, Headings: c.ended.Headings, Rows: append([][]string{}, c.rows...)}
	}
	return c.grade(c.State(now), reports)
}

func (c *Contest) grade(state report.ContestState, reports []*report.Report) report.ContestResults {
	var entrants []marks.Entrant
	for _, e := range c.roster() {
		entrants = append(entrants, marks.Entrant{Name: e.Name, Columns: e.Columns, Playing: e.inPlay() != nil, Problem: e.problem()})
	}
	if len(reports) == 0 {
		return marks.Results(c.Config, state, entrants, nil, nil)
	}
	gauntlets := slices.DeleteFunc(slices.Clone(reports[1:]), func(r *report.Report) bool { return r == nil })
	return marks.Results(c.Config, state, entrants, reports[0], gauntlets)
}

// End fixes the results, given the table and the reports of the final's Tournaments, which have all finished.
func (c *Contest) End(table Table, reports []*report.Report) []Event {
	results := c.grade(report.ContestOver, reports)
	var events []Event
	for first := 0; first == 0 || first < len(results.Rows); first += rowsInEvent {
		events = append(events, Event{Graded: &Graded{first, results.Rows[first:min(first+rowsInEvent, len(results.Rows))]}})
	}
	return append(events, Event{Ended: &Ended{results.Headings, table}})
}
