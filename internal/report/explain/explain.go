package explain

import (
	"cmp"
	"slices"

	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// Explain gives the advice on a sample. judgements has the judgements of each of sample.Games.
func Explain(sample *Sample, judgements [][]judge.Judgement) *Result {
	s := newStudy(sample, judgements)
	r := &Result{
		Engine: sample.engine, Games: sample.counts, TooStrong: s.tooStrong(),
		Total: s.loss(s.perGame(ofKind(anyKind))), Exact: s.loss(s.perGame(func(m *move) bool { return m.Exact })),
		ByMove: s.byMove(), Evals: s.evaluation(), Forfeits: append([]Forfeit{}, sample.forfeits...),
		Weaknesses: []Weakness{}, Colours: []Colour{}, Openings: []Opening{},
	}
	slices.SortStableFunc(r.Forfeits, func(a, b Forfeit) int { return cmp.Compare(b.Games, a.Games) })
	for _, t := range phases {
		r.Phases = append(r.Phases, Phase{t.name, t.low, t.high, t.kinds == inEnding, s.loss(s.perGame(ofKind(t.kinds)))})
	}
	hasClock := slices.ContainsFunc(s.seats, func(g *seat) bool { return g.clocks[g.side].Time > 0 })
	for _, t := range habits {
		if t.kinds != inTimeTrouble || hasClock {
			r.Habits = append(r.Habits, s.habit(t))
		}
	}
	s.findWeaknesses(r)
	s.addColours(r)
	s.addOpenings(r)
	s.findGeneralWeakness(r)
	r.addForfeits()
	r.TurningMoves, r.mistakes = s.turningMoves(r.TooStrong), s.mistakes(r.TooStrong)
	r.Summary, r.Notes = s.summary(r), s.notes(r)
	return r
}

func (s *study) habit(t topic) Habit {
	h := Habit{Name: t.name, Title: t.title, PartOf: t.partOf, Loss: s.loss(s.perGame(ofKind(t.kinds)))}
	for _, m := range s.moves {
		switch {
		case m.kinds&t.kinds == 0:
		case m.own:
			h.Moves += 1 / s.games.value
		default:
			h.OpponentMoves += 1 / s.games.value
		}
	}
	return h
}

// mean is a running mean.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }

// value returns nil for the mean of nothing.
func (m mean) value() *float64 {
	if m.count == 0 {
		return nil
	}
	return new(m.sum / m.count)
}

func (s *study) byMove() []MoveLoss {
	var own, other [61]mean
	for _, m := range s.moves {
		if number := 61 - m.Before.Empties(); m.own {
			own[number].add(m.Loss())
		} else {
			other[number].add(m.Loss())
		}
	}
	all := []MoveLoss{}
	for number := range own {
		if own[number].count+other[number].count > 0 {
			all = append(all, MoveLoss{number, 61-number <= judge.SolveEmpties, own[number].value(), other[number].value()})
		}
	}
	return all
}

// An engine is too strong for the judge if, over at least minChoices moves that were not solved, it seems to lose less
// than judgeError discs a move. Far stronger engines seem to lose about that much, because the judge is wrong.
const (
	judgeError = 0.5
	minChoices = 30
)

func (s *study) tooStrong() bool {
	var loss mean
	for _, m := range s.moves {
		if m.own && !m.Exact && !m.Forced() {
			loss.add(m.Loss())
		}
	}
	return loss.count >= minChoices && *loss.value() < judgeError
}
