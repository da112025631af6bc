// Package suspect finds the workers whose results do not fit the other workers' results.
package suspect

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	// Past this many combinations of a worker and a pairing, further ones go unchecked.
	maxKeys = 1 << 18
	// falseAlarm bounds the chance that one call of Find blames any honest worker.
	falseAlarm  = 0.001
	maxSuspects = 20
)

// Tally adds up each worker's results. The zero value is empty.
type Tally struct {
	// Pairs counts the pairs of each worker, by the worker's name.
	Pairs map[string]int64
	Sums  map[Key]Sums
}

// Key names a worker's part of one pairing. Snapshots store it by its fields' names.
type Key struct {
	Worker  string
	Pairing int
}

// Sums has the count of some pairs, and the sums and sums of squares of their half points and forfeits.
// Snapshots store it by its fields' names.
type Sums struct{ Pairs, Halves, Squares, Forfeits, ForfeitSquares float64 }

func (s Sums) plus(o Sums) Sums {
	return Sums{s.Pairs + o.Pairs, s.Halves + o.Halves, s.Squares + o.Squares, s.Forfeits + o.Forfeits, s.ForfeitSquares + o.ForfeitSquares}
}

// Add counts one pair, from the half points of its pairing's first engine and its number of forfeits.
func (t *Tally) Add(key Key, halves, forfeits int) {
	if t.Pairs == nil {
		t.Pairs = map[string]int64{}
	}
	if t.Sums == nil {
		t.Sums = map[Key]Sums{}
	}
	t.Pairs[key.Worker]++
	if sums, known := t.Sums[key]; known || len(t.Sums) < maxKeys {
		t.Sums[key] = sums.plus(Sums{1, float64(halves), float64(halves * halves), float64(forfeits), float64(forfeits * forfeits)})
	}
}

// Evidence is a Tally at one moment. It has a list, which takes half the memory of the Tally's map.
type Evidence struct {
	workers []string // sorted
	parts   []part
}

type part struct {
	key  Key
	sums Sums
}

// Evidence copies what Find needs, which for a lone worker is nothing.
func (t *Tally) Evidence() Evidence {
	if len(t.Pairs) < 2 {
		return Evidence{}
	}
	e := Evidence{slices.Sorted(maps.Keys(t.Pairs)), make([]part, 0, len(t.Sums))}
	for key, sums := range t.Sums {
		e.parts = append(e.parts, part{key, sums})
	}
	return e
}

// Deviation is how far one worker's results are from all workers', in one engine's score or in forfeits.
type Deviation struct {
	Worker string
	// Other is set when only two workers disagree, so that either may be at fault.
	Other  string
	engine int // or -1 for forfeits
	// excess is in half points or forfeits, and slack is as much as a slower machine may explain.
	excess, slack, variance float64
	pairs                   float64
}

// Warning describes the deviation for the report of a run with these engines.
func (d *Deviation) Warning(engines []spec.Engine) string {
	const advice = `; "outflank void" has a worker's games played again`
	if d.engine < 0 {
		return fmt.Sprintf("worker %q does not fit the others: its share of forfeits is %.0f points higher"+advice, d.Worker, 50*d.excess/d.pairs)
	}
	engine, points := engines[d.engine].Name, 25*d.excess/d.pairs
	if d.Other != "" {
		return fmt.Sprintf("workers %q and %q disagree: on the first, engine %q scores %+.0f points in 100"+advice, d.Worker, d.Other, engine, points)
	}
	return fmt.Sprintf("worker %q does not fit the others: there, engine %q scores %+.0f points in 100"+advice, d.Worker, engine, points)
}

// surprise returns minus the logarithm of Bennett's bound on the chance of so large an excess. Unlike a
// normal curve, that bound holds for few pairs and lopsided scores.
func (d *Deviation) surprise() float64 {
	excess, widest := max(0, math.Abs(d.excess)-d.slack), 4.0
	if d.engine < 0 {
		excess, widest = max(0, d.excess), 2
	}
	if d.variance < 1e-9 {
		return 0
	}
	u := widest * excess / d.variance
	return d.variance / (widest * widest) * ((1+u)*math.Log1p(u) - u)
}

// Find returns the workers whose results do not fit, worst first. Each suspect is set aside before the
// next is looked for, since its results would make honest workers look odd.
func (e Evidence) Find(pairings []schedule.Pairing, engines []spec.Engine) (found []Deviation) {
	timed := slices.ContainsFunc(engines, func(engine spec.Engine) bool { return engine.Limit.Timed() })
	workers := slices.Clone(e.workers)
	for len(workers) > 1 && len(found) < maxSuspects {
		deviations := e.compare(pairings, timed, workers)
		var worst *Deviation
		for _, d := range deviations {
			if worst == nil || d.surprise() > worst.surprise()+1e-6 {
				worst = d
			}
		}
		if worst == nil || worst.surprise() < math.Log(2*float64(len(deviations))/falseAlarm) {
			break
		}
		workers = slices.DeleteFunc(workers, func(w string) bool { return w == worst.Worker })
		if len(workers) == 1 && worst.engine >= 0 {
			worst.Other = workers[0]
		}
		found = append(found, *worst)
	}
	return found
}

// compare returns the deviation of each of the workers, for forfeits and for each engine. If the engines
// have time limits, it allows for machines of different speeds.
func (e Evidence) compare(pairings []schedule.Pairing, timed bool, workers []string) (list []*Deviation) {
	place, all := map[string]int{}, map[int]Sums{}
	for i, worker := range workers {
		place[worker] = i + 1
	}
	for _, p := range e.parts {
		if place[p.key.Worker] > 0 {
			all[p.key.Pairing] = all[p.key.Pairing].plus(p.sums)
		}
	}
	deviations := map[[2]int]*Deviation{}
	add := func(worker string, engine int, d Deviation) {
		key := [2]int{place[worker], engine}
		if deviations[key] == nil {
			deviations[key] = &Deviation{Worker: worker, engine: engine}
		}
		sum := deviations[key]
		sum.excess, sum.slack, sum.variance, sum.pairs = sum.excess+d.excess, sum.slack+d.slack, sum.variance+d.variance, sum.pairs+d.pairs
	}
	for _, p := range e.parts {
		key, own, total := p.key, p.sums, all[p.key.Pairing]
		if place[key.Worker] == 0 || own.Pairs == total.Pairs {
			continue
		}
		// The worker's pairs are a sample of the pairing's, drawn without replacement.
		weight, mean, forfeits := own.Pairs*(1-own.Pairs/total.Pairs), total.Halves/total.Pairs, total.Forfeits/total.Pairs
		score := Deviation{excess: own.Halves - own.Pairs*mean, variance: weight * (total.Squares - total.Halves*mean) / (total.Pairs - 1), pairs: weight}
		if timed {
			score.slack = weight * (0.1 + 0.2*math.Abs(mean-2))
		}
		for _, engine := range pairings[key.Pairing].Engines {
			add(key.Worker, engine, score)
			score.excess = -score.excess
		}
		add(key.Worker, -1, Deviation{excess: own.Forfeits - own.Pairs*forfeits, variance: weight * (total.ForfeitSquares - total.Forfeits*forfeits) / (total.Pairs - 1), pairs: weight})
	}
	for _, key := range slices.SortedFunc(maps.Keys(deviations), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		list = append(list, deviations[key])
	}
	return list
}
