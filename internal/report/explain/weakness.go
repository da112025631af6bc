package explain

import (
	"fmt"
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/internal/report"
)

// minGap is the fewest discs a game that are worth naming.
const minGap = 0.5

// forfeitsComeFirst is the share of its games that an engine must forfeit for that to matter more than its moves.
const forfeitsComeFirst = 0.05

// findWeaknesses names phases and habits, one at a time, and marks them in r. Each is sought among the moves that the
// earlier ones leave, so that a bad ending is not named again for the corners that it gives up.
func (s *study) findWeaknesses(r *Result) {
	topics, rows := slices.Concat(phases, habits), map[string]*Loss{}
	for i := range r.Phases {
		rows[r.Phases[i].Name] = &r.Phases[i].Loss
	}
	for i := range r.Habits {
		rows[r.Habits[i].Name] = &r.Habits[i].Loss
	}
	for {
		var best topic
		var bestFit float64
		for _, t := range topics {
			if row := rows[t.name]; row == nil || row.Low == nil || *row.Low <= 0 {
				continue
			}
			if fit := s.fit(t, r.TooStrong); fit > bestFit {
				best, bestFit = t, fit
			}
		}
		if bestFit == 0 {
			break
		}
		for _, m := range s.moves {
			m.named = m.named || m.kinds&best.kinds != 0
		}
		rows[best.name].Weak = true
		r.Weaknesses = append(r.Weaknesses, Weakness{best.name, best.title, evidence(*rows[best.name], "there")})
	}
	s.findGeneralWeakness(r)
}

// fit says how well a topic explains why the engine loses more than its opponents. It is 0 unless the engine loses
// more than they do there, and also a larger share of its discs. An engine that is worse everywhere fails the second test.
func (s *study) fit(t topic, exactOnly bool) float64 {
	counts := func(m *move) bool { return !m.named && !m.repeated }
	in := s.perGame(func(m *move) bool { return counts(m) && m.kinds&t.kinds != 0 && (m.Exact || !exactOnly) })
	rest := s.perGame(func(m *move) bool { return counts(m) && m.kinds&t.kinds == 0 })
	largerShare := in.own.times(rest.other).minus(in.other.times(rest.own))
	if !s.borneOut(in.gap()) || !largerShare.positive(s.errors) {
		return 0
	}
	// This is the likelihood ratio of the four sums. It favours a topic that holds all of the gap and little else.
	a, b, c, d := in.own.value, in.other.value, rest.own.value, rest.other.value
	return xLogX(a, b, c, d, a+b+c+d) - xLogX(a+b, c+d, a+c, b+d)
}

func xLogX(numbers ...float64) (sum float64) {
	for _, x := range numbers {
		if x > 0 {
			sum += x * math.Log(x)
		}
	}
	return sum
}

// borneOut reports whether a gap in discs a game is both sure and large enough to name.
func (s *study) borneOut(gap estimate) bool { return gap.value >= minGap && gap.positive(s.errors) }

// findGeneralWeakness names the engine's strength as a whole, if it is worse even without the named moves.
// That comes first if the named moves hold less than a third of the gap.
func (s *study) findGeneralWeakness(r *Result) {
	rest := s.perGame(func(m *move) bool { return !m.named })
	if r.TooStrong || !s.borneOut(rest.gap()) || !s.borneOut(s.perGame(func(m *move) bool { return !m.named && !m.repeated }).gap()) {
		return
	}
	r.Total.Weak = true
	general := Weakness{"general", "its general strength", evidence(r.Total, "over all kinds of move")}
	if rest.gap().value > (r.Total.DiscsLost-r.Total.OpponentDiscsLost)*2/3 {
		r.Weaknesses = slices.Insert(r.Weaknesses, 0, general)
	} else {
		general.Evidence = evidence(s.loss(rest), "by its other moves")
		r.Weaknesses = append(r.Weaknesses, general)
	}
}

// addForfeits names the engine's forfeits. One is enough, since it is a fact and not an estimate.
func (r *Result) addForfeits() {
	if r.Games.Forfeited == 0 {
		return
	}
	w := Weakness{"forfeits", "its forfeits", fmt.Sprintf("it forfeited %s of its %s (%s)",
		report.Count(r.Games.Forfeited), report.Plural(r.Games.Played, "game"), r.Forfeits[0].Termination)}
	if len(r.Forfeits) > 1 {
		w.Evidence = w.Evidence[:len(w.Evidence)-1] + " is the commonest cause)"
	}
	at := len(r.Weaknesses)
	if float64(r.Games.Forfeited) >= forfeitsComeFirst*float64(r.Games.Played) {
		at = 0
	}
	r.Weaknesses = slices.Insert(r.Weaknesses, at, w)
}

// evidence words a loss that has an interval.
func evidence(l Loss, where string) string {
	return fmt.Sprintf("it loses %.1f discs a game %s and its opponents %.1f, a gap of %.1f (%.1f to %.1f)",
		l.DiscsLost, where, l.OpponentDiscsLost, l.DiscsLost-l.OpponentDiscsLost, *l.Low, *l.High)
}
