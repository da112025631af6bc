package screen

import "math"

// Phase is a part of the game, by its number of empty squares.
type Phase struct {
	Name                    string
	EmptiesLow, EmptiesHigh int
}

// Phases lists the phases in the order of play.
var Phases = [...]Phase{{"opening", 41, 60}, {"midgame", 21, 40}, {"ending", 1, 20}}

// PhaseOf returns the index in Phases of a position with so many empty squares.
func PhaseOf(empties int) int {
	phase := 0
	for phase < len(Phases)-1 && empties < Phases[phase].EmptiesLow {
		phase++
	}
	return phase
}

// clip bounds the difference between two moves, since one blunder can lose a game only once.
const clip = 800

// Lead returns what d adds to the first engine's lead in its pair. A third of each value
// is left undamped: discs that are won in a decided game still show the better player.
func (d Disagreement) Lead() Centidiscs {
	return leadOf((d.Values[0] - d.Values[1] + 2*d.dampedGain()) / 3)
}

// Surplus returns the part of Lead that damping the whole values would take away. Those
// are the discs that do not bear on who wins.
func (d Disagreement) Surplus() Centidiscs { return d.Lead() - leadOf(d.dampedGain()) }

func (d Disagreement) dampedGain() Centidiscs {
	empties := d.Position.Empties()
	return damp(d.Values[0], empties) - damp(d.Values[1], empties)
}

// leadOf scales one move's gain. Summed over a pair, the gains show the lead four times:
// in the moves of either side in two games. Damping and clipping take about half of that away.
func leadOf(gain Centidiscs) Centidiscs { return max(-clip, min(clip, gain)) / 2 }

// damp flattens a value as the game becomes decided, so that discs count as far as they
// bear on who wins. The result stays within the lead that may still be overturned, which
// is 60 discs at 40 empty squares, 15 at 20, and under 4 at 10.
func damp(value Centidiscs, empties int) Centidiscs {
	v, open := int64(value), int64(max(1, 15*empties*empties/4))
	// One root and one division are rounded alike on every CPU.
	return Centidiscs(math.Round(float64(v*open) / math.Sqrt(float64(v*v+open*open))))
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
