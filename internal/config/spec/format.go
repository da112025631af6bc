package spec

import (
	"math"
	"strconv"

	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// Formats.
const (
	RoundRobin = "round-robin"
	Gauntlet   = "gauntlet"
	Match      = "match"
	Swiss      = "swiss"
	Knockout   = "knockout"
	Ladder     = "ladder"
	Adaptive   = "adaptive"
	Tune       = "tune"
	Screen     = "screen"
)

// Formats lists the tournament formats, the default first.
func Formats() []string {
	return []string{RoundRobin, Gauntlet, Match, Screen, Swiss, Knockout, Ladder, Adaptive, Tune}
}

// Bounds on formats.
const (
	MaxRounds = 1000
	// MaxAdaptive bounds an adaptive pool's engines, since planning a block costs the cube of their number.
	MaxAdaptive = 300
	MaxBlock    = 100_000
	MaxTuned    = 200
	// MaxTuneBlocks bounds a tune's blocks, which are all kept in memory.
	MaxTuneBlocks = 10_000
	MaxParam      = 1e12
)

// AdaptiveSettings holds the settings of the adaptive format.
type AdaptiveSettings struct {
	// Precision is half the width of the interval, in Elo, that every gap between neighbours must reach, or 0.
	Precision float64 `json:"precision,omitempty"`
	// Budget is the most games that one run adds.
	Budget int64 `json:"budget"`
	// Block is how many pairs are planned at a time; 0 chooses by the number of engines.
	Block int64 `json:"block,omitempty"`
}

// Tuning holds the settings of a tune, which searches for an engine's best
// params. The tournament has that engine twice: with the params raised, and lowered.
type Tuning struct {
	Params []Param `json:"params"`
	Block  int64   `json:"block"`
}

// Param is a param that a tune varies, with its range.
type Param struct {
	Name  string  `json:"name"`
	Start float64 `json:"start"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	// Step is how far the param is raised and lowered.
	Step  float64 `json:"step"`
	Whole bool    `json:"whole,omitempty"`
}

// Round returns the nearest value that the param can take, to about a thousandth of its step.
func (p Param) Round(value float64) float64 {
	scale := 1.0
	if !p.Whole {
		scale = math.Pow10(3 - int(math.Floor(math.Log10(p.Step))))
	}
	return max(p.Min, min(p.Max, math.Round(value*scale)/scale)) + 0
}

// FormatValues turns one value for each of Params into the texts that an engine gets, by name.
func (t *Tuning) FormatValues(values []float64) map[string]string {
	texts := map[string]string{}
	for i, p := range t.Params {
		texts[p.Name] = strconv.FormatFloat(values[i], 'f', -1, 64)
	}
	return texts
}

// ComparesTwo reports whether a format tests a first engine against a second.
func ComparesTwo(format string) bool { return format == Match || format == Screen }

// HeadToHead reports whether the format is for exactly two engines.
func (t *Tournament) HeadToHead() bool { return ComparesTwo(t.Format) || t.Format == Tune }

// Sequential reports whether the run counts its pairs in the order of the schedule, and ends in a verdict.
func (t *Tournament) Sequential() bool { return t.SPRT != nil || t.Format == Screen }

// PlannedFromResults reports whether the format is planned in blocks, from the results so far.
func (t *Tournament) PlannedFromResults() bool { return t.ReusesNoGames() || t.Format == Adaptive }

// ReusesNoGames reports whether each run of the format plays all its games itself, reusing none from earlier runs.
func (t *Tournament) ReusesNoGames() bool {
	return t.Format == Swiss || t.Format == Knockout || t.Format == Ladder || t.Format == Tune
}

// Meetings counts how often two engines meet, for Games games each time, in a tournament of n engines.
func (t *Tournament) Meetings(n int) int64 {
	engines, rounds := int64(n), int64(t.Rounds)
	switch t.Format {
	case Gauntlet, Knockout:
		return engines - 1
	case Swiss:
		return rounds * (engines / 2)
	case Ladder:
		return (rounds+1)/2*(engines/2) + rounds/2*max(1, (engines-1)/2)
	}
	return Pairings(n)
}

func (t *Tournament) formatSettingsValid() bool {
	rounds := t.Format == Swiss || t.Format == Ladder
	switch test, a := t.SPRT, t.Adaptive; {
	case rounds != (t.Rounds > 0), t.Rounds > MaxRounds, (t.Format == Adaptive) != (a != nil), (t.Format == Tune) != (t.Tune != nil):
		return false
	case t.Format == Screen || t.Screen != nil:
		return t.Format == Screen && t.Screen != nil && test == nil
	case test != nil:
		return t.Format == Match && test.CheckBounds() == nil && sprt.CheckRisk("", test.Alpha) == nil && sprt.CheckRisk("", test.Beta) == nil
	case a != nil:
		return t.Games == 0 && a.Precision >= 0 && a.Budget >= 2 && a.Budget <= MaxGames && a.Block >= 0 && a.Block <= MaxBlock
	case t.Tune != nil:
		for _, p := range t.Tune.Params {
			if !(-MaxParam <= p.Min && p.Min <= p.Start && p.Start <= p.Max && p.Max <= MaxParam && p.Step >= 1/MaxParam) {
				return false
			}
		}
		return len(t.Tune.Params) > 0 && len(t.Tune.Params) <= MaxTuned && t.Games > 0 && t.Pairs() <= t.Tune.Block*MaxTuneBlocks
	}
	return t.Games > 0
}
