package referee

import (
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

func TestClock(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		limit     spec.Limit
		moves     []time.Duration
		allowance time.Duration
		overrun   string
	}{
		"move time is not saved up":    {spec.Limit{MoveTime: 100 * ms, Grace: 5 * ms}, []time.Duration{ms, ms}, 105 * ms, "move_time of 100ms, and 5ms of grace"},
		"the increment follows a move": {spec.Limit{Clock: 1000 * ms, Increment: 10 * ms}, []time.Duration{300 * ms, 200 * ms}, 520 * ms, "520ms left on its clock of 1s+10ms"},
		"grace is given once":          {spec.Limit{Clock: 100 * ms, Grace: 50 * ms}, []time.Duration{120 * ms, 20 * ms}, 10 * ms, "the 0s left"},
		"the move time comes first":    {spec.Limit{Clock: 1000 * ms, MoveTime: 100 * ms}, nil, 100 * ms, "move_time"},
		"the clock comes first":        {spec.Limit{Clock: 150 * ms, MoveTime: 100 * ms}, []time.Duration{90 * ms}, 60 * ms, "clock"},
	} {
		clock := NewClock(c.limit)
		for _, took := range c.moves {
			clock.Charge(took)
		}
		if fault := clock.Overrun(); clock.Allowance() != c.allowance || fault.Termination != Time || !strings.Contains(fault.Cause, c.overrun) {
			t.Errorf("%s: %v is allowed, and then %+v", name, clock.Allowance(), fault)
		}
	}
}
