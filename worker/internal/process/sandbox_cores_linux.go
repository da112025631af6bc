package process

import (
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/worker/internal/cores"
)

// coreLoad is shared by all of the worker's sandboxes.
var coreLoad cores.Load

// coreBound keeps a sandbox to as many cores as it has threads. Only the kernel knows of all the machine's work, so it
// places a sandbox until that is seen to run more threads at once. From then on the sandbox is pinned, on each turn to
// the cores that the fewest others have.
type coreBound struct {
	keeperPID, threads int

	mu sync.Mutex
	// pinned is empty while the kernel places the sandbox. assigned is true if the caller chose it, as for --pin.
	pinned   []int
	assigned bool
	// onTurn is true from beginTurn to endTurn. taken is what coreLoad has given for this turn.
	onTurn bool
	taken  []int
}

// assign keeps the sandbox to the caller's cores. An empty list changes nothing.
func (b *coreBound) assign(to []int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(to) > 0 {
		b.assigned = true
		b.moveTo(to)
	}
}

func (b *coreBound) beginTurn() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.onTurn && !b.assigned && len(b.pinned) > 0 {
		b.take(b.pinned)
	}
	b.onTurn = true
}

func (b *coreBound) endTurn() {
	b.mu.Lock()
	defer b.mu.Unlock()
	coreLoad.Return(b.taken)
	b.onTurn, b.taken = false, nil
}

// enforce is given the core of each thread that is running or ready to.
func (b *coreBound) enforce(running []int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.pinned) == 0 && len(running) > b.threads {
		b.take(running)
		if !b.onTurn {
			coreLoad.Return(b.taken)
			b.taken = nil
		}
	} else if len(b.pinned) > 0 && slices.ContainsFunc(running, func(core int) bool { return !slices.Contains(b.pinned, core) }) {
		pinDescendants(b.keeperPID, b.pinned) // a thread began while the others were being moved
	}
}

func (b *coreBound) take(preferred []int) {
	allowed, _ := cores.Allowed() // fails only past 1,024 cores
	b.taken = coreLoad.Take(b.threads, allowed, preferred)
	b.moveTo(b.taken)
}

func (b *coreBound) moveTo(to []int) {
	if !slices.Equal(to, b.pinned) {
		b.pinned = to
		pinDescendants(b.keeperPID, to)
	}
}
