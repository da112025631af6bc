package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// SPRT is the state of a match's sequential probability ratio test.
type SPRT struct {
	sprt.Test
	LLR   float64 `json:"llr"`
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	Pairs int64   `json:"pairs"`
	// IndependentPairs is what Pairs are worth as evidence, which is less once openings
	// recur.
	IndependentPairs int64  `json:"independent_pairs"`
	Verdict          string `json:"verdict"`
	// ForfeitsCouldDecide means that the verdict may rest on the games that its Loser forfeited.
	ForfeitsCouldDecide bool `json:"forfeits_could_decide,omitempty"`
	// Margin is the tested engine's mean margin. It is set only under the discs model.
	Margin *rating.Margin `json:"margin,omitempty"`
	// FewestDiscsWin is set under the discs model in anti-othello, where a lead is so many discs fewer.
	FewestDiscsWin bool `json:"fewest_discs_win,omitempty"`
}

// NewSPRT returns the state of test at a log-likelihood ratio. It rounds off the last
// digits, which differ between CPUs.
func NewSPRT(test sprt.Test, llr float64, pairs int64) *SPRT {
	round := func(x float64) float64 { return math.Round(x*1e6)/1e6 + 0 }
	lower, upper := test.Thresholds()
	return &SPRT{Test: test, LLR: round(llr), Lower: round(lower), Upper: round(upper), Pairs: pairs, IndependentPairs: pairs, Verdict: test.Verdict(llr)}
}

// Loser returns the engine that a verdict of H0 or H1 goes against: 0 for the tested
// engine, and 1 for its opponent.
func (s *SPRT) Loser() int {
	if s.Verdict == sprt.H1 {
		return 1
	}
	return 0
}

// Brief gives the log-likelihood ratio and its thresholds, short enough for a progress
// line. It is empty if s is nil.
func (s *SPRT) Brief() string {
	if s == nil {
		return ""
	}
	return strings.Replace(fmt.Sprintf("LLR %.2f (%.2f to %.2f)", s.LLR, s.Lower, s.Upper), "LLR -0.00", "LLR 0.00", 1)
}

// Disagreement returns a warning if the mean margin and the Elo difference favour
// different engines, and at least one of the two is significant.
func (s *SPRT) Disagreement(elo rating.Estimate) []string {
	m := s.Margin
	if m == nil || elo.Elo == nil || m.Mean**elo.Elo >= 0 {
		return nil
	}
	if m.Low*m.High > 0 || *elo.Low**elo.High > 0 || s.Verdict == sprt.H1 && m.Mean > 0 {
		return []string{fmt.Sprintf("discs and results disagree: the margin is %+.2f discs, but the Elo difference %+.1f; to test who wins more games, use model: normalized", m.Mean, *elo.Elo)}
	}
	return nil
}

// Sentence says what the verdict means for the tested engine.
func (s *SPRT) Sentence(engine, opponent string) string {
	if s.ForfeitsCouldDecide {
		return fmt.Sprintf("%s But the forfeits of %s could have decided that.", s.finding(engine, opponent), []string{engine, opponent}[s.Loser()])
	}
	return s.finding(engine, opponent)
}

func (s *SPRT) finding(engine, opponent string) string {
	lead := func(i int) string { return fmt.Sprintf("%v %s", s.Bounds[i], s.Unit()) }
	claim := map[bool]string{false: "is stronger than", true: "takes more discs than"}[s.Model == sprt.Discs]
	if s.FewestDiscsWin {
		claim = "ends with fewer discs than"
	}
	switch {
	case s.Verdict == sprt.Undecided:
		return fmt.Sprintf("Undecided: these games cannot tell a lead of %s from one of %s.", lead(0), lead(1))
	case s.Verdict == sprt.H1 && s.Bounds[0] == 0:
		return fmt.Sprintf("H1 is accepted: %s %s %s.", engine, claim, opponent)
	case s.Verdict == sprt.H1 && s.Bounds[0] > 0:
		return fmt.Sprintf("H1 is accepted: %s %s %s, by over %s.", engine, claim, opponent, lead(0))
	case s.Verdict == sprt.H1:
		return fmt.Sprintf("H1 is accepted: %s is not behind %s by as much as %s.", engine, opponent, lead(0)[1:])
	case s.Bounds[1] > 0:
		return fmt.Sprintf("H0 is accepted: %s is not ahead of %s by as much as %s.", engine, opponent, lead(1))
	case s.Bounds[1] < 0:
		return fmt.Sprintf("H0 is accepted: %s is behind %s, by over %s.", engine, opponent, lead(1)[1:])
	}
	return fmt.Sprintf("H0 is accepted: %s is behind %s.", engine, opponent)
}

const intervalCaveat = "Intervals assume a fixed number of games. Taken at a test's stop, they cover about 90%."

func (s *SPRT) recurrenceText() string {
	return fmt.Sprintf("openings recur, %s count as %s", Plural(s.Pairs, "pair"), Count(s.IndependentPairs))
}

// Caveats returns what Text says of how far the figures can be trusted, as sentences.
func (s *SPRT) Caveats() (caveats []string) {
	if s.IndependentPairs < s.Pairs {
		caveats = append(caveats, "As "+s.recurrenceText()+".")
	}
	if s.Verdict != sprt.Undecided {
		caveats = append(caveats, intervalCaveat)
	}
	return caveats
}

// Text writes the test, and the verdict on the tested engine.
func (s *SPRT) Text(engine, opponent string) string {
	var text strings.Builder
	if m := s.Margin; m != nil {
		fmt.Fprintf(&text, "Mean margin: %+.2f discs (95%% interval %+.2f to %+.2f)\n", m.Mean, m.Low, m.High)
	}
	fmt.Fprintf(&text, "SPRT of %v against %v %s: %s", s.Bounds[0], s.Bounds[1], s.Unit(), s.Brief())
	if s.IndependentPairs < s.Pairs {
		text.WriteString("; as " + s.recurrenceText())
	}
	text.WriteString("\n")
	if s.Verdict != sprt.Undecided {
		text.WriteString(intervalCaveat + "\n")
	}
	return text.String() + "\n" + s.Sentence(engine, opponent) + "\n"
}

// GapText writes an Elo difference, and the likelihood of superiority.
func GapText(e rating.Estimate, los float64) string {
	gap := "Elo difference " + intervalText(e) + " (95% bound)"
	if e.Elo != nil {
		format := func(elo float64) string { return fmt.Sprintf("%+.1f", math.Round(elo*10)/10+0) }
		gap = format(*e.Elo) + " Elo (95% interval " + format(*e.Low) + " to " + format(*e.High) + ")"
	} else if e == (rating.Estimate{}) {
		gap = "Elo difference unknown"
	}
	return gap + "\nLikelihood of superiority: " + percentText(los) + "\n"
}

func (r *Report) matchText() string {
	p := &r.Pairings[0]
	counts := make([]string, len(p.Pentanomial))
	for i, n := range p.Pentanomial {
		counts[i] = Count(n)
	}
	text := fmt.Sprintf("%s against %s: %sPairs worth 0, ½, 1, 1½ and 2 points: %s\n", p.Engine, p.Opponent, GapText(p.Estimate, p.LOS), strings.Join(counts, "  "))
	if n := r.IdenticalPairs; n != nil && *n > 0 {
		text += fmt.Sprintf("Identical pairs, whose two games have the same moves: %s of %s\n", Count(*n), Count(p.Games/2))
	}
	if r.SPRT != nil {
		text += r.SPRT.Text(p.Engine, p.Opponent)
	}
	return text
}
