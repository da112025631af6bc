// Package dispatch keeps track of the workers, decides which jobs they should have, and keeps those jobs
// in the job queue. None of its state needs saving: it all follows from the log and from heartbeats.
package dispatch

import (
	"fmt"
	"maps"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// jobTime is how long a job should take to play.
	jobTime = 250 * time.Millisecond
	// A job of maxJobPairs makes a result of about 150 KB.
	maxJobPairs = 1024
	// A slot plays one job while its previous job awaits the commit and its next job is queued.
	jobsPerSlot = 3
	// A run fails once one of its pairs has been lost maxLosses times.
	maxLosses = 5
)

// Window tracks the jobs of one run that are out, which means queued or with a worker. It does no IO and
// reads no clock.
type Window struct {
	score  *scoring.Score
	plan   *schedule.Plan
	nextID uint64
	// order is that of the repetition at the cursor. pool is from SetPool.
	order jobOrder
	pool  int
	// Every place in order before cursor is finished, out, gathered, waiting in planned, or skipped by holds.
	cursor   int64
	out      map[uint64]*job
	planned  []*job
	gathered map[spec.Key]*spanList
	holds
	// settled counts the jobs that have brought a result.
	settled int
	// inherited has the pairs of the jobs that Inherit took over, which all come before the turn inheritedUntil.
	inherited      pending
	inheritedUntil int64
}

type job struct {
	spans  []wire.Span
	losses int
	// position is the job's place in the queue.
	position uint64
	// taken is when the job was first seen to have left the queue. claimed is when a worker, the holder,
	// last listed the job in a heartbeat.
	taken, claimed time.Time
	holder         string
	// settledBefore is the window's count of settled jobs when this one was taken.
	settledBefore int
	// copied means that the job has no duty to get its pairs played, since a copy has taken that over or the job
	// is a recheck. earlierCopies counts the jobs that had these pairs before this copy.
	copied        bool
	earlierCopies int
	// inherited means that the job went out from an earlier window.
	inherited bool
}

// NewWindow returns a window with no jobs out. Its jobs are numbered from firstID, and those numbers must
// not collide with the jobs of an earlier window, which workers may still hold.
func NewWindow(score *scoring.Score, firstID uint64) *Window {
	return &Window{score: score, plan: score.Plan(), nextID: firstID, cursor: score.FirstOpenTurn(), out: map[uint64]*job{}, gathered: map[spec.Key]*spanList{}}
}

// Asked reports whether any job so far has asked for a pair.
func (w *Window) Asked(pair *referee.Pair) bool {
	turn, ok := w.score.TurnOf(pair)
	return ok && (w.order.placeOf(turn) < max(w.cursor, w.asked) || w.inherited.has(pair.Key, pair.Rep))
}

// Has reports whether a job is out.
func (w *Window) Has(id uint64) bool { return w.out[id] != nil }

// Out counts the jobs that are queued or being played.
func (w *Window) Out() int { return len(w.out) }

// Fill returns the new jobs that are needed to keep so many slots busy, and counts them as out.
func (w *Window) Fill(slots int) (jobs []wire.Job) {
	for len(w.out) < jobsPerSlot*slots {
		if len(w.planned) == 0 {
			w.planJobs(slots)
		}
		if len(w.planned) == 0 {
			break
		}
		j := w.planned[0]
		w.planned = w.planned[1:]
		if j.spans = w.withoutHeld(j.spans); len(j.spans) == 0 {
			continue
		}
		jobs = append(jobs, w.add(j))
	}
	return jobs
}

func (w *Window) add(j *job) wire.Job {
	w.nextID++
	w.out[w.nextID] = j
	return wire.Job{ID: w.nextID, Spans: j.spans, Tagged: true}
}

// planJobs takes at least one job off the schedule, unless nothing can be played now. Jobs shrink
// towards the end, so that all slots finish together.
func (w *Window) planJobs(slots int) {
	end := w.score.TurnLimit()
	most := max(1, min(maxJobPairs, (end-w.cursor)/int64(2*slots)))
	var spans spanList
	var cost time.Duration
	pending := w.pendingAhead()
	for ; !w.allHeld && w.cursor < end && spans.pairs < most && len(w.planned) == 0; w.cursor++ {
		w.chooseOrder()
		turn := w.score.AtTurn(w.order.turnAt(w.cursor))
		p := w.plan.Pairings[turn.Pairing]
		if w.score.Finished[turn.Pairing].Has(turn.Rep) || !w.score.Run().Plays(p) || w.skip(p.Engines) || pending.has(p.Key, turn.Rep) {
			continue
		}
		span := wire.Span{Key: p.Key, Engines: p.Engines}
		if tuning := w.score.Run().Spec.Tune; tuning != nil {
			span.Params = [2]map[string]string{tuning.FormatValues(turn.Bout.Params[p.Engines[0]]), tuning.FormatValues(turn.Bout.Params[p.Engines[1]])}
		}
		if w.pairsAtOnce(p.Engines) > 1 {
			w.gather(p, span, turn.Rep, most)
			continue
		}
		cost += w.cost(p)
		if cost > jobTime && spans.pairs > 0 {
			break
		}
		spans.add(span, turn.Rep)
	}
	if spans.pairs > 0 {
		w.planned = append(w.planned, &job{spans: spans.list})
	}
	if w.cursor == end {
		w.releaseGathered()
	}
}

// cost estimates a pair's time. A pair with an engine that has not played yet fills a whole job. So does one
// with a model, which bounds how far a run can overshoot its token_cap.
func (w *Window) cost(p schedule.Pairing) (cost time.Duration) {
	for _, engine := range p.Engines {
		c := &w.score.Engines[engine]
		if c.Games == 0 || w.score.IsModel(engine) {
			return jobTime
		}
		cost += 2 * c.Think / time.Duration(c.Games)
	}
	return cost + w.score.ScreenTime()
}

// Queued notes where a job from Fill went in the queue.
func (w *Window) Queued(id, position uint64) { w.out[id].position = position }

// Settle closes a job whose result has been committed, and reports whether any pairs were handed back
// unplayed. Such pairs go out again, and the job does not count as lost.
func (w *Window) Settle(id uint64) bool {
	j := w.out[id]
	if j == nil {
		return false
	}
	delete(w.out, id)
	w.settled++
	return !j.copied && w.requeueMissing(j) != nil
}

// Lose closes a job that will bring no result, and has its pairs go out again. It fails once a pair has
// been lost too often.
func (w *Window) Lose(id uint64, cause string) error {
	j := w.out[id]
	if j == nil {
		return nil
	}
	delete(w.out, id)
	if j.copied {
		return nil
	}
	j.losses++
	if first := w.requeueMissing(j); first != nil && j.losses >= maxLosses {
		engines := w.score.Run().Spec.Engines
		return fmt.Errorf("pair %s of %q and %q was lost %d times, the last time because %s",
			first.Key.PairID(first.From), engines[first.Engines[0]].Name, engines[first.Engines[1]].Name, j.losses, cause)
	}
	return nil
}

// requeueMissing splits a job's unfinished pairs into four new jobs, so that a pair that keeps getting
// lost ends up in a job of its own. It returns the first span of those pairs, or nil if all are finished.
func (w *Window) requeueMissing(j *job) *wire.Span {
	var count int64
	w.eachMissing(j, func(wire.Span, int64) { count++ })
	if count == 0 {
		return nil
	}
	var parts []*spanList
	each := (count + 3) / 4
	if j.losses >= maxLosses-1 {
		each = 1
	}
	w.eachMissing(j, func(span wire.Span, rep int64) {
		if len(parts) == 0 || parts[len(parts)-1].pairs == each {
			parts = append(parts, new(spanList))
		}
		parts[len(parts)-1].add(span, rep)
	})
	for _, part := range parts {
		w.planned = append(w.planned, &job{spans: part.list, losses: j.losses})
	}
	return &parts[0].list[0]
}

// eachMissing visits a job's unfinished pairs.
func (w *Window) eachMissing(j *job, visit func(span wire.Span, rep int64)) {
	for _, span := range j.spans {
		at, _ := w.plan.Index(span.Key)
		for rep := max(span.From, w.score.Finished[at].Contiguous); rep < span.To; rep++ {
			if !w.score.Finished[at].Has(rep) {
				visit(span, rep)
			}
		}
	}
}

// spanList gathers pairs into few spans.
type spanList struct {
	list  []wire.Span
	last  map[spec.Key]int
	pairs int64
}

// add appends one repetition of span's pairing, and ignores span's own From and To.
func (s *spanList) add(span wire.Span, rep int64) {
	s.pairs++
	if i, ok := s.last[span.Key]; ok && s.list[i].To == rep && maps.Equal(s.list[i].Params[0], span.Params[0]) && maps.Equal(s.list[i].Params[1], span.Params[1]) {
		s.list[i].To++
		return
	}
	if s.last == nil {
		s.last = map[spec.Key]int{}
	}
	span.From, span.To, s.last[span.Key] = rep, rep+1, len(s.list)
	s.list = append(s.list, span)
}
