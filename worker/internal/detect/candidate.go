package detect

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
	"github.com/outflank-reversi/outflank/worker/internal/check"
)

// candidate is one way to run a bot, in one protocol.
type candidate struct {
	entry  config.Entry
	engine *spec.Engine

	began  time.Time
	cancel context.CancelFunc
	// running is set when the bot is about to start, moved at its first legal move, and claims once it is known to
	// speak the protocol.
	running, moved, claims, ended atomic.Bool
	// best and took are valid once it has ended.
	best *Attempt
	took time.Duration
}

// candidatesFor leaves out what the user's own settings rule out, and what cannot be found.
func candidatesFor(ways []config.Entry) (candidates []*candidate) {
	for _, way := range ways {
		entries := []config.Entry{way}
		if way.Python == "" {
			entries = nil
			for _, name := range registry.NamesWithPresets() {
				entries = append(entries, way.With("protocol="+name))
			}
		}
		for _, entry := range entries {
			loaded, err := entry.Load()
			if err == nil && len(loaded.Spec.Engines) == 1 && loaded.Spec.Engines[0].BuildKnown() {
				candidates = append(candidates, &candidate{entry: entry, engine: &loaded.Spec.Engines[0]})
			}
		}
	}
	return candidates
}

func (c *candidate) isDefault() bool { return c.engine.Protocol == registry.Default().Name }

// run tries the protocol, and then any setting that its failure suggests.
func (c *candidate) run(ctx context.Context, d *Detector, s *scratch) {
	try := func(entry config.Entry, hurry []string) *Attempt {
		a := &Attempt{Entry: entry, Hurry: hurry, engine: c.engine}
		d.attempt(ctx, s, a, func(soFar *check.Trial) {
			c.running.Store(true)
			if soFar.Moves > 0 {
				c.moved.Store(true)
			}
			if soFar.Started && hasOwnHandshake(c.engine) {
				c.claims.Store(true)
			}
		})
		return a
	}
	best := try(c.entry, d.hurry(c.entry, c.engine))
	// The referee stops an anytime bot at its time, whatever the grace.
	if best.Hurry != nil && best.Termination() == referee.Time && best.Slowest < d.Timeout {
		best = try(c.entry, nil)
	}
	for _, view := range protocol.Views() {
		if c.engine.View == "" && best.suggestsView() {
			if a := try(c.entry.With("view="+string(view)), best.Hurry); a.Err == nil || a.AtPass {
				best = a
			}
		}
	}
	for _, passes := range c.engine.Speaks().Passes[min(1, len(c.engine.Speaks().Passes)):] {
		if best.AtPass && !c.entry.Sets.Has("passes") {
			if a := try(best.Entry.With("passes="+passes), best.Hurry); a.Err == nil {
				best = a
			}
		}
	}
	c.best = best
	if best.Err == nil {
		c.claims.Store(true)
	}
}

// hasOwnHandshake reports whether no bot gets through the protocol's handshake by chance. A dialect takes almost any
// line for one, and a Python file may have a function that only shares its name with a bot's.
func hasOwnHandshake(e *spec.Engine) bool {
	return slices.Contains(registry.Names(), e.Protocol) && !e.Speaks().NoHandshake
}

// hurry returns settings that tell a bot less time than its protocol's default, which may be minutes. The grace
// keeps a bot that ignores them from losing by them.
func (d *Detector) hurry(entry config.Entry, e *spec.Engine) []string {
	p, limit := e.Speaks(), ""
	switch {
	case entry.Sets.Has("limit"):
	case p.DefaultMoveTime > 0:
		limit = "move_time=100ms"
	case p.Takes.Clock && e.Limit.Clock > 0:
		limit = "clock=10s"
	case p.Takes.MoveTime && e.Limit.MoveTime > 0, e.Python != "":
		limit = "move_time=1s" // some take only whole seconds
	}
	if limit == "" {
		return nil
	}
	return []string{"limit." + limit, "limit.grace=" + d.Timeout.String()}
}

// answeredIllegally reports whether the bot named a square in the protocol's way, but one that it could not play.
func (a *Attempt) answeredIllegally() bool {
	return a.Termination() == referee.IllegalMove && strings.Contains(a.Err.Error(), " illegal")
}

// suggestsView is also true of a bot that refuses a move, or dies of one, in a protocol that is surely its own.
func (a *Attempt) suggestsView() bool {
	return a.Err != nil && !a.AtPass && (a.answeredIllegally() || a.Started && hasOwnHandshake(a.engine) && a.Termination() != referee.Time)
}
