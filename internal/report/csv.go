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

// WriteStandings writes the standings as CSV. A rating or margin that does not exist is an
// empty cell. The columns of a Swiss, of checkpoints and of commits come last, and only where they apply.
func WriteStandings(w io.Writer, standings []Standing) error {
	rows := [][]string{{"rank", "name", "games", "wins", "draws", "losses", "points", "forfeits", "mean_margin", "elo", "elo_low", "elo_high"}}
	swiss := slices.ContainsFunc(standings, func(s Standing) bool { return s.MatchPoints != nil })
	if swiss {
		rows[0] = append(rows[0], "match_points", "buchholz")
	}
	steps := slices.ContainsFunc(standings, func(s Standing) bool { return s.Step != nil })
	if steps {
		rows[0] = append(rows[0], "step")
	}
	commits := slices.ContainsFunc(standings, func(s Standing) bool { return s.Commit != nil })
	if commits {
		rows[0] = append(rows[0], "commit", "commit_subject", "commit_modified")
	}
	for _, s := range standings {
		row := []string{
			strconv.Itoa(s.Rank), textfile.GuardCell(strings.TrimSpace(s.Name)), fmt.Sprint(s.Games), fmt.Sprint(s.Wins), fmt.Sprint(s.Draws), fmt.Sprint(s.Losses),
			numberText(&s.Points), fmt.Sprint(s.Forfeits), numberText(s.margin()), numberText(s.Elo), numberText(s.Low), numberText(s.High),
		}
		if swiss {
			row = append(row, numberText(s.MatchPoints), numberText(s.Buchholz))
		}
		if s.Step != nil {
			row = append(row, fmt.Sprint(*s.Step))
		} else if steps {
			row = append(row, "")
		}
		if c := s.Commit; c != nil {
			row = append(row, textfile.GuardCell(c.Hash), textfile.GuardCell(oneLine(c.Subject)), strconv.FormatBool(c.Modified))
		} else if commits {
			row = append(row, "", "", "")
		}
		rows = append(rows, row)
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
