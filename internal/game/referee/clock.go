package referee

import (
	"fmt"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Clock keeps one player's time for one game.
type Clock struct {
	limit spec.Limit
	// left may fall below zero, so that the grace is for the whole game and not for each move.
	left time.Duration
}

// NewClock returns a player's clock as it is at the start of a game.
func NewClock(limit spec.Limit) Clock { return Clock{limit, limit.Clock} }

// Left returns the time left on the clock, which is never negative.
func (c *Clock) Left() time.Duration { return max(0, c.left) }

// Allowance is the longest that the next move may take, grace included.
func (c *Clock) Allowance() time.Duration {
	allowed := time.Duration(math.MaxInt64 / 2)
	if c.limit.MoveTime > 0 {
		allowed = c.limit.MoveTime
	}
	if c.limit.Clock > 0 {
		allowed = min(allowed, c.left)
	}
	return allowed + c.limit.Grace
}

// Charge deducts the time of a move that was made in time, and adds the increment.
func (c *Clock) Charge(took time.Duration) { c.left += c.limit.Increment - took }

// Overrun returns the fault of a player that has used up its Allowance.
func (c *Clock) Overrun() *Fault {
	cause := fmt.Sprintf("no move within its move_time of %v", c.limit.MoveTime)
	if c.limit.Clock > 0 && (c.limit.MoveTime == 0 || c.left < c.limit.MoveTime) {
		cause = fmt.Sprintf("no move within the %v left on its clock of %s", c.Left().Round(time.Millisecond), c.limit.ClockText())
	}
	return &Fault{Termination: Time, Cause: fmt.Sprintf("%s, and %v of grace", cause, c.limit.Grace)}
}
