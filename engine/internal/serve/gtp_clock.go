package serve

import (
	"strconv"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// unseen is kept back from our own count, for delays that only the controller can time.
const unseen = 250 * time.Millisecond

// gtpClock is a time for so many moves, or for all if that is 0.
type gtpClock struct {
	set   bool
	left  time.Duration
	moves int
	// counted is true if left is by our own count alone.
	counted bool
}

func readClock(left, moves string) (gtpClock, bool) {
	d, ok := seconds(left)
	n, err := strconv.Atoi(moves)
	return gtpClock{set: true, left: d, moves: n}, ok && err == nil && n >= 0
}

// tell takes the controller's reading. That is in whole seconds, so 0 means only "under one".
func (c *gtpClock) tell(told gtpClock) {
	if told.left == 0 && told.moves == 0 && c.moves == 0 {
		told.left, told.counted = min(c.left, time.Second), true
	}
	*c = told
}

func (c *gtpClock) spend(d time.Duration) {
	if c.moves == 0 {
		c.left = max(0, c.left-d)
	}
}

// moveTime is 0 without a clock.
func (c *gtpClock) moveTime(bot Bot, p board.Position) time.Duration {
	switch {
	case c.moves > 0:
		return max(time.Microsecond, c.left/time.Duration(c.moves)*9/10)
	case c.counted:
		return bot.Share(p, max(0, c.left-unseen), 0)
	case c.set:
		return bot.Share(p, c.left, 0)
	}
	return 0
}

func (g *gtp) timeSettings(args [3]string) error {
	main, ok := readClock(args[0], "0")
	overtime, alsoOK := readClock(args[1], args[2])
	switch {
	case !ok || !alsoOK:
		return errSyntax
	case overtime.left > 0 && overtime.moves == 0: // GTP's way to say that there is no limit
		g.setting = gtpClock{}
	case main.left > 0:
		g.setting = main
	default:
		g.setting = overtime
	}
	g.clocks = [2]gtpClock{g.setting, g.setting}
	return nil
}
