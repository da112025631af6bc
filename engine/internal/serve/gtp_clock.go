package serve

import (
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// lagReserve is held back from an estimated clock, for delays that only the
// controller can measure.
const lagReserve = 250 * time.Millisecond

// gtpClock is one side's clock: the time left for the next moves, or for the rest
// of the game if moves is 0.
type gtpClock struct {
	enabled bool
	left    time.Duration
	moves   int
	// estimated is true if left comes from timing our own moves, because the
	// controller's reading was too coarse.
	estimated bool
}

func parseClock(left, moves string) (gtpClock, bool) {
	d, ok := parseSeconds(left)
	n, err := strconv.Atoi(moves)
	return gtpClock{enabled: true, left: d, moves: n}, ok && err == nil && n >= 0
}

// update takes the controller's reading from time_left. GTP counts whole seconds,
// so a reading of 0 means only "under one second".
func (c *gtpClock) update(reading gtpClock) {
	if reading.left == 0 && reading.moves == 0 && c.moves == 0 {
		reading.left, reading.estimated = min(c.left, time.Second), true
	}
	*c = reading
}

func (c *gtpClock) spend(d time.Duration) {
	if c.moves == 0 {
		c.left = max(0, c.left-d)
	}
}

// moveTime returns the time to spend on a move in p, or 0 if there is no clock.
func (c *gtpClock) moveTime(bot Bot, p board.Position) time.Duration {
	switch {
	case c.moves > 0:
		return max(time.Microsecond, withReserve(c.left/time.Duration(c.moves)))
	case c.estimated:
		return bot.MoveTime(p, max(0, c.left-lagReserve), 0)
	case c.enabled:
		return bot.MoveTime(p, c.left, 0)
	}
	return 0
}

func (g *gtp) timeSettings(args [3]string) error {
	main, ok := parseClock(args[0], "0")
	overtime, alsoOK := parseClock(args[1], args[2])
	switch {
	case !ok || !alsoOK:
		return errSyntax
	case overtime.left > 0 && overtime.moves == 0: // GTP's way to say that there is no limit
		g.initialClock = gtpClock{}
	case main.left > 0:
		g.initialClock = main
	default:
		g.initialClock = overtime
	}
	g.clocks = [2]gtpClock{g.initialClock, g.initialClock}
	return nil
}
