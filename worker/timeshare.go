package worker

import (
	"cmp"
	"slices"
	"time"
)

// typicalJobTime is the estimate for an assignment's first job. It is also the furthest that an assignment's
// usage may lag behind the others'.
const typicalJobTime = 250 * time.Millisecond

// usage is how much of the worker's time an assignment has had. Slots take jobs from the assignment with the least
// usage, so runs share the worker in proportion to their priorities. Worker.mu guards it.
type usage struct {
	priority int
	// seconds is the slot time used, divided by the priority. It includes an estimate for each job in play.
	seconds float64
	// lastJob is the slot time of the last job, and the estimate for the next.
	lastJob time.Duration
}

func (u *usage) charge(slotTime time.Duration) {
	u.seconds += slotTime.Seconds() / float64(max(1, u.priority))
}

// playableByUsage lists the assignments that can be played, least usage first. The channel closes when the set of
// playable assignments may have changed.
func (w *Worker) playableByUsage() ([]*assignment, <-chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var list []*assignment
	for _, a := range w.assignments {
		if a.playable() {
			list = append(list, a)
		}
	}
	slices.SortFunc(list, func(a, b *assignment) int { return cmp.Or(cmp.Compare(a.seconds, b.seconds), cmp.Compare(a.ID, b.ID)) })
	return list, w.playableChanged
}

// beginJob charges an assignment, or judging, an estimate for a job. Calling end, with the slots that the job took, corrects
// the charge. The passedOver assignments had less usage but no job to give, and do not get that time back later.
func (w *Worker) beginJob(a *usage, passedOver []*assignment) (end func(slots int)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// An assignment that is new, or could not be played for a while, starts about level with the others.
	a.seconds = max(a.seconds, w.highestUsage-typicalJobTime.Seconds())
	w.highestUsage = max(w.highestUsage, a.seconds)
	for _, idle := range passedOver {
		idle.seconds = max(idle.seconds, a.seconds)
	}
	estimate, began := cmp.Or(a.lastJob, typicalJobTime), time.Now()
	a.charge(estimate)
	return func(slots int) {
		w.mu.Lock()
		defer w.mu.Unlock()
		a.lastJob = time.Since(began) * time.Duration(max(1, slots))
		a.charge(a.lastJob - estimate)
	}
}
