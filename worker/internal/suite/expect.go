package suite

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/input"
)

// Expectations are the bounds of --expect, by the names of their figures.
type Expectations map[string]bound

type bound struct {
	limit float64
	// percent means that limit is a percentage of the positions.
	percent bool
	text    string
}

// figure is a sum of a Report that can be bounded.
type figure struct {
	of    func(*Report) float64
	parse func(string) (bound, error)
	// least is true if the bound is the least that is accepted, and not the most.
	least bool
	unit  string
}

var figures = map[string]figure{
	"best":       {of: func(r *Report) float64 { return float64(r.Best) }, parse: parseShare, least: true},
	"discs_lost": {of: func(r *Report) float64 { return float64(r.DiscsLost) }, parse: parseCount},
	"forfeits":   {of: func(r *Report) float64 { return float64(r.Forfeits) }, parse: parseShare},
	"skipped":    {of: func(r *Report) float64 { return float64(r.Skipped) }, parse: parseCount},
	"time":       {of: func(r *Report) float64 { return r.Seconds }, parse: parseTime, unit: "s"},
	"slowest":    {of: func(r *Report) float64 { return r.SlowestSeconds }, parse: parseTime, unit: "s"},
}

// boundForm allows >= and <= beside =, which needs no quotes in a shell.
var boundForm = regexp.MustCompile(`^\s*([\w-]+)\s*([<>]?)=\s*(\S+)\s*$`)

// ParseExpectations reads bounds such as "best=18". Any bound implies that nothing is forfeited or skipped, unless
// those have bounds too, since either could pass for speed or accuracy.
func ParseExpectations(texts []string) (Expectations, error) {
	if len(texts) == 0 {
		return Expectations{}, nil
	}
	all := Expectations{"forfeits": {text: "0"}, "skipped": {text: "0"}}
	for _, text := range texts {
		if err := all.add(text); err != nil {
			return nil, input.Errorf("--expect %.60q: %v", text, err)
		}
	}
	return all, nil
}

func (e Expectations) add(text string) error {
	parts := boundForm.FindStringSubmatch(text)
	if parts == nil {
		return errors.New("write a bound like best=18, best=90%, discs_lost=10 or time=5s")
	}
	name := strings.ReplaceAll(parts[1], "-", "_")
	f, known := figures[name]
	if !known {
		return fmt.Errorf("there is no such figure; use one of %s", strings.Join(slices.Sorted(maps.Keys(figures)), ", "))
	} else if parts[2] != "" && (parts[2] == ">") != f.least {
		return fmt.Errorf("the bound on %s is always %s that is accepted; write it with =", name, f.side("the least", "the most"))
	}
	b, err := f.parse(parts[3])
	b.text = parts[3]
	e[name] = b
	return err
}

func (f figure) side(least, most string) string {
	if f.least {
		return least
	}
	return most
}

func parseCount(text string) (bound, error) {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return bound{}, errors.New("use a whole number, 0 or more")
	}
	return bound{limit: float64(n)}, nil
}

func parseShare(text string) (bound, error) {
	number, isPercent := strings.CutSuffix(text, "%")
	if !isPercent {
		return parseCount(text)
	}
	if n, err := strconv.ParseFloat(number, 64); err == nil && n >= 0 && n <= 100 {
		return bound{limit: n, percent: true}, nil
	}
	return bound{}, errors.New("use a percentage from 0% to 100%")
}

func parseTime(text string) (bound, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return bound{}, errors.New("use a time above 0 with its unit, such as 500ms or 5s")
	}
	return bound{limit: d.Seconds()}, nil
}

// Unmet returns a sentence for each bound that the report fails.
func (e Expectations) Unmet(r *Report) (unmet []string) {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		f, b := figures[name], e[name]
		got, limit, outOf := f.of(r), b.limit, ""
		if b.percent {
			limit, outOf = limit*float64(r.Positions)/100, fmt.Sprintf(" of %d", r.Positions)
		}
		if f.least && got < limit || !f.least && got > limit {
			value := strconv.FormatFloat(got, 'f', -1, 64) + f.unit + outOf
			unmet = append(unmet, fmt.Sprintf("%s is %s, and should be at %s %s", name, value, f.side("least", "most"), b.text))
		}
	}
	return unmet
}
