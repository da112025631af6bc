package config

import (
	"cmp"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

var limitKeys = &section[spec.Limit]{
	id: "limit", name: "limit", example: "{depth: 4}",
	keys: []key[spec.Limit]{
		{name: "depth", value: store(whole(1, 64), func(l *spec.Limit) *int { return &l.Depth })},
		{name: "nodes", value: store(whole[int64](1, 1e12), func(l *spec.Limit) *int64 { return &l.Nodes })},
		{
			name:  "move_time",
			value: store(duration(), func(l *spec.Limit) *time.Duration { return &l.MoveTime }),
			then: func(r *reader, f field, l *spec.Limit) {
				if watchdog := r.config.Spec.Timeouts.Move; watchdog > 0 && l.MoveTime >= watchdog {
					setting := "timeouts.move"
					if r.source == commandLine {
						setting = "--timeout"
					}
					r.Fail(f.node, "move_time %v would run into the watchdog of %v; raise %s above it", l.MoveTime, watchdog, setting)
				}
			},
		},
		{
			name: "clock", doc: "Time for the whole game, and an increment for each move.",
			value: value[spec.Limit]{
				schema: &schema{Type: "string", Pattern: `^(([0-9.]+(ms|s|m|h))+(\+(0|([0-9.]+(ms|s|m|h))+))?|0\+([0-9.]+(ms|s|m|h))+)$`, Examples: []any{"10s+100ms", "5m"}},
				read:   readClock,
				write: func(l *spec.Limit, _ hider) any {
					if l.Clock <= 0 {
						return nil
					}
					return l.ClockText()
				},
			},
		},
		{
			name: "grace", doc: "How far a time may be overrun. The default is 50ms.",
			value: value[spec.Limit]{
				schema: &schema{AnyOf: []*schema{new(duration().schema), {Const: new(any(0))}}},
				read: func(r *reader, f field, l *spec.Limit) {
					l.Grace = r.DurationOrZero(f.node, f.label)
					if !f.in.Has("move_time") && !f.in.Has("clock") {
						r.Fail(f.node, "grace does nothing without a time; add move_time or clock beside it")
					}
				},
				absent: func(_ *reader, _ yamlread.Fields, l *spec.Limit) {
					if l.Timed() {
						l.Grace = spec.DefaultGrace
					}
				},
				write: func(l *spec.Limit, _ hider) any {
					if !l.Timed() {
						return nil
					}
					return l.Grace.String()
				},
			},
		},
	},
	rules: schema{Description: "The work for one move. The first bound reached ends the move."},
}

// readClock reads a time, or a time and an increment. The increment follows each move, so a clock of 0 starts with
// one increment, without which the first move would have no time.
func readClock(r *reader, f field, l *spec.Limit) {
	main, increment, hasIncrement := strings.Cut(f.node.Value, "+")
	if !hasIncrement {
		l.Clock = r.Duration(f.node, f.label)
		return
	}
	before := r.Mistakes()
	l.Clock = r.DurationOrZero(r.WithText(f.node, main), f.label)
	if r.Mistakes() > before {
		return
	}
	l.Increment = r.DurationOrZero(r.WithText(f.node, increment), "the clock's increment")
	l.Clock = cmp.Or(l.Clock, l.Increment)
	if l.Clock == 0 && r.Mistakes() == before {
		r.Fail(f.node, "this clock has no time at all; write it like 10s+100ms or 0+1s")
	}
}

var timeoutsKeys = &section[spec.Timeouts]{
	id: "timeouts", name: "timeouts", example: "{start: 30s, move: 60s}",
	keys: []key[spec.Timeouts]{
		{
			name: "start", label: "timeouts.start", doc: "For an engine to start and answer.",
			value: store(duration().orElse(30*time.Second), func(t *spec.Timeouts) *time.Duration { return &t.Start }),
		},
		{
			name: "move", label: "timeouts.move", doc: "An engine that takes longer forfeits the game.",
			value: store(duration().orElse(time.Minute), func(t *spec.Timeouts) *time.Duration { return &t.Move }),
			then:  func(r *reader, _ field, _ *spec.Timeouts) { r.moveTimeoutSet = true },
		},
		{
			name: "build", label: "timeouts.build", doc: "For an engine's build on one worker.",
			value: store(duration().showDefault(spec.DefaultBuildTimeout), func(t *spec.Timeouts) *time.Duration { return &t.Build }),
			then: func(_ *reader, _ field, t *spec.Timeouts) {
				if t.Build == spec.DefaultBuildTimeout {
					t.Build = 0 // so that writing the default starts no new run
				}
			},
		},
	},
}

// raiseMoveTimeout lifts the default of timeouts.move above every engine's
// clock, so that an engine may spend its clock as it likes, and for a model.
func (r *reader) raiseMoveTimeout() {
	t := &r.config.Spec
	for _, e := range t.Engines {
		if e.Limit.Clock > 0 && !r.moveTimeoutSet {
			t.Timeouts.Move = max(t.Timeouts.Move, min(yamlread.MaxDuration, e.Limit.LongestMove()))
		}
		if e.IsModel() && !r.moveTimeoutSet {
			t.Timeouts.Move = max(t.Timeouts.Move, modelMoveTimeout)
		}
	}
}
