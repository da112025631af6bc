package process

import (
	"maps"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/outflank-reversi/outflank/worker/internal/machine"
)

const (
	// The memory is looked at again before programs could fill what is free at fastestGrowth bytes a second.
	fastestGrowth     = 16 << 30
	shortestMemoryGap = 5 * time.Millisecond
	longestMemoryGap  = time.Second
	// othersMemoryGap is the wait after a search of /proc that found the memory held by other processes than programs.
	othersMemoryGap = 100 * time.Millisecond
)

// memoryWatch kills the largest program shortly before the worker's control group is full. Left to the kernel, that
// may end every process of the group, as it does in Kubernetes, and a pod has no way to ask for anything else.
var memoryWatch watchedPrograms

type watchedPrograms struct {
	mu       sync.Mutex
	children map[*child]bool // nil while no goroutine watches
}

func (w *watchedPrograms) add(c *child) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.children == nil {
		w.children = map[*child]bool{}
		go func() {
			for children := w.listOrEnd(); len(children) > 0; children = w.listOrEnd() {
				time.Sleep(keepMemoryFree(children))
			}
		}()
	}
	w.children[c] = true
}

func (w *watchedPrograms) remove(c *child) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.children, c)
}

// listOrEnd returns the running programs. If there are none, the calling goroutine must stop watching.
func (w *watchedPrograms) listOrEnd() []*child {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.children) == 0 {
		w.children = nil
	}
	return slices.Collect(maps.Keys(w.children))
}

// memoryReserve is how much of a limit is kept free, for what programs take between two looks.
func memoryReserve(limit int64) int64 { return min(max(limit/16, 64<<20), limit/4, 1<<30) }

// keepMemoryFree kills a program if it must, and returns how soon to look again.
func keepMemoryFree(children []*child) time.Duration {
	// Asking first means that a program which exits meanwhile cannot cost another its life.
	dying := slices.ContainsFunc(children, func(c *child) bool { return c.outOfMemory.Load() != nil })
	limit, free, ok := machine.MemoryLimit()
	if !ok {
		return longestMemoryGap
	}
	reserve := memoryReserve(limit)
	if dying {
		reserve /= 2 // what it holds is about to be free
	}
	if free < reserve && !killLargest(children, limit) && !dying {
		return othersMemoryGap
	}
	return min(max(time.Duration(float64(free)/fastestGrowth*float64(time.Second)), shortestMemoryGap), longestMemoryGap)
}

// killLargest kills nothing, and reports false, if the programs together hold too little for that to help.
func killLargest(children []*child, limit int64) bool {
	var largest *child
	var most, total int64
	tree := readProcessTree()
	for _, c := range children {
		if c.outOfMemory.Load() != nil {
			continue
		}
		held := machine.MemoryOf(tree.beneath(c.keeperPID))
		total += held
		if held > most {
			largest, most = c, held
		}
	}
	if total <= memoryReserve(limit) {
		return false
	}
	largest.killForMemory(tree, most, limit)
	return true
}

// killForMemory signals the program's processes itself, since they go on growing until a keeper has found them.
func (c *child) killForMemory(tree processTree, held, limit int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper == nil {
		return
	}
	c.outOfMemory.Store(&OutOfMemory{Held: held, Limit: limit, at: time.Since(epoch)})
	for _, pid := range tree.beneath(c.keeperPID) {
		sendSignal(pid, syscall.SIGKILL)
	}
}

// noteKernelsKill records it if the kernel seems to have killed the program for lack of memory. The kernel tells only
// how many processes it has killed, and not which.
func (c *child) noteKernelsKill(ended keeperReport) {
	if !c.killed && signalOf(ended.Status) == syscall.SIGKILL && machine.OOMKills() > c.oomKillsAtStart {
		c.outOfMemory.CompareAndSwap(nil, &OutOfMemory{Held: ended.PeakMemory, Limit: machine.TotalMemory(), at: time.Since(epoch)})
	}
}

func (c *child) memoryKill() *OutOfMemory { return c.outOfMemory.Load() }

// offerToOOMKiller has the kernel take this process, and those that it starts, before the worker when memory runs
// out. Among them the kernel still takes the largest.
func offerToOOMKiller(proc string) {
	_ = os.WriteFile(proc+"/self/oom_score_adj", []byte("1000"), 0) // without it, the kernel goes by size alone
}
