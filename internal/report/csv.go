package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// WriteStandings writes the standings as CSV. A rating that does not exist is an empty
// cell.
func WriteStandings(w io.Writer, standings []Standing) error {
	rows := [][]string{{"rank", "name", "games", "wins", "draws", "losses", "points", "forfeits", "mean_margin", "elo", "elo_low", "elo_high"}}
	for _, s := range standings {
		rows = append(rows, []string{
			strconv.Itoa(s.Rank), textfile.GuardCell(strings.TrimSpace(s.Name)), fmt.Sprint(s.Games), fmt.Sprint(s.Wins), fmt.Sprint(s.Draws), fmt.Sprint(s.Losses),
			numberText(&s.Points), fmt.Sprint(s.Forfeits), numberText(&s.MeanMargin), numberText(s.Elo), numberText(s.Low), numberText(s.High),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
