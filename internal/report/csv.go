package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// columnGroup is some columns of the standings that a table has only if they apply to one of its engines.
type columnGroup struct {
	headings []string
	// cells returns nil for an engine to which the columns do not apply.
	cells func(s *Standing) []string
}

// optionalColumns may grow only at its end, since programs may read columns by their place.
var optionalColumns = []columnGroup{
	{[]string{"match_points", "buchholz"}, func(s *Standing) []string { return numberCells(s.MatchPoints, s.Buchholz) }},
	{[]string{"step"}, func(s *Standing) []string {
		if s.Step == nil {
			return nil
		}
		return []string{fmt.Sprint(*s.Step)}
	}},
	{[]string{"commit", "commit_subject", "commit_modified"}, func(s *Standing) []string {
		if s.Commit == nil {
			return nil
		}
		return []string{textfile.GuardCell(s.Commit.Hash), textfile.GuardCell(oneLine(s.Commit.Subject)), strconv.FormatBool(s.Commit.Modified)}
	}},
	{[]string{"above_next"}, func(s *Standing) []string { return numberCells(s.AboveNext) }},
	{[]string{"group_elo"}, func(s *Standing) []string { return numberCells(s.GroupElo) }},
	{[]string{"note"}, func(s *Standing) []string {
		if s.Note == "" {
			return nil
		}
		return []string{s.Note}
	}},
	{[]string{"tokens", "input_tokens", "output_tokens", "illegal_tries"}, func(s *Standing) []string {
		if s.Usage == nil {
			return nil
		}
		return []string{fmt.Sprint(s.Usage.Tokens), fmt.Sprint(s.Usage.InputTokens), fmt.Sprint(s.Usage.OutputTokens), fmt.Sprint(s.Usage.IllegalTries)}
	}},
}

// numberCells returns nil if the first number is missing.
func numberCells(numbers ...*float64) (cells []string) {
	if numbers[0] == nil {
		return nil
	}
	for _, n := range numbers {
		cells = append(cells, numberText(n))
	}
	return cells
}

// WriteStandings writes the standings as CSV. A rating or margin that does not exist is an
// empty cell. The optionalColumns come next, and last a column for each of a tune's params.
func WriteStandings(w io.Writer, standings []Standing, tuned ...TunedParam) error {
	rows := [][]string{{"rank", "name", "games", "wins", "draws", "losses", "points", "forfeits", "mean_margin", "elo", "elo_low", "elo_high"}}
	for _, s := range standings {
		rows = append(rows, []string{
			strconv.Itoa(s.Rank), textfile.GuardCell(strings.TrimSpace(s.Name)), fmt.Sprint(s.Games), fmt.Sprint(s.Wins), fmt.Sprint(s.Draws), fmt.Sprint(s.Losses),
			numberText(&s.Points), fmt.Sprint(s.Forfeits), numberText(s.margin()), numberText(s.Elo), numberText(s.Low), numberText(s.High),
		})
	}
	groups := slices.Clone(optionalColumns)
	for _, p := range tuned {
		groups = append(groups, columnGroup{[]string{textfile.GuardCell("tuned_" + p.Name)}, func(*Standing) []string { return numberCells(&p.Value) }})
	}
	for _, group := range groups {
		if !slices.ContainsFunc(standings, func(s Standing) bool { return group.cells(&s) != nil }) {
			continue
		}
		rows[0] = append(rows[0], group.headings...)
		for i := range standings {
			cells := make([]string, len(group.headings))
			copy(cells, group.cells(&standings[i]))
			rows[i+1] = append(rows[i+1], cells...)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteParams writes a tune's params as CSV.
func WriteParams(w io.Writer, params []TunedParam) error {
	rows := [][]string{{"parameter", "start", "tuned", "min", "max"}}
	for _, p := range params {
		rows = append(rows, append([]string{textfile.GuardCell(p.Name)}, numberCells(&p.Start, &p.Value, &p.Min, &p.Max)...))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteContestResults writes a contest's results as CSV, in which no cell is a formula to a spreadsheet.
func WriteContestResults(w io.Writer, r *ContestResults) error {
	var rows [][]string
	for _, row := range slices.Concat([][]string{r.Headings}, r.Rows) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = textfile.GuardCell(oneLine(cell))
		}
		rows = append(rows, cells)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
