package command

import (
	"testing"

	"github.com/outflank-reversi/outflank/engine/record"
)

func TestAPositionsScoreMustBeExact(t *testing.T) {
	found := solution{Move: "g8", Score: 18}
	for lead, want := range map[int]bool{16: true, 18: false, 20: true} {
		if got := found.contradicts(record.Score{Move: record.BestMove, Lead: lead}); got != want {
			t.Errorf("%+d contradicts +18: %v", lead, got)
		}
	}
}
