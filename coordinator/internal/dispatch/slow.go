package dispatch

import (
	"cmp"
	"slices"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	// A job has fallen behind once slowAfter jobs for each slot have finished since it was taken.
	slowAfter = 4
	// maxCopies keeps a pair that is slow on every worker from taking up all the slots.
	maxCopies = 3
)

// CopySlowJobs has the next Fill give out again the pairs that hold up a sequential test, which can count
// none past them. The first result to come counts. A job is copied if a worker has had it for longer than a job should
// take, and either a slot is idle or the job has fallen behind. It relies on what Overdue has last seen.
func (w *Window) CopySlowJobs(slots int) {
	// A test has two engines. A model's games cost too much to be played twice.
	if !w.score.Run().Spec.Sequential() || w.score.IsModel(0) || w.score.IsModel(1) {
		return
	}
	var slow, copies []*job
	for _, j := range w.out {
		if !j.copied && j.earlierCopies < maxCopies && !j.taken.IsZero() && j.claimed.Sub(j.taken) > wire.JobOverrun {
			slow = append(slow, j)
		}
	}
	slices.SortFunc(slow, func(a, b *job) int { return cmp.Compare(a.spans[0].From, b.spans[0].From) })
	idle := slots - len(w.out) - len(w.planned)
	for _, j := range slow {
		if len(copies) >= idle && w.settled-j.settledBefore < slowAfter*slots {
			continue
		}
		var missing spanList
		w.eachMissing(j, missing.add)
		if missing.pairs > 0 {
			j.copied = true
			copies = append(copies, &job{spans: missing.list, losses: j.losses, earlierCopies: j.earlierCopies + 1})
		}
	}
	w.planned = append(copies, w.planned...)
}
