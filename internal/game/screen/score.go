package screen

// Phase is a part of the game, by its number of empty squares.
type Phase struct {
	Name                    string
	EmptiesLow, EmptiesHigh int
}

// Phases lists the phases in the order of play.
var Phases = [...]Phase{{"opening", 41, 64}, {"middle", 21, 40}, {"ending", 0, 20}}

// PhaseOf returns the index in Phases of a position with so many empty squares.
func PhaseOf(empties int) int {
	phase := 0
	for empties < Phases[phase].EmptiesLow {
		phase++
	}
	return phase
}

const clip = 600

// Lead returns what d adds to the first engine's lead in its pair.
func (d Disagreement) Lead() Centidiscs {
	// A pair has two games, and each shows the lead twice: in the moves of either side.
	return max(-clip, min(clip, d.Values[0]-d.Values[1])) / 4
}

// Score is the first engine's lead a game in one pair, for each of Phases.
type Score [len(Phases)]Centidiscs

// ScorePair adds up the disagreements of both games of a pair. One that arose in
// both games is listed twice.
func ScorePair(all []Disagreement) (s Score) {
	for _, d := range all {
		s[PhaseOf(d.Position.Empties())] += d.Lead()
	}
	return s
}

// Total returns the lead over all phases.
func (s Score) Total() (total Centidiscs) {
	for _, lead := range s {
		total += lead
	}
	return total
}
