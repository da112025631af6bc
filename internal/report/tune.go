package report

import (
	"fmt"
	"strings"
)

// Tune is the progress of a run that tunes an engine's params.
type Tune struct {
	Params []TunedParam `json:"params"`
	// Games has, for each point of a TunedParam's Path, the number of games played before
	// it.
	Games []int64 `json:"games"`
}

// TunedParam is one param that is being tuned. Value is the best estimate so far, and
// Path its history.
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
		t.add(p.Name, numberText(&p.Start), numberText(&p.Value), numberText(&p.Min), numberText(&p.Max))
		settings = append(settings, p.Name+": "+numberText(&p.Value))
	}
	return fmt.Sprintf("%s\nA tune proves nothing. Confirm these in a match with sprt, against the values at the start:\n    params: {%s}\n", &t, strings.Join(settings, ", "))
}
