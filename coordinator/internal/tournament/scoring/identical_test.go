package scoring

import (
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
)

func TestIdenticalPairsAreCountedAndWarnedOf(t *testing.T) {
	s := New(coordtest.Apply(t, nil, tournament.Event{Started: match(100, "a", "b")}).Latest())
	for rep := range int64(10) {
		pair := pairWith(s, 0, rep, [2]int{2, -2})
		if rep != 5 {
			pair.Games[1] = pair.Games[0]
		}
		s.Add(pair, Origin{})
		early := s.Progress().Warnings
		if want := rep == 4 || rep == 9; (len(early) == 1) != want || !slices.Equal(reportOf(t, s).Warnings, early) {
			t.Errorf("after %d pairs the warnings are %q", rep+1, early)
		}
	}
	if r := reportOf(t, s); *r.IdenticalPairs != 9 || !strings.Contains(r.Text(), "the same moves: 9 of 10\n") || s.Decide() != nil {
		t.Error(r.Text())
	}
}

func TestARoundRobinOfTwoIdenticalEnginesIsWarnedOf(t *testing.T) {
	s := New(coordtest.Apply(t, nil, tournament.Event{Started: coordtest.Config(100, "a", "b")}).Latest())
	for rep := range int64(identicalAfter) {
		pair := pairWith(s, 0, rep, [2]int{2, -2})
		pair.Games[1] = pair.Games[0]
		s.Add(pair, Origin{})
	}
	if early := s.Progress().Warnings; len(early) != 1 || !strings.Contains(early[0], "may be the same") {
		t.Errorf("the warnings are %q", early)
	}
}
