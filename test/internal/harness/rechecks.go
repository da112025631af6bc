package harness

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// CheckSameReport compares a cluster's report with a lone worker's. How many games were rechecked goes by chance,
// but none may differ.
func CheckSameReport(t testing.TB, got, want report.Report) {
	t.Helper()
	if got.Rechecks != nil {
		want.Rechecks = &report.Rechecks{Games: got.Rechecks.Games}
	}
	check.Equal(t, "report", got, want)
}
