package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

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
	topics = slices.DeleteFunc(topics, func(t topic) bool { return rows[t.name] == nil || rows[t.name].Low == nil || *rows[t.name].Low <= 0 })
	for found := s.bestExplanation(topics, r.TooStrong); found != nil; found = s.bestExplanation(topics, r.TooStrong) {
		var titles []string
		for _, t := range found {
			rows[t.name].Weak, titles = true, append(titles, t.title)
		}
		for _, m := range s.moves {
			m.named = m.named || m.kinds&found[0].kinds != 0
		}
		r.Weaknesses = append(r.Weaknesses, Weakness{found[0].name, strings.Join(titles, ", above all "), evidence(*rows[found[0].name], "there")})
	}
}

// bestExplanation returns a phase, a habit, or a phase and the habit that spoils it. It returns nil if the gap is
// spread as evenly as chance allows.
func (s *study) bestExplanation(topics []topic, exactOnly bool) (found []topic) {
	var phase, habit topic
	var time []topic
	var phaseFit, habitFit float64
	var uneven bool
	for _, t := range topics {
		fit, largerShare := s.fit(t, exactOnly)
		uneven = uneven || largerShare
		if isPhase := t.kinds&anyKind != 0; isPhase && fit > phaseFit {
			phase, phaseFit = t, fit
		} else if !isPhase && fit > habitFit {
			habit, habitFit = t, fit
		}
		if t.kinds == inTimeTrouble && fit > 0 {
			time = []topic{t}
		}
	}
	switch {
	case !uneven:
		return nil
	case habitFit == 0:
		found = []topic{phase}
	case phaseFit == 0:
		found = []topic{habit}
	default:
		found = s.findCause(phase, habit, habitFit > phaseFit)
	}
	// Time trouble is the cause of any fault that shows only then.
	unhurried := func(m *move) bool {
		return m.unexplained() && m.kinds&found[0].kinds != 0 && m.kinds&inTimeTrouble == 0
	}
	if time != nil && !s.borneOut(s.perGame(unhurried).gap()) {
		return time
	}
	return found
}

// findCause decides between a phase and a habit. A bad phase brings bad habits with it, and the reverse, so the
// cause is the one that costs more without the other.
func (s *study) findCause(phase, habit topic, habitFitsBetter bool) []topic {
	part := func(inPhase, inHabit bool) losses {
		return s.discs(func(m *move) bool {
			return m.unexplained() && (m.kinds&phase.kinds != 0) == inPhase && (m.kinds&habit.kinds != 0) == inHabit
		})
	}
	phaseAlone, habitAlone, neither := part(true, false), part(false, true), part(false, false)
	// An engine that is worse everywhere is expected to lose this many times what its opponents do.
	usual := max(1, ratio(neither.own.value, neither.other.value))
	excess := func(l losses) float64 { return l.own.value - usual*l.other.value }
	switch {
	case s.shows(habitAlone) && excess(habitAlone) > excess(phaseAlone):
		return []topic{habit}
	case s.shows(phaseAlone) || !habitFitsBetter:
		return []topic{phase}
	}
	return []topic{phase, habit}
}

// fit says how well a topic explains why the engine loses more than its opponents. It is 0 unless the engine surely
// loses more than they do there. largerShare is true if it also surely loses a larger share of its discs there, which
// holds of no topic for an engine that is just worse everywhere.
func (s *study) fit(t topic, exactOnly bool) (fit float64, largerShare bool) {
	in := s.perGame(func(m *move) bool { return m.unexplained() && m.kinds&t.kinds != 0 && (m.Exact || !exactOnly) })
	rest := s.perGame(func(m *move) bool { return m.unexplained() && m.kinds&t.kinds == 0 })
	share := in.own.times(rest.other).minus(in.other.times(rest.own))
	// The fit is the likelihood ratio of the four sums. It favours a topic that holds all of the gap and little else.
	a, b, c, d := in.own.value, in.other.value, rest.own.value, rest.other.value
	fit = xLogX(a, b, c, d, a+b+c+d) - xLogX(a+b, c+d, a+c, b+d)
	if !s.borneOut(in.gap()) || share.value <= 0 || fit <= 0 {
		return 0, false
	}
	// The test of the gap has allowed for the many topics. This one need do so again only if the engine is worse elsewhere too.
	errors := standardErrors(s.pairs, 1)
	if s.shows(rest) {
		errors = s.errors
	}
	return fit, share.positive(errors)
}

// unexplained reports whether a move is still evidence for a further weakness.
func (m *move) unexplained() bool { return !m.named && !m.repeated }

func xLogX(numbers ...float64) (sum float64) {
	for _, x := range numbers {
		if x > 0 {
			sum += x * math.Log(x)
		}
	}
	return sum
}

// shows reports whether the engine loses more than its opponents, by a test that does not allow for other tests.
func (s *study) shows(l losses) bool { return l.gap().positive(standardErrors(s.pairs, 1)) }

// borneOut reports whether a gap in discs a game is both sure and large enough to name.
func (s *study) borneOut(gap estimate) bool { return gap.value >= minGap && gap.positive(s.errors) }

// findGeneralWeakness names the engine's strength as a whole, if it is worse even without the named moves.
// That comes first if the named moves hold less than half of the gap.
func (s *study) findGeneralWeakness(r *Result) {
	rest := s.perGame(func(m *move) bool { return !m.named })
	if r.TooStrong || !s.borneOut(rest.gap()) || !s.borneOut(s.perGame((*move).unexplained).gap()) {
		return
	}
	r.Total.Weak = true
	general := Weakness{"general", "its general strength", evidence(r.Total, "over all kinds of move")}
	if rest.gap().value > r.Total.gap()/2 {
		widest := slices.MaxFunc(r.Phases, func(a, b Phase) int { return cmp.Compare(a.gap(), b.gap()) })
		general.Evidence += ", and the gap is widest in the " + widest.Name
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
	return fmt.Sprintf("it loses %.1f discs a game %s and its opponents %.1f, a gap of %.1f (95%% interval %.1f to %.1f)",
		l.DiscsLost, where, l.OpponentDiscsLost, l.gap(), *l.Low, *l.High)
}
