package schedule

import (
	"slices"
	"sort"
)

// RepSet is a set of repetitions, which stays small while they are added roughly in order. In a set of
// finished pairs each gap is a job that is still out, which bounds the number of gaps.
type RepSet struct {
	// Contiguous counts the repetitions from 0 that are in the set without a gap.
	Contiguous int64
	// Ranges has the rest, sorted and not touching, each from its first repetition to just past its last.
	Ranges [][2]int64
}

// Has reports whether rep is in the set.
func (s *RepSet) Has(rep int64) bool {
	if rep < s.Contiguous {
		return true
	}
	i := s.firstEndingAt(rep + 1)
	return i < len(s.Ranges) && s.Ranges[i][0] <= rep
}

// End returns the number after the highest in the set, or 0 if the set is empty.
func (s *RepSet) End() int64 {
	if n := len(s.Ranges); n > 0 {
		return s.Ranges[n-1][1]
	}
	return s.Contiguous
}

// firstEndingAt returns the index of the first range that ends at or after end.
func (s *RepSet) firstEndingAt(end int64) int {
	return sort.Search(len(s.Ranges), func(i int) bool { return s.Ranges[i][1] >= end })
}

// Add puts rep in the set, and reports whether it was new.
func (s *RepSet) Add(rep int64) bool {
	if s.Has(rep) {
		return false
	}
	switch i := s.firstEndingAt(rep); {
	case rep == s.Contiguous:
		s.Contiguous++
		if len(s.Ranges) > 0 && s.Ranges[0][0] == s.Contiguous {
			s.Contiguous = s.Ranges[0][1]
			s.Ranges = slices.Delete(s.Ranges, 0, 1)
		}
	case i == len(s.Ranges) || s.Ranges[i][0] > rep+1:
		s.Ranges = slices.Insert(s.Ranges, i, [2]int64{rep, rep + 1})
	case s.Ranges[i][0] == rep+1:
		s.Ranges[i][0] = rep
	case i+1 < len(s.Ranges) && s.Ranges[i+1][0] == rep+1:
		s.Ranges[i][1] = s.Ranges[i+1][1]
		s.Ranges = slices.Delete(s.Ranges, i+1, i+2)
	default:
		s.Ranges[i][1]++
	}
	return true
}
