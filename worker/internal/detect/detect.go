// Package detect finds out how a bot can be played, by asking it for a few moves in every protocol.
package detect

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// grace is how long a candidate that works waits for one that is preferred, and has not yet made a move.
	grace        = 500 * time.Millisecond
	pollInterval = 25 * time.Millisecond
)

// Detector tries bots.
type Detector struct {
	// Timeout bounds each start and each move.
	Timeout time.Duration
	// SetUpOnly leaves out the protocols that cannot give an engine a position.
	SetUpOnly bool
	// NewPlayer makes a player for a config's one engine. Calling closePlayer ends its processes.
	NewPlayer func(*config.Config) (p player.Player, closePlayer func(), err error)
}

// Result is what became of trying a bot.
type Result struct {
	// Attempts has the best attempt in each protocol, in order of preference. It is empty if the bot cannot be run
	// at all, or its settings are wrong; loading or checking it then says why.
	Attempts []*Attempt
	// Nearest is the attempt that got furthest.
	Nearest *Attempt
}

// Works reports whether the bot played all that it was asked in the Nearest attempt.
func (r Result) Works() bool { return r.Nearest != nil && r.Nearest.Err == nil }

// Recognised reports whether the bot speaks the Nearest protocol, though it may have a fault in it.
func (r Result) Recognised() bool {
	a := r.Nearest
	// With nothing nearer, a function or class that the Python host has found is taken to be the bot.
	return a != nil && (a.Err == nil || a.identifies() || a.Started && a.engine.Python != "")
}

// Detect tries each of the ways to run a bot in each protocol. They run side by side, so a bot that waits for ever in
// the wrong ones costs one Timeout in all.
func (d *Detector) Detect(ctx context.Context, ways []config.Entry) (r Result, err error) {
	candidates := slices.DeleteFunc(candidatesFor(ways), func(c *candidate) bool { return d.SetUpOnly && !c.engine.Speaks().Takes.Position })
	if len(candidates) == 0 {
		return r, nil
	}
	s := new(scratch)
	defer s.remove()
	pace := &pace{timeout: d.Timeout}
	winner := d.race(ctx, s, pace, candidates)
	for i, c := range candidates {
		// An engine in the default protocol must not fail only because its own copies kept it from starting in time.
		if winner == nil && c.isDefault() && pace.mayHaveStarved(c, i == 0) {
			c.run(ctx, d, s)
		}
		if c.best != nil && (winner == nil || c == winner) {
			r.Attempts = append(r.Attempts, c.best)
		}
	}
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	r.Nearest = slices.MaxFunc(r.Attempts, func(a, b *Attempt) int { return a.nearness() - b.nearness() })
	for _, a := range r.Attempts {
		if shortage, ok := errors.AsType[*player.MachineError](a.Err); ok {
			return Result{}, shortage // which says nothing about the bot
		}
	}
	return r, nil
}

// race starts the candidates in order, as cores come free, until one is known to be right. It returns that one, if
// any, once all have ended.
func (d *Detector) race(ctx context.Context, s *scratch, pace *pace, candidates []*candidate) (winner *candidate) {
	var running sync.WaitGroup
	defer running.Wait()
	var firstClaim time.Time
	for started := candidates[:0]; ctx.Err() == nil; time.Sleep(pollInterval) {
		ended := !slices.ContainsFunc(started, func(c *candidate) bool { return !c.ended.Load() })
		at := slices.IndexFunc(started, func(c *candidate) bool { return c.claims.Load() })
		switch {
		case at >= 0:
			if firstClaim.IsZero() {
				firstClaim = time.Now()
			}
			isRival := func(c *candidate) bool { return !c.ended.Load() && (c.moved.Load() || time.Since(firstClaim) < grace) }
			if !slices.ContainsFunc(started[:at], isRival) {
				for _, c := range slices.Concat(started[:at], started[at+1:]) {
					c.cancel()
				}
				return started[at]
			}
		case len(started) == len(candidates) && ended:
			return nil
		case pace.allowsAnother(started) && len(started) < len(candidates):
			c := candidates[len(started)]
			own, cancel := context.WithCancel(ctx)
			started, c.began, c.cancel = candidates[:len(started)+1], time.Now(), cancel
			running.Go(func() {
				defer cancel()
				c.run(own, d, s)
				c.took = time.Since(c.began)
				c.ended.Store(true)
			})
		}
	}
	return nil
}
