package bisect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/git"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	search "github.com/outflank-reversi/outflank/internal/stats/bisect"
)

// finder takes a search's steps, along the line from the good commit to the bad one and then into merged branches.
type finder struct {
	tester
	repo *git.Repo
	bad  spec.Commit
	// line has the commits after the good one, up to the bad one.
	line []spec.Commit
}

// find is given the match of the bad commit.
func (f *finder) find(c *config.Config) (*report.Bisection, error) {
	f.begin(c)
	test := "a test that is fitted to the loss"
	if t := f.test; f.given {
		test = fmt.Sprintf("an SPRT of %v against %v %s", t.Bounds[0], t.Bounds[1], t.Unit())
	}
	f.say("Searching %s. Each that is tried plays %.7s under %s.", report.Plural(int64(len(f.line)), "commit"), f.good.Hash, test)
	r, err := f.search(f.line)
	if err != nil {
		return nil, err
	}
	found := &report.Bisection{Good: f.good.Hash, Bad: f.bad.Hash, Loss: r.Loss, Candidates: []spec.Commit{}}
	if r.Confirmed {
		found.Candidates, found.Confidence = f.line[r.First-1:r.Last], r.Confidence
		if err := f.enterMerges(found); err != nil {
			return nil, err
		}
		culprit := found.Candidates[len(found.Candidates)-1]
		found.Commit, found.Subject = culprit.Hash, culprit.Subject
	}
	found.Tried = f.tried
	return found, nil
}

// enterMerges searches the branch that a guilty merge has brought in, and so on. The merge stays the answer if the
// branch is as strong as the good commit, or began weaker.
func (f *finder) enterMerges(found *report.Bisection) error {
	for len(found.Candidates) == 1 {
		merge := found.Candidates[0]
		start, branch := f.repo.Merged(merge.Hash, f.good.Hash)
		if branch == nil {
			return nil
		}
		f.say("The loss came with the merge %s, of %s", merge, report.Plural(int64(len(branch)), "commit"))
		line := slices.Concat(branch, []spec.Commit{merge})
		if start.Hash != f.good.Hash {
			line = slices.Insert(line, 0, start)
		}
		r, err := f.search(line)
		if err != nil || !r.Confirmed || line[r.First-1].Hash == start.Hash {
			return err
		}
		found.Candidates, found.Confidence = line[r.First-1:r.Last], found.Confidence*r.Confidence
		if r.Last == len(line) {
			return nil
		}
		found.Merge = merge.Hash
	}
	return nil
}

// search finds the first weak commit of a line. The search counts them from 1.
func (f *finder) search(line []spec.Commit) (search.Result, error) {
	s := search.New(len(line), f.goodSample)
	for step, more := s.Next(); more; step, more = s.Next() {
		commit, r := line[step.Commit-1], s.Result()
		f.suspects = 0
		if r.Confirmed {
			f.suspects = r.Suspects
		}
		err := f.take(s, step, commit)
		if cannot, ok := errors.AsType[unplayable](err); ok && step.Commit < len(line) {
			f.skip(commit, cannot)
			s.Skip(step.Commit)
		} else if ok {
			return r, fmt.Errorf("%s cannot be played: %s", commit, report.PrintableLines(cannot.Error()))
		} else if err != nil {
			return r, err
		}
	}
	return s.Result(), nil
}

func (f *finder) take(s *search.Search, step search.Step, commit spec.Commit) error {
	if step.Test == 0 {
		sample, err := f.sample(commit)
		if err == nil {
			s.Sampled(step.Commit, sample)
		}
		return err
	}
	p, err := f.sequentialTest(commit, step.Test)
	if err == nil {
		s.Tested(step.Commit, p.SPRT.LLR, p.Reason != "") // a test has a reason if its openings are used up
	}
	return err
}
