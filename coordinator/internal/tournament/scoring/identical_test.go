package scoring

import (
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/game/referee"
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

// identicalField plays identicalAfter pairs in each pairing of a round robin. change may make a pair's games alike.
func identicalField(t *testing.T, change func(engines [2]int, pair *referee.Pair), names ...string) *Score {
	s := New(coordtest.Apply(t, nil, tournament.Event{Started: coordtest.Config(100, names...)}).Latest())
	for at, p := range s.plan.Pairings {
		for rep := range int64(identicalAfter) {
			pair := pairWith(s, at, rep, [2]int{2, -2})
			change(p.Engines, pair)
			s.Add(pair, Origin{})
		}
	}
	return s
}

func TestIdenticalEnginesInAFieldAreNamed(t *testing.T) {
	s := identicalField(t, func(engines [2]int, pair *referee.Pair) {
		if engines[0]+engines[1] == 2 {
			pair.Games[1] = pair.Games[0]
		}
	}, "a", "b", "c")
	restored, _ := Restore(s.run, s.Snapshot())
	for _, s := range []*Score{s, restored} {
		if early := s.Progress().Warnings; len(early) != 1 || !strings.Contains(early[0], `"a" and "c" may be the same`) {
			t.Errorf("the warnings are %q", early)
		}
	}
	old := s.Snapshot()
	old.IdenticalIn = nil
	if _, fits := Restore(s.run, old); fits {
		t.Error("a snapshot that would lose the warning was used")
	}
}

func TestManyIdenticalEnginesGetFewWarnings(t *testing.T) {
	s := identicalField(t, func(_ [2]int, pair *referee.Pair) { pair.Games[1] = pair.Games[0] }, "a", "b", "c", "d", "e")
	if early := s.Progress().Warnings; len(early) != maxIdenticalShown+1 || !strings.HasPrefix(early[maxIdenticalShown], "more engines") {
		t.Errorf("the warnings are %q", early)
	}
}

func TestEnginesThatFailAlikeAreNotCalledTheSame(t *testing.T) {
	s := identicalField(t, func(_ [2]int, pair *referee.Pair) {
		pair.Games[0].Termination = referee.Crash
		pair.Games[1] = pair.Games[0]
	}, "a", "b", "c")
	if early := s.Progress().Warnings; len(early) != 0 {
		t.Errorf("the warnings are %q", early)
	}
}
