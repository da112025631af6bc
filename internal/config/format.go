package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const (
	// With only a precision to stop at, each engine brings this many games to the budget.
	budgetPerEngine = 10_000
	defaultTune     = 10_000
)

// formatKeys says which formats each of these keys is for.
var formatKeys = map[string][]string{"sprt": {spec.Match}, "rounds": {spec.Swiss, spec.Ladder}, "adaptive": {spec.Adaptive}, "tune": {spec.Tune}}

// format reads what depends on the format and the number of engines.
func (r *reader) format(f fields, root *yaml.Node, t *spec.Tournament) {
	for key, formats := range formatKeys {
		if n := f.values[key]; n != nil && !slices.Contains(formats, t.Format) {
			if delete(f.values, key); t.Format != "" {
				r.fail(n, "%s does nothing in a %s; remove it, or add format: %s", key, t.Format, strings.Join(formats, " or "))
			}
		}
	}
	engines, games := max(2, len(t.Engines)), f.values["games"]
	switch t.Format {
	case spec.Swiss:
		t.Rounds = min(engines-1+engines%2, bits.Len(uint(engines-1))+2)
	case spec.Ladder:
		t.Rounds = min(engines, spec.MaxRounds)
	case spec.Tune:
		t.Games = defaultTune
	}
	if n := f.values["rounds"]; n != nil {
		t.Rounds = int(r.whole(n, "rounds", 1, spec.MaxRounds))
	}
	if n := f.values["sprt"]; n != nil {
		t.SPRT, t.Games = r.sprt(n), 0
	}
	if games != nil {
		r.games(games, t)
	}
	if t.Format == spec.Adaptive {
		r.adaptive(f.values["adaptive"], games != nil, t)
	} else if n := f.values["tune"]; n != nil {
		r.tune(n, t)
	} else if t.Format == spec.Tune && !f.meant["tune"] {
		r.fail(root, "a tune needs to know what to vary; add tune: %s", tuneSection.example)
	}
}

func (r *reader) games(n *yaml.Node, t *spec.Tournament) {
	t.Games = r.evenGames(n, "games")
	if meetings := t.Meetings(len(t.Engines)); t.Games*meetings > spec.MaxGames {
		r.fail(n, "%d pairings of %d games are more than the limit of %d games; use at most %d", meetings, t.Games, spec.MaxGames, spec.MaxGames/meetings&^1)
	}
}

func (r *reader) evenGames(n *yaml.Node, what string) int64 {
	games := r.whole(n, what, 2, spec.MaxGames)
	if games%2 != 0 {
		r.fail(n, "%s must be even, since each opening is played with both colours; use %d or %d", what, games-1, games+1)
	}
	return games
}

func (r *reader) sprt(n *yaml.Node) *sprt.Test {
	mistakes := len(r.mistakes)
	f, ok := r.mapping(n, sprtSection)
	test := &sprt.Test{Model: sprt.Normalized, Alpha: sprt.DefaultRisk, Beta: sprt.DefaultRisk}
	if n := f.values["model"]; n != nil {
		if fold(n.Value) == "normalised" {
			n = r.part(n, sprt.Normalized)
		}
		test.Model = r.choice(n, "model", sprt.Models())
	}
	switch bounds := f.values["bounds"]; {
	case bounds == nil && ok && !f.meant["bounds"]:
		r.fail(n, "sprt needs the two leads to tell apart; add bounds: [0, 5]")
	case bounds == nil:
	case bounds.Kind != yaml.SequenceNode || len(bounds.Content) != 2:
		r.fail(bounds, "bounds must be a list of two numbers; write it like [0, 5], with a point for any decimals")
	default:
		test.Bounds = [2]float64{r.number(bounds.Content[0], "a bound"), r.number(bounds.Content[1], "a bound")}
		if err := test.CheckBounds(); err != nil && len(r.mistakes) == mistakes {
			r.fail(bounds, "%v", err)
		}
	}
	for name, risk := range map[string]*float64{"alpha": &test.Alpha, "beta": &test.Beta} {
		if n, before := f.values[name], len(r.mistakes); n != nil {
			if *risk = r.number(n, name); len(r.mistakes) == before && sprt.CheckRisk(name, *risk) != nil {
				r.fail(n, "%v", sprt.CheckRisk(name, *risk))
			}
		}
	}
	return test
}

// adaptive takes games, which n may replace, for the budget of a round robin.
func (r *reader) adaptive(n *yaml.Node, gamesSet bool, t *spec.Tournament) {
	var f fields
	if n != nil {
		f, _ = r.mapping(n, adaptiveSection)
	}
	a := &spec.Adaption{Budget: t.Games * spec.Pairings(len(t.Engines))}
	if n := f.values["precision"]; n != nil {
		before := len(r.mistakes)
		if a.Precision = r.number(n, "precision"); len(r.mistakes) == before && (a.Precision < 0.1 || a.Precision > 1000) {
			r.fail(n, "precision is %v, which is out of range; use from 0.1 to 1000 Elo", a.Precision)
		} else if !gamesSet {
			a.Budget = budgetPerEngine * int64(len(t.Engines))
		}
	}
	if n := f.values["budget"]; n != nil {
		a.Budget = r.evenGames(n, "budget")
	}
	if n := f.values["block"]; n != nil {
		a.Block = r.whole(n, "block", 1, spec.MaxBlock)
	}
	t.Adaptive, t.Games = a, 0
}

// tune makes two engines of the one, to play its params raised and lowered.
func (r *reader) tune(n *yaml.Node, t *spec.Tournament) {
	f, ok := r.mapping(n, tuneSection)
	t.Tune = &spec.Tuning{Block: max(16, t.Pairs()/1000)}
	if n := f.values["block"]; n != nil {
		if t.Tune.Block = r.whole(n, "block", 1, spec.MaxBlock); t.Pairs() > t.Tune.Block*spec.MaxTuneBlocks {
			r.fail(n, "that makes more than the limit of %d blocks; use at least %d", spec.MaxTuneBlocks, (t.Pairs()-1)/spec.MaxTuneBlocks+1)
		}
	}
	var ranges fields
	if list := f.values["params"]; list != nil {
		ranges, ok = r.mapping(list, section{name: "the params of tune", example: "{corner: " + rangeSection.example + "}"})
	}
	if count := len(ranges.values); ok && !f.meant["params"] && (count == 0 || count > spec.MaxTuned) {
		r.fail(n, "a tune varies from 1 to %d params, and this has %d; write it like %s", spec.MaxTuned, count, tuneSection.example)
	}
	if len(t.Engines) != 1 {
		return // reported with the engines
	}
	e := t.Engines[0]
	for _, name := range slices.Sorted(maps.Keys(ranges.values)) {
		t.Tune.Params = append(t.Tune.Params, r.tuned(name, ranges.values[name], &e))
	}
	t.Engines, t.Steps, r.places = []spec.Engine{e, e}, nil, append(r.places, r.places[0])
	t.Engines[0].Name, t.Engines[1].Name = fmt.Sprintf("%.62s +", e.Name), fmt.Sprintf("%.62s -", e.Name)
}

func (r *reader) tuned(name string, n *yaml.Node, e *spec.Engine) spec.Param {
	mistakes := len(r.mistakes)
	f, ok := r.mapping(n, rangeSection)
	p := spec.Param{Name: name, Whole: !strings.Contains(e.Params[name], ".")}
	for key, value := range map[string]*float64{"min": &p.Min, "max": &p.Max, "step": &p.Step} {
		if at := f.values[key]; at != nil {
			*value = r.number(at, key)
			p.Whole = p.Whole && !strings.Contains(at.Value, ".") && *value == math.Trunc(*value)
		} else if key != "step" && ok && !f.meant[key] {
			r.fail(n, "the param %.70s needs a %s; write it like %s", name, key, rangeSection.example)
		}
	}
	p.Start, _ = strconv.ParseFloat(e.Params[name], 64)
	if p.Whole = p.Whole && p.Start == math.Trunc(p.Start); p.Whole {
		p.Step = cmp.Or(p.Step, max(1, math.Round((p.Max-p.Min)/8)))
	}
	switch p.Step = cmp.Or(p.Step, (p.Max-p.Min)/8); {
	case len(r.mistakes) > mistakes:
	case !spec.IsNumber(e.Params[name]):
		r.fail(n, "the engine has no number for the param %.70s to start from; add it to its params", name)
	case e.Builtin != "" && (!p.Whole || max(-p.Min, p.Max) > maxBuiltinParam):
		r.fail(n, "a built-in's params are whole numbers within ±%d; write min, max and step so", maxBuiltinParam)
	case e.Protocol != "" && !e.Uses(name):
		r.fail(n, "the engine never gets the param %.70s; put {%.70[1]s} in its command, init or env", name)
	case p.Min >= p.Max || p.Start < p.Min || p.Start > p.Max || max(-p.Min, p.Max) > spec.MaxParam:
		r.fail(n, "the param %.70s starts at %v; make min lower than max, with that between them and both within ±%g", name, p.Start, spec.MaxParam)
	case p.Step < 1/spec.MaxParam || p.Step > p.Max-p.Min:
		r.fail(n, "the step of %.70s is %v; make it above 0, and no more than from min to max", name, p.Step)
	}
	return p
}
