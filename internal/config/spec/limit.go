package spec

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

const (
	// DefaultGrace covers the engine's own lag between deciding and writing.
	DefaultGrace = 50 * time.Millisecond
	// NBoard engines may refuse to move until they are given a depth.
	defaultNBoardDepth = 8
	// CodinGame's bots are written for this time a move.
	codinGameMoveTime = 150 * time.Millisecond
)

// Limit bounds an engine's work. A zero field sets no bound.
type Limit struct {
	Depth    int           `json:"depth,omitempty"`
	Nodes    int64         `json:"nodes,omitempty"`
	MoveTime time.Duration `json:"move_time,omitempty"`
	// Clock is for the whole game, and gains Increment after each move.
	Clock     time.Duration `json:"clock,omitempty"`
	Increment time.Duration `json:"increment,omitempty"`
	// Grace is how far MoveTime or Clock may be overrun.
	Grace time.Duration `json:"grace,omitempty"`
}

// Timed reports whether the limit has a time in it.
func (l Limit) Timed() bool { return l.MoveTime > 0 || l.Clock > 0 }

// Longest is a whole number of seconds past any move that the times allow, or 0 without them.
func (l Limit) Longest() time.Duration {
	const moves = 60
	if !l.Timed() {
		return 0
	}
	return (cmp.Or(l.MoveTime, l.Clock+moves*l.Increment) + l.Grace).Truncate(time.Second) + time.Second
}

// PerMove is the part that the built-ins take.
func (l Limit) PerMove() engine.Limit {
	return engine.Limit{Depth: l.Depth, Nodes: l.Nodes, MoveTime: l.MoveTime}
}

// Scaled multiplies the times that an engine may think for.
func (l Limit) Scaled(factor float64) Limit {
	for _, d := range []*time.Duration{&l.MoveTime, &l.Clock, &l.Increment} {
		*d = time.Duration(float64(*d) * factor).Round(time.Microsecond)
	}
	return l
}

// ClockText writes the clock as a config does.
func (l Limit) ClockText() string {
	if l.Increment == 0 {
		return l.Clock.String()
	}
	return fmt.Sprintf("%v+%v", l.Clock, l.Increment)
}

// BuiltinLimit gives the part of a limit that a built-in keeps, or its default.
func BuiltinLimit(b engine.Builtin, asked Limit) Limit {
	perMove := asked.PerMove()
	if asked.Clock > 0 && asked.MoveTime == 0 {
		perMove.MoveTime = asked.Clock // so that no default is filled in
	}
	kept := b.Limit(perMove)
	if kept == (engine.Limit{}) {
		return Limit{}
	}
	return Limit{Depth: kept.Depth, Nodes: kept.Nodes, MoveTime: asked.MoveTime, Clock: asked.Clock, Increment: asked.Increment}
}

// Told is the part of an outside engine's limit that goes over its protocol.
// What a placeholder passes on is not sent again.
func (e *Engine) Told() (told Limit) {
	l := e.Limit
	if e.Protocol == NBoard && !e.initSetsDepth() {
		told.Depth = l.Depth
	}
	// Both protocols count in whole seconds.
	switch {
	case e.Protocol == CodinGame:
	case l.Clock >= time.Second:
		told.Clock, told.Increment = l.Clock, l.Increment
	case l.MoveTime >= time.Second && e.Protocol == GTP && !e.usesMoveTime():
		told.MoveTime = l.MoveTime
	}
	return told
}

func (e *Engine) usesMoveTime() bool { return e.Uses(MoveTimeMS) || e.Uses(MoveTimeS) }

func (e *Engine) initSetsDepth() bool {
	return strings.Contains("\n"+strings.Join(e.Init, "\n"), "\nset depth ")
}

// Fit gives an outside engine what it can take of a limit, and a warning for
// each part that it cannot. Times bind it whether or not it can be told them.
func (e *Engine) Fit(asked Limit) (warnings []string) {
	warn := func(format string, args ...any) {
		warnings = append(warnings, fmt.Sprintf("engine %q ", e.Name)+fmt.Sprintf(format, args...))
	}
	const untaken = "cannot take a limit on %s over %s and plays at its own settings; pass {%[1]s} in its command or init"
	const untold = "cannot be told %s over %s, but loses if it overruns it%s"
	if e.Limit = asked; !asked.Timed() {
		e.Limit.Grace = 0
	}
	if e.Protocol == NBoard && asked.Depth == 0 && !e.initSetsDepth() {
		e.Limit.Depth = defaultNBoardDepth
		warn("needs a depth over nboard, and gets %d; choose one with limit.depth", defaultNBoardDepth)
	}
	told := e.Told()
	if asked.Depth > 0 && told.Depth == 0 && !e.Uses(Depth) {
		e.Limit.Depth = 0
		warn(untaken, Depth, e.Protocol)
	}
	if asked.Nodes > 0 && !e.Uses(Nodes) {
		e.Limit.Nodes = 0
		warn(untaken, Nodes, e.Protocol)
	}
	if asked.MoveTime > 0 && told.MoveTime == 0 && !e.usesMoveTime() && (e.Protocol != CodinGame || asked.MoveTime != codinGameMoveTime) {
		warn(untold, "a move_time of "+asked.MoveTime.String(), e.Protocol, "; pass {move_time} in its command or init")
	}
	if asked.Clock > 0 && told.Clock == 0 {
		warn(untold, "a clock of "+asked.ClockText(), e.Protocol, "")
	}
	return warnings
}

// CanScale says why an engine would no longer be told its time once that is scaled, if so.
func (e Engine) CanScale(factor float64) error {
	told := e.Told()
	if e.Limit = e.Limit.Scaled(factor); e.Protocol != "" && factor > 0 && e.Told().Timed() != told.Timed() {
		return fmt.Errorf("scaling the time of engine %q by %.2f takes it across 1s, below which %s cannot tell it; allow more time, or turn scale_time off", e.Name, factor, e.Protocol)
	}
	return nil
}

// CanStart says why an outside engine cannot take over a game after an opening
// of so many plies, if it cannot.
func (e *Engine) CanStart(t *Tournament, plies int) error {
	switch {
	case e.Protocol == GTP && t.Openings.Positions:
		return fmt.Errorf("a GTP engine cannot start from the set-up positions in these openings; use openings that are moves, or another protocol for %q", e.Name)
	case t.Rules == board.Othello || e.Protocol == "":
	case e.Protocol == GTP:
		return fmt.Errorf("a GTP engine cannot start from the empty board of rules: reversi; use rules: othello, or another protocol for %q", e.Name)
	case plies < 4:
		return fmt.Errorf("engine %q cannot place the first four discs of rules: reversi over %s; use openings of at least 4 plies", e.Name, e.Protocol)
	}
	return nil
}
