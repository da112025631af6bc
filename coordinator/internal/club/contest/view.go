package contest

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Live is what a view needs beside the stored state.
type Live struct {
	Now   time.Time
	Table Table
	// Progress says how far the check of an entry has come.
	Progress func(*Entry) (report.EntryCheck, report.EntryState)
}

func (c *Contest) table(live Live) *Table {
	if c.ended != nil {
		return &c.ended.Table
	}
	return &live.Table
}

// Summary is the public view without its table.
func (c *Contest) Summary(live Live) report.ContestView {
	settings, table := c.Config.Contest, c.table(live)
	v := report.ContestView{
		Name: c.Config.Name, State: c.State(live.Now), Closes: settings.Closes, TimeZone: settings.TimeZone, Instructions: settings.Instructions,
		HandIn: plan.HandIn(c.Config), Entrants: len(c.roster()), Playing: len(c.InPlay()), Games: table.Games, PlannedGames: table.PlannedGames,
		Table: settings.Table, Standings: []report.ContestStanding{},
		Limits: slices.Concat(plan.Limits(c.Config), handin.Limits(), []string{
			fmt.Sprintf("An entrant may hand in %d times in %.0f minutes, and %d times in all.", RateEntries, RatePeriod.Minutes(), MaxEntries),
		}),
	}
	for _, mark := range settings.Marks {
		v.Marks = append(v.Marks, mark.String())
	}
	return v
}

// nameFor returns the name under which a viewer, or the public for nil, knows an entrant.
func (c *Contest) nameFor(viewer, e *Entrant) string {
	if e == viewer || c.Config.Contest.Table == spec.TableNames {
		return e.Name
	}
	return e.Alias
}

// lines returns the table without the entrants who were removed, and with each other's line changed by show.
func (c *Contest) lines(live Live, show func(*Entrant, *report.ContestStanding)) []report.ContestStanding {
	lines := []report.ContestStanding{}
	for _, line := range c.table(live).Lines {
		if e := c.byName[nameKey(line.Name)]; !line.House {
			if e == nil || e.removed {
				continue
			}
			show(e, &line.ContestStanding)
		}
		lines = append(lines, line.ContestStanding)
	}
	return lines
}

// PublicView returns the contest as an entrant sees it, or the public for nil.
func (c *Contest) PublicView(viewer *Entrant, live Live) report.ContestView {
	v := c.Summary(live)
	if v.Table != spec.TableHidden {
		v.Standings = c.lines(live, func(e *Entrant, line *report.ContestStanding) {
			line.Name, line.You = c.nameFor(viewer, e), e == viewer
		})
		sortTies(v.Standings)
	}
	return v
}

// sortTies puts entrants of one rank in the order of the names that are shown. Any order that came from their real names
// would tell whose each alias is.
func sortTies(lines []report.ContestStanding) {
	tied := map[int][]report.ContestStanding{}
	for _, line := range lines {
		if !line.House {
			tied[line.Rank] = append(tied[line.Rank], line)
		}
	}
	for _, group := range tied {
		slices.SortFunc(group, func(a, b report.ContestStanding) int { return strings.Compare(a.Name, b.Name) })
	}
	for i, line := range lines {
		if !line.House {
			lines[i], tied[line.Rank] = tied[line.Rank][0], tied[line.Rank][1:]
		}
	}
}

// EntrantView returns what an entrant sees at their link. They see their own rank even if the table is hidden.
func (c *Contest) EntrantView(e *Entrant, live Live) report.EntrantView {
	v := report.EntrantView{Contest: c.PublicView(e, live), Name: e.Name, Alias: e.Alias, Deadline: c.deadlineOf(e), Entries: []report.Entry{}, Marks: c.marksOf(e)}
	if err := c.MayEnter(e, live.Now); err != nil {
		v.Refusal = err.Error()
	}
	table := c.table(live)
	line := table.lineOf(e)
	if line != nil {
		v.Standing = &line.ContestStanding
	}
	played := e.playedAs(line)
	for _, entry := range slices.Backward(e.entries) {
		shown := c.EntryView(e, entry.Version, live)
		if entry == played {
			shown.Standing, shown.Run = v.Standing, table.Run
		}
		v.Entries = append(v.Entries, shown)
	}
	return v
}

// EntryView returns one of an entrant's versions, which must exist.
func (c *Contest) EntryView(e *Entrant, version int, live Live) report.Entry {
	entry := c.entry(Ref{e.Name, version})
	v := report.Entry{Version: version, At: entry.at, Label: entry.Upload.Label, InPlay: entry == e.inPlay()}
	switch {
	case entry.outcome == nil:
		v.Check, v.State = live.Progress(entry)
	case entry.passed():
		v.Check, v.State = *entry.outcome, report.EntryPassed
	default:
		v.Check, v.State = *entry.outcome, report.EntryFailed
	}
	if entry.last != nil {
		v.Standing, v.Run = &entry.last.Standing, entry.last.Run
	}
	return v
}

// marksOf returns an entrant's row of the fixed results, without the roster's columns, which may be the host's notes.
func (c *Contest) marksOf(e *Entrant) (cells []report.ResultCell) {
	if c.ended == nil {
		return nil
	}
	at := slices.IndexFunc(c.rows, func(row []string) bool { return row[0] == e.Name })
	afterRoster := slices.Index(c.ended.Headings, "rank")
	for i, heading := range c.ended.Headings {
		if at >= 0 && i >= afterRoster && c.rows[at][i] != "" {
			cells = append(cells, report.ResultCell{Heading: heading, Value: c.rows[at][i]})
		}
	}
	return cells
}

// HostView returns what the host sees, but for its Alike and its Reason. Links begin with publicURL.
func (c *Contest) HostView(publicURL string, live Live) report.HostView {
	v := report.HostView{Contest: c.Summary(live), Entrants: []report.HostEntrant{}}
	v.Contest.Standings = c.lines(live, func(*Entrant, *report.ContestStanding) {})
	for _, e := range c.roster() {
		line := report.HostEntrant{Name: e.Name, Alias: e.Alias, Deadline: e.deadline, Versions: len(e.entries), Problem: e.problem()}
		if e.Secret != "" {
			line.Link = strings.TrimSuffix(publicURL, "/") + "/contests/" + url.PathEscape(c.Config.Name) + "/entrants/" + e.Secret
		}
		if entry := e.inPlay(); entry != nil {
			line.InPlay, line.Files = entry.Version, entry.Upload.Files
		}
		v.Entrants = append(v.Entrants, line)
	}
	return v
}
