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
	// left may fall below zero, so that the grace is not given afresh for each move.
	left time.Duration
}

// NewClock starts a game.
func NewClock(limit spec.Limit) Clock { return Clock{limit, limit.Clock} }

// Left is the time on the clock.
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

// Charge counts a move that was made in time.
func (c *Clock) Charge(took time.Duration) { c.left += c.limit.Increment - took }

// Overrun is the fault of a player that has used up its allowance.
func (c *Clock) Overrun() *Fault {
	cause := fmt.Sprintf("no move within its move_time of %v", c.limit.MoveTime)
	if c.limit.Clock > 0 && (c.limit.MoveTime == 0 || c.left < c.limit.MoveTime) {
		cause = fmt.Sprintf("no move within the %v left on its clock of %s", c.Left().Round(time.Millisecond), c.limit.ClockText())
	}
	return &Fault{Termination: Time, Cause: fmt.Sprintf("%s, and %v of grace", cause, c.limit.Grace)}
}
