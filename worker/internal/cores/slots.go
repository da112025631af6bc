// Package cores shares a worker's slots and cores out among its games, and
// measures their speed.
package cores

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Slots hands out a worker's slots. A game takes one slot for each thread of the engine that has more threads.
type Slots struct {
	free *semaphore.Weighted
	// cores is empty unless games are pinned.
	cores []int

	mu    sync.Mutex
	taken []bool
}

// NewSlots spreads the slots over the given cores in turn. With no cores, games are not pinned.
func NewSlots(slots int, cores []int) *Slots {
	return &Slots{free: semaphore.NewWeighted(int64(slots)), cores: cores, taken: make([]bool, slots)}
}

// Claim is the set of slots that one goroutine holds.
type Claim struct {
	slots     *Slots
	preferred int
	held      []int
	// Cores lists the cores of the held slots, if games are pinned. The slice is replaced and never modified, so
	// callers may keep it.
	Cores []int
}

// Claim returns a claim that holds no slots yet. It takes the preferred slot whenever that is free, so that its
// engines stay on the same core.
func (s *Slots) Claim(preferred int) *Claim { return &Claim{slots: s, preferred: preferred} }

// Hold waits until the claim has exactly n slots. Waiting claims are served in order and hold no slots meanwhile,
// so a game that needs many slots neither starves nor deadlocks.
func (c *Claim) Hold(ctx context.Context, n int) error {
	if n == len(c.held) {
		return nil
	}
	if n > len(c.held) {
		c.resize(0)
		if err := c.slots.free.Acquire(ctx, int64(n)); err != nil {
			return err
		}
	}
	c.resize(n)
	return nil
}

// Release gives every slot back.
func (c *Claim) Release() { c.resize(0) }

// resize makes the claim hold n slots. To grow it, the caller must have acquired them from the semaphore.
func (c *Claim) resize(n int) {
	s := c.slots
	s.mu.Lock()
	defer s.mu.Unlock()
	if extra := c.held[min(n, len(c.held)):]; len(extra) > 0 {
		for _, slot := range extra {
			s.taken[slot] = false
		}
		c.held = c.held[:n]
		s.free.Release(int64(len(extra)))
	}
	for slot := c.preferred; len(c.held) < n; slot = (slot + 1) % len(s.taken) {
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
