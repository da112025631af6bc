package report

import (
	"math"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

func TestLengthGoesWithTheSquareOfTheSpread(t *testing.T) {
	test := sprt.Test{Model: sprt.Discs, Bounds: [2]float64{0, 0.5}, Alpha: 0.05, Beta: 0.05}
	typical, doubled := NewTestLength(test, 0), NewTestLength(test, 30)
	// By Wald's approximation, the midway test takes (threshold × spread ÷ width)² pairs.
	want := 2 * math.Pow(math.Log(19)*15/0.5, 2)
	if typical.Spread != 15 || math.Abs(float64(typical.Midway)-want) > 2 || math.Abs(float64(doubled.Midway)-4*want) > 2 {
		t.Errorf("got %+v and %+v, want %.0f games midway and four times that", typical, doubled, want)
	}
	test.Model = sprt.Normalized
	if l := NewTestLength(test, 30); l.Spread != 0 || strings.Contains(l.Text(), "--spread") {
		t.Errorf("normalized Elo needs no spread, but got %+v", l)
	}
}

func TestCountsGiveAVerdict(t *testing.T) {
	test := sprt.Test{Model: sprt.Logistic, Bounds: [2]float64{0, 5}, Alpha: 0.05, Beta: 0.05}
	result := rating.Result{Pairs: [5]int64{100, 200, 400, 400, 200}, Distinct: 1}
	c := NewCountsTest(test, result, result.Pairs[:])
	if c.Pairs != 1300 || math.Abs(*c.Elo-54) > 1 || !strings.HasSuffix(c.Text(), "H1 is accepted: the tested engine is stronger than its opponent.\n") {
		t.Errorf("got %d pairs and:\n%s", c.Pairs, c.Text())
	}
}
