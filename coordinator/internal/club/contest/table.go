package contest

import (
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/marks"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Table is the standings or the final as they were last rated. It never changes.
type Table struct {
	// Run is the run of the standings that it is from, or 0 for the final.
	Run int `json:"run,omitempty"`
	// Games and PlannedGames also count the marks' gauntlets.
	Games        int64  `json:"games"`
	PlannedGames int64  `json:"planned_games"`
	Lines        []Line `json:"lines"`
}

// Line is an engine's line under its real name. Files is the hash of its list of files, which tells an entrant's versions apart.
type Line struct {
	report.ContestStanding
	Files string `json:"files,omitempty"`
}

// NewTable ranks the entrants in a report on a run that had these engines. The house takes no rank from them.
func NewTable(config *spec.Tournament, r *report.Report, engines []spec.Engine) Table {
	table, files := Table{Games: r.Games, PlannedGames: r.PlannedGames}, map[string]string{}
	if r.Name == config.Name {
		table.Run = r.Run
	}
	for _, e := range engines {
		files[e.Name] = e.Files
	}
	ranks := map[string]int{}
	for _, s := range marks.Rank(r.Standings, func(name string) bool { return !isHouse(config, name) }) {
		ranks[s.Name] = s.Rank
	}
	for _, s := range r.Standings {
		line := report.ContestStanding{Rank: ranks[s.Name], Name: s.Name, House: isHouse(config, s.Name), Record: s.Record, Elo: s.Elo, EloLow: s.Low, EloHigh: s.High}
		table.Lines = append(table.Lines, Line{line, files[s.Name]})
	}
	return table
}

func isHouse(config *spec.Tournament, name string) bool {
	return slices.ContainsFunc(config.Engines, func(e spec.Engine) bool { return e.Name == name })
}

// lineOf returns an entrant's line, or nil unless they have played.
func (t *Table) lineOf(e *Entrant) *Line {
	at := slices.IndexFunc(t.Lines, func(line Line) bool { return line.Name == e.Name && line.Rank > 0 })
	if at < 0 {
		return nil
	}
	return &t.Lines[at]
}

// playedAs returns the entrant's version that a line is of, or nil.
func (e *Entrant) playedAs(line *Line) *Entry {
	for _, entry := range slices.Backward(e.entries) {
		if line != nil && entry.passed() && entry.Files == line.Files {
			return entry
		}
	}
	return nil
}

// Replace keeps the lines, in a table of the standings, of the entries that no longer play.
func (c *Contest) Replace(table Table) []Event {
	var replaced []LastStanding
	for _, line := range table.Lines {
		e := c.byName[nameKey(line.Name)]
		if e == nil || line.Rank == 0 {
			continue
		}
		if entry := e.playedAs(&line); entry != nil && entry != e.inPlay() && (entry.last == nil || entry.last.Run != table.Run) {
			replaced = append(replaced, LastStanding{entry.Ref, table.Run, line.ContestStanding})
		}
	}
	if replaced == nil {
		return nil
	}
	return []Event{{Replaced: replaced}}
}
