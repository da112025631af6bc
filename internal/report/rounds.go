package report

import (
	"fmt"
	"strconv"
	"strings"
)

// Text shows no more than the last so many rounds.
const roundsShown = 12

// Round is one of a Swiss, a knockout or a ladder.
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
			t.add(strconv.Itoa(i+1), m.Engine, points(m.Points), points(float64(m.Games)-m.Points), m.Opponent, m.Winner)
		}
		for _, engine := range rounds[i].Byes {
			t.add(strconv.Itoa(i+1), engine, "", "", "(bye)")
		}
	}
	return t.String()
}

// Tune is where a tune has taken the params.
type Tune struct {
	Params []TunedParam `json:"params"`
	// Games has the number played before each point of the params' paths.
	Games []int64 `json:"games"`
}

// TunedParam is one of them. Value is the best guess so far.
type TunedParam struct {
	Name  string    `json:"name"`
	Start float64   `json:"start"`
	Min   float64   `json:"min"`
	Max   float64   `json:"max"`
	Value float64   `json:"value"`
	Path  []float64 `json:"path"`
}

func (r *Tune) text() string {
	t := table{align: "lr", rows: [][]string{{"Param", "Start", "Tuned", "Min", "Max"}}}
	var settings []string
	for _, p := range r.Params {
		t.add(p.Name, number(&p.Start), number(&p.Value), number(&p.Min), number(&p.Max))
		settings = append(settings, p.Name+": "+number(&p.Value))
	}
	return fmt.Sprintf("%s\nA tune proves nothing. Confirm these in a match with sprt, against the values at the start:\n    params: {%s}\n", &t, strings.Join(settings, ", "))
}
