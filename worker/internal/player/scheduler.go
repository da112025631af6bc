package player

import "iter"

// Scheduler lets one slot keep many games going. The games are coroutines, so only one runs at a time, and an engine
// never thinks on its opponent's time. A game runs until it must wait, and then the next has its turn.
type Scheduler struct {
	current *task
	ready   []*task
	// away counts the tasks that are in await. Each is sent to returned when its wait is over.
	away     int
	returned chan *task
	// idle has the work that was put off until no game can run.
	idle []func()
}

// task is a game's coroutine.
type task struct {
	resume  func() (struct{}, bool)
	suspend func(struct{}) bool
}

// Run calls play n times, with 0 to n-1, and returns when all those calls have.
func (s *Scheduler) Run(n int, play func(i int)) {
	s.returned = make(chan *task, n)
	for i := range n {
		t := new(task)
		// Each coroutine runs to its end, so none needs stopping.
		t.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
			t.suspend = yield
			play(i)
		})
		s.ready = append(s.ready, t)
	}
	for {
		switch {
		case len(s.ready) > 0:
			s.current, s.ready = s.ready[0], s.ready[1:]
			s.current.resume()
		case len(s.returned) > 0, s.away > 0 && len(s.idle) == 0:
			s.ready = append(s.ready, <-s.returned)
			s.away--
		case len(s.idle) > 0:
			work := s.idle[0]
			s.idle = s.idle[1:]
			work()
		default:
			return
		}
	}
}

// await suspends the current game while work runs on another goroutine. The work must not use much CPU: it is a call
// to a service, or a backoff. A nil Scheduler, which has no other game to go on with, simply calls it.
func (s *Scheduler) await(work func()) {
	if s == nil {
		work()
		return
	}
	t := s.current
	s.away++
	go func() {
		work()
		s.returned <- t
	}()
	t.suspend(struct{}{})
}
