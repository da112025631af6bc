// Package bisect finds the first commit of a line that has lost strength, from tests that are sometimes wrong.
//
// It keeps, for each commit, the chance that it is that one, and tests where the chances divide most evenly. A wrong
// verdict leads towards a commit whose neighbours then contradict it, and the search turns back. docs/bisect.md has
// the method.
package bisect

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// Sure is the confidence at which a search stops.
	Sure = 0.95
	// doubt is the chance of no loss at all below which the search begins, and likewise that of a loss below which it
	// gives up. One test with the usual risks is enough for either.
	doubt = 0.1
	// samePlay is the chance that strength was lost between two commits although their samples are the same games,
	// relative to that of one commit without a sample.
	samePlay = 0.01
	// maxTests bounds the tests of one commit.
	maxTests = 4
)

// Sample is what a few games show of a commit. Two commits have the same Source if they are the same engine, and the
// same Play if they have played the same moves. An empty Play is like no other.
type Sample struct{ Source, Play string }

// Step is what to find out next.
type Step struct {
	Commit int
	// Test counts the commit's tests from 1. For 0 the step is to build the commit and take its Sample.
	Test int
}

// Search is over commits 0 to n. Commit 0 is good, and commit n is said to be weaker.
type Search struct {
	commits []commit
	tests   int
}

type commit struct {
	sample  *Sample
	skipped bool
	tests   int
	// evidence is the log-likelihood ratio of being as strong as commit 0, against being weaker.
	evidence float64
	// spent means that another test would repeat the games of the last.
	spent bool
}

// New returns a search of n commits after a good one.
func New(n int, good Sample) *Search {
	s := &Search{commits: make([]commit, n+1)}
	s.commits[0].sample = &good
	return s
}

// Sampled records a commit's sample.
func (s *Search) Sampled(commit int, sample Sample) { s.commits[commit].sample = &sample }

// Skip records that a commit cannot be played. That must not be the last one.
func (s *Search) Skip(commit int) { s.commits[commit].skipped = true }

// Tested records a test's log-likelihood ratio, which is positive for a commit that seems as strong as the good one.
// spent says that a further test of the commit would add nothing.
func (s *Search) Tested(commit int, llr float64, spent bool) {
	c := &s.commits[commit]
	c.tests, c.evidence, c.spent = c.tests+1, c.evidence+llr, spent
	s.tests++
}

func (s *Search) last() int { return len(s.commits) - 1 }

// prior returns, by commit, the chance of being the first weak one before any test. They add up to 1, or are all 0.
func (s *Search) prior() []float64 {
	weights := slices.Repeat([]float64{1}, len(s.commits))
	weights[0] = 0
	lower := func(label func(*Sample) string, total float64) {
		first := map[string]int{}
		for i, c := range s.commits {
			if c.sample == nil || c.skipped || label(c.sample) == "" {
				continue
			}
			from, seen := first[label(c.sample)]
			if !seen {
				first[label(c.sample)] = i
				continue
			}
			for between := from + 1; between <= i; between++ {
				weights[between] = min(weights[between], total/float64(i-from))
			}
		}
	}
	lower(func(s *Sample) string { return s.Play }, samePlay)
	lower(func(s *Sample) string { return s.Source }, 0)
	if sum := floats.Sum(weights); sum > 0 {
		floats.Scale(1/sum, weights)
	}
	return weights
}

// chances returns, by commit, the chance that it is the first weak one, and the chance that none is. Before any test
// a loss is as likely as none.
func (s *Search) chances() (first []float64, none float64) {
	logs, evidence := append(s.prior(), 1), 0.0
	for i := range logs {
		logs[i] = math.Log(logs[i]) + evidence // of the commits before it, which would be the good ones
		if i < len(s.commits) {
			evidence += s.commits[i].evidence
		}
	}
	total := floats.LogSumExp(logs)
	for i := range logs {
		logs[i] = math.Exp(logs[i] - total)
	}
	return logs[:len(s.commits)], logs[len(s.commits)]
}

// Result is what a search has found so far.
type Result struct {
	// Loss is the chance that the last commit is weaker than the good one, and Confirmed says that this is high enough.
	Loss      float64
	Confirmed bool
	// The loss came with one of the commits from First to Last, of which all but Last could not be played.
	First, Last int
	// Confidence is the chance that this is so.
	Confidence float64
	// Suspects counts the likeliest commits that together have nearly all of the chance.
	Suspects int
}

// Result returns the likeliest answer.
func (s *Search) Result() Result {
	chances, none := s.chances()
	r := Result{Loss: 1 - none, Confirmed: none <= doubt, First: s.last(), Last: s.last()}
	first, sum := 1, 0.0
	for i := 1; i <= s.last(); i++ {
		sum += chances[i]
		if s.commits[i].skipped {
			continue
		} else if sum > r.Confidence {
			r.First, r.Last, r.Confidence = first, i, sum
		}
		first, sum = i+1, 0
	}
	slices.Sort(chances)
	for left := Sure * r.Loss; left > 0 && r.Suspects < s.last(); r.Suspects++ {
		left -= chances[s.last()-r.Suspects]
	}
	return r
}

// Next returns the next step, or false if the search is over.
func (s *Search) Next() (Step, bool) {
	r := s.Result()
	switch {
	case s.commits[s.last()].sample == nil:
		return s.stepAt(s.last())
	case r.Loss <= doubt || s.tests >= 2*maxTests+3*bits.Len(uint(s.last())):
		return Step{}, false
	case !r.Confirmed:
		return s.stepAt(s.last())
	case r.Confidence < Sure:
		return s.stepAt(s.mostTelling())
	case !s.sourceTested(r.Last):
		// Its sample alone must not convict it, since a fault that is rare may have come later.
		return s.stepAt(r.Last)
	}
	return Step{}, false
}

func (s *Search) stepAt(commit int) (Step, bool) {
	c := &s.commits[commit]
	if c.sample == nil {
		return Step{Commit: commit}, true
	}
	return Step{commit, c.tests + 1}, commit > 0 && c.open()
}

func (c *commit) open() bool { return !c.skipped && !c.spent && c.tests < maxTests }

// sourceTested reports whether a commit, or another with its source, has had a test.
func (s *Search) sourceTested(i int) bool {
	own := s.commits[i].sample
	return own != nil && slices.ContainsFunc(s.commits, func(c commit) bool { return c.tests > 0 && c.sample.Source == own.Source })
}

// mostTelling returns the commit that is most nearly as likely to be weak as not, or 0 if no test could tell much.
func (s *Search) mostTelling() (best int) {
	chances, _ := s.chances()
	most, weak := 0.0, 0.0
	for i := 1; i <= s.last(); i++ {
		weak += chances[i]
		worth, c := min(weak, 1-weak), &s.commits[i]
		if worth < (1-Sure)/10 || !c.open() {
			continue
		} else if c.sample != nil {
			worth *= 1.05 // it is built already
		}
		if worth > most*(1+1e-6) {
			best, most = i, worth
		}
	}
	return best
}
