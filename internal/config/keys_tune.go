package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

const (
	tuneExample  = "{params: {corner: {min: 0, max: 100}}}"
	rangeExample = "{min: 0, max: 100}"
	// A tune plays two copies of its engine, whose names have these endings.
	raisedSuffix, loweredSuffix = " +", " -"
)

var tuneKeys = &section[spec.Tuning]{
	id: "tune", name: "tune", example: tuneExample,
	keys: []key[spec.Tuning]{
		{
			name: "params",
			value: value[spec.Tuning]{
				schema: &schema{Type: "object", MinProperties: new(1), MaxProperties: new(spec.MaxTuned), AdditionalProperties: rangeKeys.ref()},
				read:   readTunedParams,
				absent: func(r *reader, tune yamlread.Fields, _ *spec.Tuning) {
					if tune.OK {
						r.checkTunedCount(tune, 0)
					}
				},
				write: func(t *spec.Tuning, hide hider) any {
					ranges := &yaml.Node{Kind: yaml.MappingNode}
					for _, p := range t.Params {
						addKey(ranges, p.Name, inline(rangeKeys.write(&p, hide)))
					}
					return ranges
				},
			},
		},
		{
			name: "block", doc: blockDoc,
			value: store(whole[int64](1, spec.MaxBlock), func(t *spec.Tuning) *int64 { return &t.Block }).
				orWhenAbsent(func(r *reader, _ yamlread.Fields, t *spec.Tuning) { t.Block = max(16, r.config.Spec.Pairs()/1000) }),
			then: func(r *reader, f field, t *spec.Tuning) {
				if pairs := r.config.Spec.Pairs(); pairs > t.Block*spec.MaxTuneBlocks {
					r.Fail(f.node, "that makes more than the limit of %d blocks; use at least %d", spec.MaxTuneBlocks, (pairs-1)/spec.MaxTuneBlocks+1)
				}
			},
		},
	},
	writeFirst: []string{"block"},
	rules:      *hasKeys("params"),
}

// writeTune writes the section over several lines, as it may have many params.
func writeTune(t *spec.Tournament, hide hider) any {
	if t.Tune == nil {
		return nil
	}
	return tuneKeys.write(t.Tune, hide)
}

func (r *reader) checkTunedCount(tune yamlread.Fields, count int) {
	if !tune.Misspelt["params"] && (count == 0 || count > spec.MaxTuned) {
		r.Fail(tune.Node, "a tune varies from 1 to %d params, and this has %d; write it like %s", spec.MaxTuned, count, tuneExample)
	}
}

func readTunedParams(r *reader, f field, t *spec.Tuning) {
	ranges := r.Mapping(f.node, yamlread.Section{Name: "the params of tune", Example: "{corner: " + rangeExample + "}"})
	if ranges.OK {
		r.checkTunedCount(f.in, len(ranges.Values))
	}
	engines := r.config.Spec.Engines
	if len(engines) != 1 {
		return // checkEngineCount has reported this
	}
	for _, name := range slices.Sorted(maps.Keys(ranges.Values)) {
		t.Params = append(t.Params, r.readTunedParam(name, ranges.Values[name], &engines[0]))
	}
}

// doubleTunedEngine makes two engines of a tune's one, to play with its params raised and lowered.
func doubleTunedEngine(r *reader, _ field, t *spec.Tournament) {
	if len(t.Engines) != 1 {
		return // checkEngineCount has reported this
	}
	e := t.Engines[0]
	t.Engines, t.Steps, r.engineNodes = []spec.Engine{e, e}, nil, append(r.engineNodes, r.engineNodes[0])
	t.Engines[0].Name, t.Engines[1].Name = fmt.Sprintf("%.62s%s", e.Name, raisedSuffix), fmt.Sprintf("%.62s%s", e.Name, loweredSuffix)
}

var rangeKeys = &section[spec.Param]{
	id: "range", name: "a param's range", example: rangeExample,
	keys: []key[spec.Param]{
		{name: "min", value: paramNumber(schema{}, func(p *spec.Param) *float64 { return &p.Min })},
		{name: "max", value: paramNumber(schema{}, func(p *spec.Param) *float64 { return &p.Max })},
		{
			name: "step", doc: "How far it is raised and lowered. The default is an eighth of the range.",
			value: paramNumber(schema{ExclusiveMinimum: new(0.0)}, func(p *spec.Param) *float64 { return &p.Step }),
		},
	},
	rules: *hasKeys("min", "max"),
}

// paramNumber is a number of a param's range. A decimal point in it marks the
// param as one that need not be whole.
func paramNumber(s schema, at func(*spec.Param) *float64) value[spec.Param] {
	s.Type = "number"
	return value[spec.Param]{
		schema: &s,
		read: func(r *reader, f field, p *spec.Param) {
			x := r.Number(f.node, f.label)
			*at(p), p.Whole = x, p.Whole && !strings.Contains(f.node.Value, ".") && x == math.Trunc(x)
		},
		write: func(p *spec.Param, _ hider) any {
			text := strconv.FormatFloat(*at(p), 'f', -1, 64)
			if !p.Whole && !strings.Contains(text, ".") {
				text += ".0"
			}
			return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
		},
	}
}

func (r *reader) readTunedParam(name string, n *yaml.Node, e *spec.Engine) spec.Param {
	p := spec.Param{Name: name}
	p.Start, _ = strconv.ParseFloat(e.Params[name], 64)
	p.Whole = !strings.Contains(e.Params[name], ".") && p.Start == math.Trunc(p.Start)
	d := rangeKeys.open(r, n)
	d.readRest(&p)
	for _, key := range rangeKeys.rules.Required {
		if d.Lacks(key) {
			r.Fail(n, "the param %.70s needs a %s; write it like %s", name, key, rangeExample)
		}
	}
	defaultStep := (p.Max - p.Min) / 8
	if p.Whole {
		defaultStep = max(1, math.Round(defaultStep))
	}
	p.Step = cmp.Or(p.Step, defaultStep)
	switch {
	case r.Mistakes() > d.mistakesBefore:
	case !spec.IsNumber(e.Params[name]):
		r.Fail(n, "the engine has no number for the param %.70s to start from; add it to its params", name)
	case e.Builtin != "" && (!p.Whole || max(-p.Min, p.Max) > maxBuiltinParam):
		r.Fail(n, "a built-in's params are whole numbers within ±%d; write min, max and step so", maxBuiltinParam)
	case e.Protocol != "" && !e.Uses(name):
		r.Fail(n, "the engine never gets the param %.70s; put {%.70[1]s} in its command, options, init or env", name)
	case p.Min >= p.Max || p.Start < p.Min || p.Start > p.Max || max(-p.Min, p.Max) > spec.MaxParam:
		r.Fail(n, "the param %.70s starts at %v; make min lower than max, with that between them and both within ±%g", name, p.Start, spec.MaxParam)
	case p.Step < 1/spec.MaxParam || p.Step > p.Max-p.Min:
		r.Fail(n, "the step of %.70s is %v; make it above 0, and no more than from min to max", name, p.Step)
	}
	return p
}
