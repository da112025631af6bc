package spec

import (
	"cmp"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// DefaultGrace covers an engine's lag between choosing a move and writing it.
const DefaultGrace = 50 * time.Millisecond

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

// Timed reports whether the limit has a move time or a clock.
func (l Limit) Timed() bool { return l.MoveTime > 0 || l.Clock > 0 }

// LongestMove returns a time, in whole seconds, that is longer than any one move
// can take under the limit. It is 0 for a limit with no time.
func (l Limit) LongestMove() time.Duration {
	const moves = 60
	if !l.Timed() {
		return 0
	}
	return (cmp.Or(l.MoveTime, l.Clock+moves*l.Increment) + l.Grace).Truncate(time.Second) + time.Second
}

// orFamily fills in the depth and the time that l lacks from those of a family of engines.
func (l Limit) orFamily(family protocol.Limit) Limit {
	l.Depth = cmp.Or(l.Depth, family.Depth)
	if !l.Timed() && family.Timed() {
		l.MoveTime, l.Clock, l.Increment, l.Grace = family.MoveTime, family.Clock, family.Increment, DefaultGrace
	}
	return l
}

// PerMove returns the part of the limit that a built-in takes for one move.
func (l Limit) PerMove() engine.Limit {
	return engine.Limit{Depth: l.Depth, Nodes: l.Nodes, MoveTime: l.MoveTime}
}

// Scaled returns the limit with its move time, clock and increment multiplied by factor.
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

// BuiltinLimit returns the part of a limit that a built-in uses, or else the built-in's default limit.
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
