package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/python"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
)

// shortClock is how many of a protocol's units of time a clock needs, if its last unit is to matter little.
const shortClock = 10

// Speaks returns the declaration of the engine's protocol. It is zero for a
// built-in, and for a "use" engine that no worker has resolved yet.
func (e *Engine) Speaks() protocol.Protocol {
	if e.Python != "" {
		return python.Protocol
	} else if e.IsService() {
		return e.serviceProtocol()
	}
	if len(e.Dialect) > 0 {
		return e.Dialect.Protocol(e.Protocol)
	}
	p, _ := registry.Lookup(e.Protocol)
	return p
}

// LimitToSend is the part of the engine's limit that goes over its protocol.
// A move time that a placeholder passes on, or a depth that an init line sets,
// is not sent again.
func (e *Engine) LimitToSend() (sent protocol.Limit) {
	takes, l := e.Speaks().Takes, e.Limit
	if takes.Depth && !e.initSetsDepth() {
		sent.Depth = l.Depth
	}
	if takes.Nodes {
		sent.Nodes = l.Nodes
	}
	shortest := max(1, takes.ShortestTime)
	if takes.Clock && l.Clock >= shortest {
		sent.Clock, sent.Increment = l.Clock, l.Increment
	}
	// A turn that stands alone has room for both times, and states them whatever the command has.
	if takes.MoveTime && l.MoveTime >= shortest && (e.Speaks().Stateless || takes.TimeEachTurn || sent.Clock == 0 && !e.usesMoveTime()) {
		sent.MoveTime = l.MoveTime
	}
	return sent
}

// InitLines returns the lines that follow the handshake: those that set the engine's options, by name, and then its init.
func (e *Engine) InitLines() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(e.Options)) {
		if line := e.Speaks().OptionLine; line != nil {
			lines = append(lines, line(name, e.Options[name]))
		}
	}
	return append(lines, e.Init...)
}

func (e *Engine) usesMoveTime() bool { return e.Uses(MoveTimeMS) || e.Uses(MoveTimeS) }

func (e *Engine) initSetsDepth() bool {
	command := e.Speaks().DepthCommand
	return command != "" && strings.Contains("\n"+strings.Join(e.Init, "\n"), "\n"+command)
}

// FitLimit sets the limit of a command or a module to as much of asked as the
// engine can be told, and returns a warning for each part that it cannot. Times
// are kept either way, since the referee enforces them.
func (e *Engine) FitLimit(asked Limit) (warnings []string) {
	warn := func(format string, args ...any) {
		warnings = append(warnings, fmt.Sprintf("engine %q ", e.Name)+fmt.Sprintf(format, args...))
	}
	const dropped = "cannot take a limit on %s over %s and plays at its own settings; pass {%[1]s} in its command or init"
	const notSent = "cannot be told %s over %s, but loses if it overruns it%s"
	p := e.Speaks()
	if p.DefaultMoveTime > 0 && !asked.Timed() && asked.Depth == 0 && asked.Nodes == 0 {
		asked.MoveTime, asked.Grace = p.DefaultMoveTime, cmp.Or(asked.Grace, DefaultGrace)
	}
	asked = asked.orFamily(p.FamilyLimit)
	e.Limit = asked
	if !asked.Timed() {
		e.Limit.Grace = 0
	}
	if e.IsModel() {
		return e.fitModelLimit()
	}
	if p.DefaultDepth > 0 && asked.Depth == 0 && !e.initSetsDepth() {
		e.Limit.Depth = p.DefaultDepth
		if asked.Nodes == 0 || !e.Uses(Nodes) {
			warn("needs a depth over %s, and gets %d; choose one with limit.depth", e.Protocol, p.DefaultDepth)
		}
	}
	sent := e.LimitToSend()
	if asked.Depth > 0 && sent.Depth == 0 && !e.Uses(Depth) {
		e.Limit.Depth = 0
		warn(dropped, Depth, e.Protocol)
	}
	if asked.Nodes > 0 && sent.Nodes == 0 && !e.Uses(Nodes) {
		e.Limit.Nodes = 0
		warn(dropped, Nodes, e.Protocol)
	}
	if asked.MoveTime > 0 && sent.MoveTime == 0 && !e.usesMoveTime() && asked.MoveTime != p.AssumedMoveTime {
		advice := "; pass {move_time} in its command or init"
		if own := p.FamilyLimit.MoveTime; own > asked.MoveTime {
			advice += fmt.Sprintf(", or give it limit: {} for its protocol's own %v", own)
		}
		warn(notSent, "a move_time of "+asked.MoveTime.String(), e.Protocol, advice)
	}
	if asked.Clock > 0 && sent.Clock == 0 {
		warn(notSent, "a clock of "+asked.ClockText(), e.Protocol, "")
	}
	// Any clock can run low, but only a short one is low for much of the game. An increment of a unit keeps it up.
	if unit := p.Takes.TimeLeftUnit; sent.Clock > 0 && sent.Clock < shortClock*unit && sent.Increment < unit {
		warn("is told over %s that it has 0 left whenever its clock of %s is under %v; allow %v or more, add an increment of %[3]v, or use move_time",
			e.Protocol, asked.ClockText(), unit, shortClock*unit)
	}
	return warnings
}

// CheckTimeScale returns an error if scaling the engine's time by factor would
// change whether its protocol can tell it that time.
func (e Engine) CheckTimeScale(factor float64) error {
	before := e.LimitToSend()
	e.Limit = e.Limit.Scaled(factor)
	if factor > 0 && e.LimitToSend().Timed() != before.Timed() {
		return fmt.Errorf("scaling the time of engine %q by %.2f takes it across %v, below which %s cannot tell it; allow more time, or turn scale_time off",
			e.Name, factor, e.Speaks().Takes.ShortestTime, e.Protocol)
	}
	return nil
}

// CheckOpenings returns an error if the engine's protocol cannot begin the
// tournament's games, whose shortest opening has the given number of plies.
func (e *Engine) CheckOpenings(t *Tournament, plies int) error {
	switch p := e.Speaks(); {
	case e.Protocol == "":
	case t.Openings.Positions && !p.Takes.Position && !p.FirstPositionOnly:
		return fmt.Errorf("a %s engine cannot start from the set-up positions in these openings; use openings that are moves, or another protocol for %q", p.Title, e.Name)
	case t.Rules != board.Reversi:
	case !p.Takes.Position:
		return fmt.Errorf("a %s engine cannot start from the empty board of rules: reversi; use rules: othello, or another protocol for %q", p.Title, e.Name)
	case plies < 4 && !p.Stateless:
		return fmt.Errorf("engine %q cannot place the first four discs of rules: reversi over %s; use openings of at least 4 plies", e.Name, e.Protocol)
	}
	return nil
}
