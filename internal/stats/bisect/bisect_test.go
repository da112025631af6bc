package bisect

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// history is commits 0 to n, which are weak from culprit on.
type history struct {
	n, culprit int
	broken     []int
	// sample defaults to commits that all differ, and test to verdicts that are always right.
	sample func(commit int) Sample
	test   func(step Step, weak bool) float64
}

var threshold = math.Log(19) // of a test whose risks are 0.05

func rightVerdict(_ Step, weak bool) float64 {
	if weak {
		return -threshold
	}
	return threshold
}

func (h history) search() (r Result, tests, samples int) {
	if h.sample == nil {
		h.sample = func(commit int) Sample { return Sample{Source: fmt.Sprint(commit)} }
	}
	if h.test == nil {
		h.test = rightVerdict
	}
	s := New(h.n, h.sample(0))
	for step, ok := s.Next(); ok; step, ok = s.Next() {
		switch {
		case slices.Contains(h.broken, step.Commit):
			s.Skip(step.Commit)
		case step.Test == 0:
			s.Sampled(step.Commit, h.sample(step.Commit))
			samples++
		default:
			s.Tested(step.Commit, h.test(step, step.Commit >= h.culprit), false)
			tests++
		}
	}
	return s.Result(), tests, samples
}

func TestRightVerdictsFindEveryCulpritInFewTests(t *testing.T) {
	for _, n := range []int{1, 2, 3, 8, 100} {
		for culprit := 1; culprit <= n; culprit++ {
			r, tests, _ := history{n: n, culprit: culprit}.search()
			if !r.Confirmed || r.First != culprit || r.Last != culprit || r.Confidence < Sure || float64(tests) > 5+1.2*math.Log2(float64(n)) {
				t.Errorf("commit %d of %d: %+v after %d tests", culprit, n, r, tests)
			}
		}
	}
}

func TestNoLossIsFoundOutFirst(t *testing.T) {
	if r, tests, samples := (history{n: 50, culprit: 51}).search(); r.Confirmed || r.Loss > doubt || tests != 1 || samples != 1 {
		t.Errorf("%+v after %d tests and %d samples", r, tests, samples)
	}
	same := history{n: 50, culprit: 51, sample: func(int) Sample { return Sample{Source: "one"} }}
	if r, tests, _ := same.search(); r.Loss != 0 || tests != 0 {
		t.Errorf("with one source: %+v after %d tests", r, tests)
	}
}

func TestAnyOneWrongVerdictAfterTheFirstIsPutRight(t *testing.T) {
	for culprit := 1; culprit <= 16; culprit++ {
		for wrong := 2; wrong <= 5; wrong++ {
			count := 0
			r, _, _ := history{n: 16, culprit: culprit, test: func(step Step, weak bool) float64 {
				count++
				return rightVerdict(step, weak != (count == wrong))
			}}.search()
			if r.Last != culprit {
				t.Errorf("commit %d with verdict %d wrong: %+v", culprit, wrong, r)
			}
		}
	}
}

func TestCommitsThatDoNotBuildAreSkippedOrNamed(t *testing.T) {
	if r, _, _ := (history{n: 8, culprit: 6, broken: []int{2, 4, 7}}).search(); r.First != 6 || r.Last != 6 || r.Confidence < Sure {
		t.Errorf("away from the culprit: %+v", r)
	}
	if r, _, _ := (history{n: 8, culprit: 4, broken: []int{3, 4, 5}}).search(); r.First != 3 || r.Last != 6 || r.Confidence < Sure {
		t.Errorf("around the culprit: %+v", r)
	}
}

func TestCommitsThatPlayAlikeNeedNoTests(t *testing.T) {
	for _, culprit := range []int{1, 37, 500, 1000} {
		r, tests, samples := history{n: 1000, culprit: culprit, sample: func(commit int) Sample {
			return Sample{fmt.Sprint(commit), fmt.Sprint(commit >= culprit)}
		}}.search()
		if r.Last != culprit || r.Confidence < Sure || tests > 3 || samples > 13 {
			t.Errorf("commit %d: %+v after %d tests and %d samples", culprit, r, tests, samples)
		}
	}
}

func TestAFaultTooRareForASampleIsFound(t *testing.T) {
	// Commit 3 changes the moves and does no harm.
	r, _, _ := history{n: 8, culprit: 6, sample: func(commit int) Sample { return Sample{fmt.Sprint(commit), fmt.Sprint(commit >= 3)} }}.search()
	if r.Last != 6 {
		t.Errorf("got %+v", r)
	}
}

func TestTestsThatTellNothingEndTheSearch(t *testing.T) {
	if r, tests, _ := (history{n: 8, culprit: 4, test: func(Step, bool) float64 { return 0 }}).search(); r.Confirmed || tests != maxTests {
		t.Errorf("%+v after %d tests", r, tests)
	}
}

// The loss is just the test's bound, at which a test is most often wrong.
func TestTheStatedConfidenceHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sequentialTest := func(_ Step, weak bool) (llr float64) {
		const spread = 0.3
		for math.Abs(llr) < threshold {
			llr += spread*random.NormFloat64() + math.Copysign(spread*spread/2, rightVerdict(Step{}, weak))
		}
		return llr
	}
	const searches = 2000
	var named, right, stated, allTests float64
	for range searches {
		h := history{n: 32, culprit: 1 + random.IntN(32), test: sequentialTest}
		r, tests, _ := h.search()
		allTests += float64(tests)
		if r.Confirmed {
			named, stated = named+1, stated+r.Confidence
			if r.Last == h.culprit {
				right++
			}
		}
	}
	t.Logf("named a commit in %.1f%%, rightly in %.1f%% of those, with a stated confidence of %.1f%% and %.1f tests",
		100*named/searches, 100*right/named, 100*stated/named, allTests/searches)
	if named < 0.93*searches || right/named < Sure || math.Abs(right-stated)/named > 0.015 {
		t.Fail()
	}
}
