package report

import (
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// CountsTest is a sequential test applied to bare counts of results. The
// command sprt prints it.
type CountsTest struct {
	*SPRT
	rating.Estimate
	// LOS is the likelihood that the tested engine is the stronger.
	LOS float64 `json:"los"`
}

// NewCountsTest applies test to counts, which are result's Pairs, or its Singles
// if the games were not paired.
func NewCountsTest(test sprt.Test, result rating.Result, counts []int64) CountsTest {
	var pairs int64
	for _, n := range result.Pairs {
		pairs += n
	}
	return CountsTest{NewSPRT(test, test.LLR(counts), pairs), result.Gap(), result.Superiority()}
}

// Text writes the Elo difference and the verdict for people.
func (c CountsTest) Text() string {
	return GapText(c.Estimate, c.LOS) + c.SPRT.Text("the tested engine", "its opponent")
}
