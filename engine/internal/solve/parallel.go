package solve

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// splitPoint is a position whose remaining moves any thread may search. It opens
// only after the first move has failed low, when all the others will probably be
// needed (Young Brothers Wait).
type splitPoint struct {
	parent             *splitPoint
	node               node
	empties, threshold int
	selectivity        uint8
	closed             atomic.Bool // a move failed high, or a search was stopped

	// The threadPool's lock guards these fields.
	list                   []bitboard.Child
	movesLeft, busyThreads int
	best                   result
}

// cancelled reports whether this split point or an ancestor is closed, so that its
// remaining moves need no search.
func (sp *splitPoint) cancelled() bool {
	for ; sp != nil; sp = sp.parent {
		if sp.closed.Load() {
			return true
		}
	}
	return false
}

// descendsFrom reports whether sp is ancestor or lies below it. Every split point
// descends from nil.
func (sp *splitPoint) descendsFrom(ancestor *splitPoint) bool {
	for sp != nil && sp != ancestor {
		sp = sp.parent
	}
	return sp == ancestor
}

// threadPool shares the moves of the open split points among threads.
type threadPool struct {
	sync.Mutex
	changed  sync.Cond
	open     []*splitPoint
	stopping bool
}

// startHelpers runs each helper on a goroutine of its own, searching the moves of
// open split points until stop is called.
func (c *threadPool) startHelpers(helpers []*searcher) (stop func()) {
	c.changed.L, c.stopping = c, false
	var running sync.WaitGroup
	for _, s := range helpers {
		running.Go(func() {
			c.Lock()
			defer c.Unlock()
			for !c.stopping {
				if !s.searchSplitMove(nil) {
					c.changed.Wait()
				}
			}
		})
	}
	return func() {
		c.Lock()
		c.stopping = true
		c.changed.Broadcast()
		c.Unlock()
		running.Wait()
	}
}

// split opens a split point for the moves of list that are left, and searches them
// together with any idle threads.
func (s *searcher) split(n node, list []bitboard.Child, left, empties, threshold int, best result) result {
	pool, sp := s.pool, &s.frames[empties].splitPoint
	*sp = splitPoint{parent: s.splitPoint, node: n, empties: empties, threshold: threshold, selectivity: s.selectivity, list: list, movesLeft: left, best: best}
	pool.Lock()
	defer pool.Unlock()
	pool.open = append(pool.open, sp)
	pool.changed.Broadcast()
	// While the owner waits, it works only below its own split point. Other work could
	// keep it away for long, and would overwrite its frames.
	for {
		if s.searchSplitMove(sp) {
			continue
		}
		if sp.busyThreads == 0 {
			break
		}
		pool.changed.Wait()
	}
	pool.open = slices.DeleteFunc(pool.open, func(open *splitPoint) bool { return open == sp })
	s.stopped = sp.best.score < threshold && sp.cancelled()
	return sp.best
}

// searchSplitMove searches one move of the split point with the most empty squares
// at or below ancestor, and reports whether there was such a move. The caller
// holds the pool's lock, which is released during the search.
func (s *searcher) searchSplitMove(ancestor *splitPoint) bool {
	var sp *splitPoint
	for _, open := range s.pool.open {
		if open.movesLeft > 0 && (sp == nil || open.empties > sp.empties) && open.descendsFrom(ancestor) && !open.cancelled() {
			sp = open
		}
	}
	if sp == nil {
		return false
	}
	sp.movesLeft, sp.busyThreads = sp.movesLeft-1, sp.busyThreads+1
	c, outer := takeBest(sp.list), s.splitPoint
	s.pool.Unlock()
	s.splitPoint, s.selectivity, s.stopped = sp, sp.selectivity, false
	score := -s.nullWindow(sp.node.child(c), sp.empties-1, -sp.threshold)
	s.splitPoint = outer
	s.pool.Lock()
	if !s.stopped {
		sp.best.add(score, c.Square)
	}
	if s.stopped || score > sp.threshold {
		sp.closed.Store(true)
	}
	sp.busyThreads--
	if sp.busyThreads == 0 {
		s.pool.changed.Broadcast()
	}
	return true
}
