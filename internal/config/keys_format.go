package config

import (
	"fmt"
	"math/bits"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const (
	// budgetPerEngine sets the budget of an adaptive pool whose config gives only a precision.
	budgetPerEngine  = 10_000
	defaultTuneGames = 10_000
)

func setDefaultGames(_ *reader, _ yamlread.Fields, t *spec.Tournament) {
	switch {
	case t.Sequential():
		t.Games = 0 // no cap
	case t.Format == spec.Tune:
		t.Games = defaultTuneGames
	case t.Contest != nil && t.Format != spec.Adaptive:
		t.Games = defaultStandingsGames
	default:
		t.Games = defaultGames
	}
}

// setScreenMethod gives a screen the method of this build.
func setScreenMethod(_ *reader, _ field, t *spec.Tournament) {
	if t.Format == spec.Screen {
		t.Screen = spec.NewScreenMethod()
	}
}

func setDefaultRounds(_ *reader, _ yamlread.Fields, t *spec.Tournament) {
	switch engines := max(2, len(t.Engines)); t.Format {
	case spec.Swiss:
		t.Rounds = min(engines-1+engines%2, bits.Len(uint(engines-1))+2)
	case spec.Ladder:
		t.Rounds = min(engines, spec.MaxRounds)
	}
}

var sprtKeys = &section[sprt.Test]{
	id: "sprt", name: "sprt", example: "{model: normalized, bounds: [0, 5]}",
	keys: []key[sprt.Test]{
		{
			name:  "model",
			value: store(sprtModel().orElse(sprt.Normalized), func(t *sprt.Test) *string { return &t.Model }),
		},
		{
			name: "bounds", required: "sprt needs the two leads to tell apart; add bounds: [0, 5]",
			value: value[sprt.Test]{
				schema: &schema{Type: "array", MinItems: new(2), MaxItems: new(2), Items: &schema{Type: "number"}, Examples: []any{[]int{0, 5}}},
				read:   readBounds,
				write:  func(t *sprt.Test, _ hider) any { return t.Bounds[:] },
			},
		},
		{
			name: "alpha", doc: "The chance of a false pass.",
			value: store(risk(), func(t *sprt.Test) *float64 { return &t.Alpha }),
		},
		{
			name: "beta", doc: "The chance of a false fail.",
			value: store(risk(), func(t *sprt.Test) *float64 { return &t.Beta }),
		},
	},
	rules: schema{Description: "Stops a match as soon as it can tell the two leads in bounds apart."},
}

// sprtModel also takes the British spelling of "normalized".
func sprtModel() valueType[string] {
	exact := choice(sprt.Models()...)
	return valueType[string]{schema: exact.schema, read: func(r *reader, f field) string {
		if yamlread.Simplify(f.node.Value) == "normalised" {
			return sprt.Normalized
		}
		return exact.read(r, f)
	}}
}

func risk() valueType[float64] {
	return number(schema{ExclusiveMinimum: new(0.0), ExclusiveMaximum: new(0.5)}, sprt.CheckRisk).orElse(sprt.DefaultRisk)
}

func readBounds(r *reader, f field, t *sprt.Test) {
	if f.node.Kind != yaml.SequenceNode || len(f.node.Content) != 2 {
		r.Fail(f.node, "bounds must be a list of two numbers; write it like [0, 5], with a point for any decimals")
		return
	}
	t.Bounds = [2]float64{r.Number(f.node.Content[0], "a bound"), r.Number(f.node.Content[1], "a bound")}
	// The bounds cannot be judged after a mistake that may have been in the model.
	if err := t.CheckBounds(); err != nil && r.Mistakes() == f.mistakesBefore {
		r.Fail(f.node, "%v", err)
	}
}

const blockDoc = "How many pairs are planned at a time. Twice as many can be in play."

var adaptiveKeys = &section[spec.AdaptiveSettings]{
	id: "adaptive", name: "adaptive", example: "{precision: 30, budget: 20000}",
	keys: []key[spec.AdaptiveSettings]{
		{
			name: "precision", doc: "Stops once every gap between neighbours is known to so many Elo either way.",
			value: store(number(schema{ExclusiveMinimum: new(0.0)}, checkPrecision), func(a *spec.AdaptiveSettings) *float64 { return &a.Precision }),
		},
		{
			name: "budget", doc: "The most games that a run adds.",
			value: store(evenGames(), func(a *spec.AdaptiveSettings) *int64 { return &a.Budget }),
		},
		{
			name: "block", doc: blockDoc,
			value: store(whole[int64](1, spec.MaxBlock), func(a *spec.AdaptiveSettings) *int64 { return &a.Block }),
		},
	},
}

func checkPrecision(_ string, elo float64) error {
	if elo < 0.1 || elo > 1000 {
		return fmt.Errorf("precision is %v, which is out of range; use from 0.1 to 1000 Elo", elo)
	}
	return nil
}

// setBudget replaces an adaptive pool's games with a budget. By default that is
// as many games as a round robin would play.
func setBudget(r *reader, top yamlread.Fields, t *spec.Tournament) {
	if t.Adaptive == nil {
		t.Adaptive = new(adaptiveKeys.defaults(r))
	}
	switch a := t.Adaptive; {
	case a.Budget > 0:
	case t.Contest != nil:
		a.Budget = t.Games // for each engine
	case a.Precision > 0 && !top.Has("games"):
		a.Budget = budgetPerEngine * int64(len(t.Engines))
	default:
		a.Budget = t.Games * spec.Pairings(len(t.Engines))
	}
	t.Games = 0
}
