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

// TunedParams returns a tune's params, and nil in any other format.
func (r *Report) TunedParams() []TunedParam {
	if r.Tune == nil {
		return nil
	}
	return r.Tune.Params
}

// text leaves out its advice if a test of the values follows by itself.
func (r *Tune) text(tested bool) string {
	t := table{align: "lr", rows: [][]string{{"Param", "Start", "Tuned", "Min", "Max"}}}
	var settings []string
	for _, p := range r.Params {
		t.add(p.Name, numberText(&p.Start), numberText(&p.Value), numberText(&p.Min), numberText(&p.Max))
		settings = append(settings, p.Name+": "+numberText(&p.Value))
	}
	advice := "A tune proves nothing. Confirm these in a match with sprt, against the values at the start:"
	if tested {
		advice = "For a config:"
	}
	return fmt.Sprintf("%s\n%s\n    params: {%s}\n", &t, advice, strings.Join(settings, ", "))
}
