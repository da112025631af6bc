package worker

import (
	"cmp"
	"slices"
	"time"
)

// account is an assignment's use of the worker's slots. It needs the worker's lock.
type account struct {
	priority int
	// used is slot time over priority, with a guess for the jobs in play.
	used float64
	// lastJob is that guess.
	lastJob time.Duration
}

func (a *account) charge(slotTime time.Duration) {
	a.used += slotTime.Seconds() / float64(max(1, a.priority))
}

// queue lists the assignments that can be played, those that have had least of
// their share first. The channel closes when the list changes.
func (w *Worker) queue() ([]*assignment, <-chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var list []*assignment
	for _, a := range w.assignments {
		if a.playable() {
			list = append(list, a)
		}
	}
	slices.SortFunc(list, func(a, b *assignment) int { return cmp.Or(cmp.Compare(a.used, b.used), cmp.Compare(a.ID, b.ID)) })
	return list, w.changed
}

// beginJob charges an assignment for a job, and gives the function that corrects
// that at its end. Those that were passed over had no job, and save up no claim.
func (w *Worker) beginJob(a *assignment, passedOver []*assignment) (end func(slots int)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// One that is new, or could not be played, joins where the others are.
	a.used = max(a.used, w.fairTime-catchUp.Seconds())
	w.fairTime = max(w.fairTime, a.used)
	for _, idle := range passedOver {
		idle.used = max(idle.used, a.used)
	}
	guess, began := cmp.Or(a.lastJob, catchUp), time.Now()
	a.charge(guess)
	return func(slots int) {
		w.mu.Lock()
		defer w.mu.Unlock()
		a.lastJob = time.Since(began) * time.Duration(max(1, slots))
		a.charge(a.lastJob - guess)
	}
}

// catchUp is about a job's time, and the most that an assignment is ever owed.
const catchUp = 250 * time.Millisecond
