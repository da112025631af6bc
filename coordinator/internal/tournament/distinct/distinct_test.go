package distinct

import (
	"math"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

func TestDistinctIsExactToAMillionThenCloseAndBounded(t *testing.T) {
	const more = 1_400_000
	forward, backward := New(3), New(3)
	for i := range uint64(more) {
		forward.Add(int(i%3), spec.Mix(i))
		forward.Add(int(i/2%3), spec.Mix(i/2))
		backward.Add(int((more-1-i)%3), spec.Mix(more-1-i))
		if i+1 == exactGames && (forward.level != 0 || forward.size != exactGames) {
			t.Fatalf("a million games counted as %d at level %d", forward.size, forward.level)
		}
	}
	if estimate := float64(forward.size << forward.level); math.Abs(estimate/more-1) > 0.01 || forward.size > sampledGames {
		t.Errorf("%d entries estimate %.0f", forward.size, estimate)
	}
	if forward.level != backward.level || !slices.Equal(forward.counts, backward.counts) {
		t.Errorf("the order matters: %v and %v", forward.counts, backward.counts)
	}
}
