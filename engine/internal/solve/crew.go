package solve

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// fork is a position whose remaining moves any thread may search. It opens only
// after one move has failed, when all the others will probably be needed.
type fork struct {
	parent        *fork
	node          node
	empties, line int
	doubt         uint8
	closed        atomic.Bool // a move passed the line, or a search was stopped

	// Under the crew's lock:
	list          []bitboard.Child
	left, working int
	best          result
}

// abandoned reports whether nobody needs this fork's moves any more.
func (f *fork) abandoned() bool {
	for ; f != nil; f = f.parent {
		if f.closed.Load() {
			return true
		}
	}
	return false
}

func (f *fork) within(ancestor *fork) bool {
	for f != nil && f != ancestor {
		f = f.parent
	}
	return f == ancestor
}

// crew shares out the open forks among threads.
type crew struct {
	sync.Mutex
	changed   sync.Cond
	open      []*fork
	dismissed bool
}

// help has the searchers take moves until the function that it gives is called.
func (c *crew) help(helpers []*searcher) (dismiss func()) {
	c.changed.L, c.dismissed = c, false
	var running sync.WaitGroup
	for _, s := range helpers {
		running.Go(func() {
			c.Lock()
			defer c.Unlock()
			for !c.dismissed {
				if !s.work(nil) {
					c.changed.Wait()
				}
			}
		})
	}
	return func() {
		c.Lock()
		c.dismissed = true
		c.changed.Broadcast()
		c.Unlock()
		running.Wait()
	}
}

// share is the rest of try, with whatever help there is.
func (s *searcher) share(n node, list []bitboard.Child, left, empties, line int, best result) result {
	c, f := s.crew, &s.levels[empties].fork
	*f = fork{parent: s.fork, node: n, empties: empties, line: line, doubt: s.doubt, list: list, left: left, best: best}
	c.Lock()
	defer c.Unlock()
	c.open = append(c.open, f)
	c.changed.Broadcast()
	// While it waits, the owner helps only those who are helping it. Other work
	// could keep it away for long, and would overwrite its levels.
	for {
		if s.work(f) {
			continue
		}
		if f.working == 0 {
			break
		}
		c.changed.Wait()
	}
	c.open = slices.DeleteFunc(c.open, func(open *fork) bool { return open == f })
	s.stopped = f.best.score < line && f.abandoned()
	return f.best
}

// work searches one move of the largest fork within another, and reports
// whether there was one. The crew is locked before and after.
func (s *searcher) work(within *fork) bool {
	var f *fork
	for _, open := range s.crew.open {
		if open.left > 0 && (f == nil || open.empties > f.empties) && open.within(within) && !open.abandoned() {
			f = open
		}
	}
	if f == nil {
		return false
	}
	f.left, f.working = f.left-1, f.working+1
	c, outer := takeBest(f.list), s.fork
	s.crew.Unlock()
	s.fork, s.doubt, s.stopped = f, f.doubt, false
	score := -s.test(f.node.child(c), f.empties-1, -f.line)
	s.fork = outer
	s.crew.Lock()
	if !s.stopped {
		f.best.add(score, c.Square)
	}
	if s.stopped || score > f.line {
		f.closed.Store(true)
	}
	f.working--
	if f.working == 0 {
		s.crew.changed.Broadcast()
	}
	return true
}
