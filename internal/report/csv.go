package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// WriteStandings writes the table as CSV. A rating that does not exist is an
// empty cell.
func (r *Report) WriteStandings(w io.Writer) error {
	rows := [][]string{{"rank", "name", "games", "wins", "draws", "losses", "points", "forfeits", "mean_margin", "elo", "elo_low", "elo_high"}}
	for _, s := range r.Standings {
		rows = append(rows, []string{
			strconv.Itoa(s.Rank), asText(s.Name), fmt.Sprint(s.Games), fmt.Sprint(s.Wins), fmt.Sprint(s.Draws), fmt.Sprint(s.Losses),
			number(&s.Points), fmt.Sprint(s.Forfeits), number(&s.MeanMargin), number(s.Elo), number(s.Low), number(s.High),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func number(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', -1, 64)
}

// A formula can start a cell, or follow a semicolon where that is the
// spreadsheet's separator.
var formula = regexp.MustCompile(`(^|;)(["\s]*[-=+@＝＋－＠])`)

// asText keeps a spreadsheet from evaluating a name.
func asText(name string) string { return formula.ReplaceAllString(strings.TrimSpace(name), "$1'$2") }
