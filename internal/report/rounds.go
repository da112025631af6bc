package report

import (
	"fmt"
	"strconv"
)

// roundsShown is how many of the last rounds Report.Text shows.
const roundsShown = 12

// Round is one round of a Swiss, a knockout or a ladder.
type Round struct {
	Matches []Meeting `json:"matches"`
	Byes    []string  `json:"byes"`
}

// Meeting is how Engine, the higher placed, did against Opponent in one round.
type Meeting struct {
	Engine   string `json:"engine"`
	Opponent string `json:"opponent"`
	Record
	// Winner is empty while the round is in play, and for a level match of a Swiss.
	Winner string `json:"winner,omitempty"`
}

func roundsText(rounds []Round) string {
	if len(rounds) == 0 {
		return fmt.Sprintf("The rounds of more than %d engines are in --json, under rounds.\n", MaxCrosstable)
	}
	t := table{align: "rlrrl", rows: [][]string{{"Round", "Engine", "", "", "Opponent", "Winner"}}}
	for i := max(0, len(rounds)-roundsShown); i < len(rounds); i++ {
		for _, m := range rounds[i].Matches {
			if m.Games == 0 && m.Winner != "" {
				m.Winner += " (walkover)"
			}
			t.add(strconv.Itoa(i+1), m.Engine, pointsText(m.Points), pointsText(float64(m.Games)-m.Points), m.Opponent, m.Winner)
		}
		for _, engine := range rounds[i].Byes {
			t.add(strconv.Itoa(i+1), engine, "", "", "(bye)")
		}
	}
	return t.String()
}
