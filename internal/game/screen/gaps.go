package screen

const (
	// nearJudgeGap is the mean gap below which the judge is not trusted. The built-in
	// search is above it between depths 5 and 6, and below it between 7 and 8.
	nearJudgeGap = 170
	// enoughGaps gives the mean to about a tenth of a disc.
	enoughGaps = 200
	// fewestGaps gives the mean to about a third of a disc.
	fewestGaps = 30
)

// Gaps adds up how far apart the judge puts the two moves of unsolved disagreements.
// Weak engines differ by mistakes that it sees. Engines near its own strength differ
// by moves that it can hardly tell apart, and it then favours the one most like itself.
type Gaps struct {
	Count, Sum int64
}

// MeasureGaps returns the gaps of some judged disagreements.
func MeasureGaps(all []Disagreement) (g Gaps) {
	for _, d := range all {
		if gap := d.Values[0] - d.Values[1]; !d.Exact {
			g.Add(Gaps{1, int64(min(clip, max(gap, -gap)))})
		}
	}
	return g
}

// Add counts more gaps.
func (g *Gaps) Add(more Gaps) { g.Count, g.Sum = g.Count+more.Count, g.Sum+more.Sum }

// NearJudge reports whether the engines seem too strong for the judge.
func (g Gaps) NearJudge() bool { return g.Count >= enoughGaps && g.Sum < nearJudgeGap*g.Count }

// MayBeNearJudge reports whether the gaps are as small as for NearJudge, but too few to be sure.
func (g Gaps) MayBeNearJudge() bool {
	return g.Count >= fewestGaps && g.Count < enoughGaps && g.Sum < nearJudgeGap*g.Count
}
