// Package cores shares a worker's slots and cores out among its games, and
// measures their speed.
package cores

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Share is a worker's slots. A game takes one for each thread of its engines.
type Share struct {
	slots *semaphore.Weighted
	// cores is empty unless games are pinned.
	cores []int

	mu    sync.Mutex
	taken []bool
}

// NewShare deals the slots out over the cores, if any are given.
func NewShare(slots int, cores []int) *Share {
	return &Share{slots: semaphore.NewWeighted(int64(slots)), cores: cores, taken: make([]bool, slots)}
}

// Claim is one goroutine's slots.
type Claim struct {
	share *Share
	home  int
	held  []int
	// Cores are those of the slots, if games are pinned. A change makes a new slice.
	Cores []int
}

// Claim starts with no slots. It takes the one numbered home when it can, so
// that its engines stay where they are.
func (s *Share) Claim(home int) *Claim { return &Claim{share: s, home: home} }

// Hold waits until the claim has just so many slots. Those who wait are served
// in turn, and hold none meanwhile, so a wide game neither starves nor deadlocks.
func (c *Claim) Hold(ctx context.Context, n int) error {
	if n == len(c.held) {
		return nil
	}
	if n > len(c.held) {
		c.keep(0)
		if err := c.share.slots.Acquire(ctx, int64(n)); err != nil {
			return err
		}
	}
	c.keep(n)
	return nil
}

// Release gives every slot back.
func (c *Claim) Release() { c.keep(0) }

// keep gives slots back, or picks those that have been acquired.
func (c *Claim) keep(n int) {
	s := c.share
	s.mu.Lock()
	defer s.mu.Unlock()
	if extra := c.held[min(n, len(c.held)):]; len(extra) > 0 {
		for _, slot := range extra {
			s.taken[slot] = false
		}
		c.held = c.held[:n]
		s.slots.Release(int64(len(extra)))
	}
	for slot := c.home; len(c.held) < n; slot = (slot + 1) % len(s.taken) {
		if !s.taken[slot] {
			s.taken[slot], c.held = true, append(c.held, slot)
		}
	}
	c.Cores = nil
	for i := 0; len(s.cores) > 0 && i < n; i++ {
		c.Cores = append(c.Cores, s.cores[c.held[i]%len(s.cores)])
	}
	slices.Sort(c.Cores)
}
