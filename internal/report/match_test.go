package report

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

func TestAVerdictClaimsNoMoreThanItsBounds(t *testing.T) {
	for _, c := range []struct {
		low, high, llr float64
		want           string
	}{
		{0, 5, 3, "H1 is accepted: a is stronger than b."},
		{2, 5, 3, "H1 is accepted: a is stronger than b, by over 2 Elo."},
		{-5, 0, 3, "H1 is accepted: a is not behind b by as much as 5 Elo."},
		{0, 5, -3, "H0 is accepted: a is not ahead of b by as much as 5 Elo."},
		{-5, 0, -3, "H0 is accepted: a is behind b."},
		{-5, -1, -3, "H0 is accepted: a is behind b, by over 1 Elo."},
		{0, 5, 1, "Undecided: these games cannot tell a lead of 0 Elo from one of 5 Elo."},
	} {
		if got := NewSPRT(sprt.Test{Model: sprt.Logistic, Bounds: [2]float64{c.low, c.high}, Alpha: 0.05, Beta: 0.05}, c.llr, 1).Sentence("a", "b"); got != c.want {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
}

func TestDiscsAndEloDisagreeOnlyIfOneIsClear(t *testing.T) {
	for _, c := range []struct {
		discs, elo float64
		warnings   int
	}{{2, 30, 0}, {0.5, -5, 0}, {2, -5, 1}, {-0.5, 30, 1}} {
		s := SPRT{Margin: &rating.Margin{Mean: c.discs, Low: c.discs - 1, High: c.discs + 1}}
		if got := s.Disagreement(rating.Estimate{Elo: &c.elo, Low: new(c.elo - 10), High: new(c.elo + 10)}); len(got) != c.warnings {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}
