package worker

import (
	"context"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
)

func TestBuildsTakeASlotOnlyFromTimedGamesWithoutASpareCore(t *testing.T) {
	for spare, want := range map[int][]int{0: {3}, 2: {2, 3}} {
		slots := cores.NewSlots(4-spare, nil)
		b := &buildCores{allowed: []int{0, 1, 2, 3}, spare: spare, slots: 4 - spare, claim: slots.Claim(0)}
		allFree := func() bool {
			ctx, cancel := context.WithTimeout(t.Context(), pullWait)
			defer cancel()
			claim := slots.Claim(0)
			defer claim.Release()
			return claim.Hold(ctx, 4-spare) == nil
		}
		current, endFirst, err := b.reserve(t.Context())
		check.NoError(t, err)
		check.Equal(t, "without timed games", []any{len(current()), allFree()}, []any{0, true})

		endRun, err := b.addTimedRun(t.Context())
		check.NoError(t, err)
		_, endSecond, err := b.reserve(t.Context())
		check.NoError(t, err)
		endFirst()
		check.Equal(t, "beside timed games", []any{current(), allFree()}, []any{want, spare > 0})
		endRun()
		check.Equal(t, "after them", []any{len(current()), allFree()}, []any{0, true})
		endSecond()
	}
}
