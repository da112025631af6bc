package tournament

import (
	"maps"
	"math"
	"slices"
)

const (
	// Past this many pairs of a worker and a pairing, further ones go unchecked.
	maxShifts = 1 << 18
	// falseAlarm bounds the chance that one look blames any honest worker.
	falseAlarm  = 0.001
	maxSuspects = 20
)

// Labour is each worker's part of the results.
type Labour struct {
	// Pairs counts each worker's.
	Pairs  map[string]int64
	Shifts map[ShiftKey]Shift
}

// ShiftKey is a worker and a pairing.
type ShiftKey struct {
	Worker  string
	Pairing int
}

// Shift is a worker's pairs of one pairing.
type Shift struct{ Pairs, Halves, Squares, Forfeits, ForfeitSquares float64 }

func (s Shift) plus(o Shift) Shift {
	return Shift{s.Pairs + o.Pairs, s.Halves + o.Halves, s.Squares + o.Squares, s.Forfeits + o.Forfeits, s.ForfeitSquares + o.ForfeitSquares}
}

func (l *Labour) add(pairing int, o *Outcome) {
	l.Pairs = with(l.Pairs, o.Worker, l.Pairs[o.Worker]+1)
	key, halves := ShiftKey{o.Worker, pairing}, float64(o.halves())
	if shift, known := l.Shifts[key]; known || len(l.Shifts) < maxShifts {
		forfeits := min(1, len(o.Forfeits[0])) + min(1, len(o.Forfeits[1]))
		l.Shifts = with(l.Shifts, key, shift.plus(Shift{1, halves, halves * halves, float64(forfeits), float64(forfeits * forfeits)}))
	}
}

// misfit is how far one worker is from all, in one engine's score or in forfeits.
type misfit struct {
	worker string
	engine int // or -1 for forfeits
	// excess is in half points or forfeits, and slack is as much as a slower machine may explain.
	excess, slack, variance float64
	pairs                   float64
	// other is the only worker that it can be compared with, if there is just one.
	other string
}

// surprise is minus the logarithm of Bennett's bound on the chance of such an
// excess. Unlike a normal curve it holds for few pairs and lopsided scores.
func (m *misfit) surprise() float64 {
	excess, widest := max(0, math.Abs(m.excess)-m.slack), 4.0
	if m.engine < 0 {
		excess, widest = max(0, m.excess), 2
	}
	if m.variance < 1e-9 {
		return 0
	}
	u := widest * excess / m.variance
	return m.variance / (widest * widest) * ((1+u)*math.Log1p(u) - u)
}

// suspects finds the workers whose results do not fit, worst first. Each is set
// aside before the next is looked for, since it would make honest ones look odd.
func (l Labour) suspects(pairings []Pairing, timed bool) (found []misfit) {
	workers := slices.Sorted(maps.Keys(l.Pairs))
	for len(workers) > 1 && len(found) < maxSuspects {
		misfits := l.compare(pairings, timed, workers)
		var worst *misfit
		for _, m := range misfits {
			if worst == nil || m.surprise() > worst.surprise()+1e-6 {
				worst = m
			}
		}
		if worst == nil || worst.surprise() < math.Log(2*float64(len(misfits))/falseAlarm) {
			break
		}
		if workers = slices.DeleteFunc(workers, func(w string) bool { return w == worst.worker }); len(workers) == 1 && worst.engine >= 0 {
			worst.other = workers[0]
		}
		found = append(found, *worst)
	}
	return found
}

// compare lists the misfits by worker and engine.
func (l Labour) compare(pairings []Pairing, timed bool, workers []string) (list []*misfit) {
	place, all := map[string]int{}, map[int]Shift{}
	for i, worker := range workers {
		place[worker] = i + 1
	}
	for key, shift := range l.Shifts {
		if place[key.Worker] > 0 {
			all[key.Pairing] = all[key.Pairing].plus(shift)
		}
	}
	misfits := map[[2]int]*misfit{}
	add := func(worker string, engine int, m misfit) {
		key := [2]int{place[worker], engine}
		if misfits[key] == nil {
			misfits[key] = &misfit{worker: worker, engine: engine}
		}
		sum := misfits[key]
		sum.excess, sum.slack, sum.variance, sum.pairs = sum.excess+m.excess, sum.slack+m.slack, sum.variance+m.variance, sum.pairs+m.pairs
	}
	for key, own := range l.Shifts {
		total := all[key.Pairing]
		if place[key.Worker] == 0 || own.Pairs == total.Pairs {
			continue
		}
		// Its pairs are a sample of the pairing's, drawn without replacement.
		weight, mean, forfeits := own.Pairs*(1-own.Pairs/total.Pairs), total.Halves/total.Pairs, total.Forfeits/total.Pairs
		score := misfit{excess: own.Halves - own.Pairs*mean, variance: weight * (total.Squares - total.Halves*mean) / (total.Pairs - 1), pairs: weight}
		if timed {
			score.slack = weight * (0.1 + 0.2*math.Abs(mean-2))
		}
		for _, engine := range pairings[key.Pairing].Engines {
			add(key.Worker, engine, score)
			score.excess = -score.excess
		}
		add(key.Worker, -1, misfit{excess: own.Forfeits - own.Pairs*forfeits, variance: weight * (total.ForfeitSquares - total.Forfeits*forfeits) / (total.Pairs - 1), pairs: weight})
	}
	for _, key := range slices.SortedFunc(maps.Keys(misfits), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		list = append(list, misfits[key])
	}
	return list
}
