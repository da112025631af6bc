package screen

import (
	"fmt"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func tallyOf(times int, scores ...int64) (t Tally) {
	for _, score := range slices.Repeat(scores, times) {
		t.Add(score)
	}
	return t
}

func TestInterval(t *testing.T) {
	for want, tally := range map[string]Tally{
		"2.000 -2.109 6.109":   tallyOf(1, -100, 100, 300, 500),
		"0.000 0.000 0.000":    tallyOf(5, 0),
		"1.500 -64.000 64.000": tallyOf(1, 150),
		"0.000 -64.000 64.000": {},
	} {
		discs, low, high := tally.Interval()
		check.Equal(t, "interval", fmt.Sprintf("%.3f %.3f %.3f", discs, low, high), want)
	}
}

func TestVerdicts(t *testing.T) {
	rare := append(make([]int64, 98), 100, -100)
	for _, c := range []struct {
		name              string
		tally             Tally
		sequential, final string
	}{
		{"no pair", Tally{}, Undecided, Undecided},
		{"no score yet", tallyOf(SilentPairs-1, 0), Undecided, Same},
		{"no score", tallyOf(SilentPairs, 0), Same, Same},
		{"three wide wins", tallyOf(3, 2000), Undecided, Undecided},
		{"a lead that one look accepts", tallyOf(20, 500, -200), Undecided, Better},
		{"a clear lead", tallyOf(100, 500, -200), Better, Better},
		{"a clear deficit", tallyOf(100, -500, 200), Worse, Worse},
		{"level so far", tallyOf(100, 400, -400), Undecided, Undecided},
		{"level", tallyOf(400, 400, -400), Same, Same},
		{"seldom seen", tallyOf(24, rare...), Undecided, Undecided},
		{"seen often enough", tallyOf(25, rare...), Same, Same},
	} {
		check.Equal(t, c.name, [2]string{c.tally.Verdict(), c.tally.FinalVerdict()}, [2]string{c.sequential, c.final})
	}
}

func TestGuard(t *testing.T) {
	won, lost, unclear := tallyOf(10, 100), tallyOf(10, -100), tallyOf(1, -100, -100, 100)
	for _, c := range []struct {
		name, verdict string
		bearingOnWins int64
		results       Tally
		want          string
	}{
		{"all agree", Better, 1, won, Better},
		{"nothing is against it", Better, 0, unclear, Better},
		{"discs that do not win", Better, -1, unclear, Mixed},
		{"lost games", Better, 1, lost, Mixed},
		{"all agree on a loss", Worse, -1, lost, Worse},
		{"discs that do not lose", Worse, 1, unclear, Mixed},
		{"won games", Worse, -1, won, Mixed},
		{"no lead", Same, -1, lost, Same},
		{"no verdict", Undecided, -1, lost, Undecided},
	} {
		check.Equal(t, c.name, Guard(c.verdict, c.bearingOnWins, c.results), c.want)
	}
}
