package dispatch

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/recheck"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// The queue cannot choose a worker, so a replay goes round until the right one takes it, for giveUpAfter at most.
	// It pauses after each triesInARow, which take it past the idle slots in turn. Single tries at a steady pace
	// could meet the same slot every time.
	triesInARow = 64
	tryPause    = 100 * time.Millisecond
	giveUpAfter = 10 * time.Minute
	// maxRounds bounds how often a pair's replays are asked for, since workers of earlier releases play those
	// that are meant for others.
	maxRounds = 4
	// Every job has at least minTags in Avoid, and a replay at most maxTags.
	minTags, maxTags = 2, 256
)

// Rechecker has a share of a run's pairs played again on other workers, and follows up any difference. Its jobs are
// out in the Window like any others. It does no IO and reads no clock.
type Rechecker struct {
	window   *Window
	openings *opening.Source
	sampler
	waiting []*replay
	out     map[uint64]*replay
	// disputes has the pairs whose difference is being explained.
	disputes []*dispute
	// record is the run's with unsaved added, and known has its current differences.
	record, unsaved recheck.Record
	known           []report.Difference
}

// replay is a job that plays pairs again: those of a sample, or the one of a dispute.
type replay struct {
	spans []wire.Span
	cases []*recheck.Case
	// dispute is nil for a sample.
	dispute *dispute
	// worker is the one that should play it, or is empty for any that has not played its pairs.
	worker        string
	tries, rounds int
	first, last   time.Time // when it went out
}

type dispute struct {
	*recheck.Case
	span            wire.Span
	replays, rounds int
}

// NewRechecker returns a Rechecker for the pairs that a window is yet to get, with a share from 0 to 1.
func NewRechecker(window *Window, openings *opening.Source, share float64) *Rechecker {
	r := &Rechecker{
		window: window, openings: openings, out: map[uint64]*replay{}, record: window.score.Run().Rechecks,
		sampler: sampler{share: int64(math.Round(share * wholePair)), played: window.score.Played()},
	}
	r.readRecord()
	return r
}

func (r *Rechecker) readRecord() {
	run := r.window.score.Run()
	r.known = r.record.Current(func(key spec.Key) bool { _, ok := r.window.plan.Index(key); return ok }, run.Voided)
	r.repeats = make([]bool, len(run.Spec.Engines))
	for i := range run.Spec.Engines {
		e := &run.Spec.Engines[i]
		r.repeats[i] = recheck.ShouldRepeat(e) && !r.isUnsteady(e.Name)
	}
}

func (r *Rechecker) isUnsteady(engine string) bool {
	return slices.ContainsFunc(r.known, func(d report.Difference) bool { return d.Cause == report.UnsteadyEngine && d.Engine == engine })
}

func (r *Rechecker) isFalse(worker string) bool {
	return slices.ContainsFunc(r.known, func(d report.Difference) bool { return d.Cause == report.FalseWorker && d.Outlier == worker })
}

// Unsaved returns what has been found since the last call of Saved.
func (r *Rechecker) Unsaved() recheck.Record { return r.unsaved }

// Saved says that Unsaved is in the log.
func (r *Rechecker) Saved() { r.unsaved = recheck.Record{} }

func (r *Rechecker) find(f recheck.Finding) {
	more := &recheck.Record{Findings: []recheck.Finding{f}}
	r.record, r.unsaved = r.record.With(more, math.MaxUint64), r.unsaved.With(more, 0)
	r.readRecord()
}

// Take looks at a verified result before it is committed. It reports true for a replay's, which must not be.
func (r *Rechecker) Take(result wire.Result) bool {
	job := r.out[result.Job]
	if job == nil {
		r.consider(result)
		return false
	}
	delete(r.out, result.Job)
	delete(r.window.out, result.Job)
	if len(result.Pairs) == 0 {
		r.waiting = append(r.waiting, job)
		return true
	} else if job.dispute != nil {
		job.dispute.replays--
	} else if job.cases[0].Workers()[0] == result.Worker {
		r.chooseAgain(job)
		return true
	}
	type pairID struct {
		key spec.Key
		rep int64
	}
	missing := make(map[pairID]*recheck.Case, len(job.cases))
	for _, c := range job.cases {
		missing[pairID{c.Key, c.Rep}] = c
	}
	_ = paircodec.Each(result.Pairs, func(p *referee.Pair, _ []byte) error { // the pairs have been decoded once
		c := missing[pairID{p.Key, p.Rep}]
		delete(missing, pairID{p.Key, p.Rep})
		if c != nil && recheck.Comparable(p) {
			c.Add(result.Worker, p)
			if job.dispute == nil {
				r.compare(c, spanOf(job.spans, p))
			}
		}
		return nil
	})
	r.refund(len(missing))
	return true
}

// Lose drops a job that will bring no result, if it is a replay.
func (r *Rechecker) Lose(id uint64) {
	if job := r.out[id]; job != nil && job.dispute != nil {
		job.dispute.replays--
	}
	delete(r.out, id)
}

// compare counts a pair's first replay, and opens a dispute if that differs for no reason that is known already.
func (r *Rechecker) compare(c *recheck.Case, span wire.Span) {
	different := c.DifferentGames()
	r.unsaved.Games, r.unsaved.DifferentGames = r.unsaved.Games+2, r.unsaved.DifferentGames+different
	if different == 0 {
		return
	}
	f := c.Finding(nil)
	underWay := func(d *dispute) bool {
		return slices.ContainsFunc(d.Workers()[:2], func(worker string) bool { return slices.Contains(f.Workers[:], worker) })
	}
	if r.isUnsteady(f.Engine) || slices.ContainsFunc(f.Workers[:], r.isFalse) || slices.ContainsFunc(r.disputes, underWay) {
		return
	}
	r.disputes = append(r.disputes, &dispute{Case: c, span: span})
}

// followUp asks for the next replays of each dispute that has all that it asked for, or closes it.
func (r *Rechecker) followUp(available func() []string) {
	r.disputes = slices.DeleteFunc(r.disputes, func(d *dispute) bool {
		if d.replays > 0 {
			return false
		}
		wanted := d.Wanted(available())
		if d.rounds == 0 {
			first := d.Finding(nil)
			if r.needsThirdWorker(first.Workers) && !slices.Contains(wanted, "") {
				return true
			}
			r.find(first) // now, since the run or the coordinator may stop before the replays come
		}
		if len(wanted) == 0 || d.rounds == maxRounds {
			r.find(d.Finding(r.known))
			return true
		}
		for _, worker := range wanted {
			r.waiting = append(r.waiting, &replay{spans: []wire.Span{d.span}, cases: []*recheck.Case{d.Case}, dispute: d, worker: worker})
		}
		d.replays, d.rounds = len(wanted), d.rounds+1
		r.refund(-len(wanted)) // later samples wait until the share has made up for these
		return false
	})
}

// needsThirdWorker reports whether one of two workers is known to be false, but not which.
func (r *Rechecker) needsThirdWorker(workers [2]string) bool {
	return slices.ContainsFunc(r.known, func(d report.Difference) bool {
		suspects := d.Suspects()
		return slices.Contains(suspects, workers[0]) && slices.Contains(suspects, workers[1])
	})
}

// Plan works out what to play next, and reports whether any replay is waiting or out. players lists the workers that
// can play the run. Once the run is ending, what is left of the share is spent.
func (r *Rechecker) Plan(now time.Time, players func() []Worker, ending bool) (busy bool) {
	available := func() (names []string) {
		for _, w := range players() {
			if !r.isFalse(w.Name) {
				names = append(names, w.Name)
			}
		}
		return names
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(job *replay) bool {
		if slices.ContainsFunc(available(), job.suits) && (job.tries == 0 || now.Sub(job.first) < giveUpAfter) {
			return false
		} else if job.dispute != nil {
			job.dispute.replays--
		}
		r.refund(len(job.cases))
		return true
	})
	r.followUp(available)
	if job := r.choose(available, ending); job != nil {
		r.waiting = append(r.waiting, job)
	}
	return len(r.waiting)+len(r.out) > 0
}

func (job *replay) suits(worker string) bool {
	if job.worker != "" {
		return worker == job.worker
	}
	return !slices.Contains(job.cases[0].Workers(), worker)
}

// Jobs returns the replays that should go out now, and counts them as out.
func (r *Rechecker) Jobs(now time.Time, players func() []Worker) (jobs []wire.Job) {
	r.waiting = slices.DeleteFunc(r.waiting, func(job *replay) bool {
		if job.tries%triesInARow == 0 && now.Sub(job.last) < tryPause {
			return false
		} else if job.tries == 0 {
			job.first = now
		}
		job.tries, job.last = job.tries+1, now
		sent := r.window.addRecheck(job.spans)
		sent.For, r.out[sent.ID] = job.worker, job
		for _, w := range players() {
			if job.worker == "" && len(sent.Avoid) < maxTags && (!job.suits(w.Name) || r.isFalse(w.Name)) {
				sent.Avoid = append(sent.Avoid, sent.WorkerTag(w.ID))
			}
		}
		jobs = append(jobs, sent)
		return true
	})
	return jobs
}

func (w *Window) addRecheck(spans []wire.Span) wire.Job {
	return w.add(&job{spans: spans, copied: true})
}

// ForgetOtherJobs leaves only the replays in the window, for a run that needs no more games. It returns the position
// of the first replay in a queue that has been taken up to a position, or 0 if none is waiting there.
func (r *Rechecker) ForgetOtherJobs(taken uint64) (first uint64) {
	for id, j := range r.window.out {
		if r.out[id] == nil {
			delete(r.window.out, id)
		} else if j.position > taken && (first == 0 || j.position < first) {
			first = j.position
		}
	}
	return first
}

// Disguise pads the jobs' tags, so that replays and other jobs look alike.
func (r *Rechecker) Disguise(jobs []wire.Job) []wire.Job {
	for i := 0; r.share > 0 && i < len(jobs); i++ {
		for len(jobs[i].Avoid) < minTags {
			jobs[i].Avoid = append(jobs[i].Avoid, rand.Uint32())
		}
	}
	return jobs
}

// Players returns those of the workers that can play an assignment.
func Players(workers []Worker, assignment string) []Worker {
	return slices.DeleteFunc(workers, func(w Worker) bool {
		offer, made := w.Offers[assignment]
		return w.Draining || !made || !offer.AllowsPlay()
	})
}
