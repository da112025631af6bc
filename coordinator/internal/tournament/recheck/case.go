package recheck

import (
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

// enoughToOutvote is how many plays must agree before a worker that contradicts them each time is called false.
// Two may agree by chance, if an engine is only a little unsteady.
const enoughToOutvote = 3

// Case is a pair, and each play of it. The first is the stored one, and the second is another worker's.
type Case struct {
	Key   spec.Key
	Rep   int64
	Start board.Position
	// Engines has first the one with Black in the first game.
	Engines [2]*spec.Engine

	plays []play
}

// Add takes in a worker's verified play of the pair.
func (c *Case) Add(worker string, p *referee.Pair) { c.plays = append(c.plays, playOf(worker, p)) }

// Workers lists the workers that have played the pair, in the order in which they first did.
func (c *Case) Workers() []string { return workersOf(c.plays) }

// DifferentGames counts the games in which the first two plays differ.
func (c *Case) DifferentGames() (n int64) {
	for i, g := range c.plays[0].games {
		if g != c.plays[1].games[i] {
			n++
		}
	}
	return n
}

func workersOf(plays []play) (workers []string) {
	for i := range plays {
		if !slices.Contains(workers, plays[i].worker) {
			workers = append(workers, plays[i].worker)
		}
	}
	return workers
}

// split returns a worker's plays, and the others.
func (c *Case) split(worker string) (own, others []play) {
	for _, p := range c.plays {
		if p.worker == worker {
			own = append(own, p)
		} else {
			others = append(others, p)
		}
	}
	return own, others
}

func agree(plays []play) bool {
	return !slices.ContainsFunc(plays, func(p play) bool { return p.games != plays[0].games })
}

// Wanted returns the workers, of those that are available, whose replays would help to explain a difference. An
// empty name stands for any worker that has not played the pair.
func (c *Case) Wanted(available []string) (wanted []string) {
	if f := c.Finding(nil); f.Cause == report.UnsteadyEngine || f.Cause == report.FalseWorker && f.Outlier != "" {
		return nil
	}
	played := c.Workers()
	if len(played) < 3 && slices.ContainsFunc(available, func(w string) bool { return !slices.Contains(played, w) }) {
		wanted = append(wanted, "")
		if c.compare(&c.plays[0], &c.plays[1]).certain {
			return wanted
		}
	}
	for _, worker := range played[:2] {
		own, others := c.split(worker)
		// Without a third worker, a steady one plays once more to outvote one that varies.
		outvoting := len(played) == 2 && !agree(others) && len(own) < enoughToOutvote
		if slices.Contains(available, worker) && (len(own) < 2 || outvoting) {
			wanted = append(wanted, worker)
		}
	}
	return wanted
}

// Finding explains, as far as the plays allow, why the first two differ. known has the run's other differences.
func (c *Case) Finding(known []report.Difference) Finding {
	d := c.compare(&c.plays[0], &c.plays[1])
	steady := 0 // of the two workers, those that have repeated themselves
	for i, worker := range d.Workers {
		own, others := c.split(worker)
		if len(own) > 1 && agree(own) {
			steady++
		}
		if !agree(others) || len(others) < 2 || agree(own) && len(workersOf(others)) < 2 {
			continue
		}
		// All other plays agree, and either two workers made them or this worker contradicts itself.
		d.Outlier = worker
		recanted := slices.ContainsFunc(own, func(p play) bool { return p.games == c.plays[1-i].games })
		if d.certain || len(own) > 1 && !recanted && len(others) >= enoughToOutvote {
			d.Cause = report.FalseWorker
		} else if recanted && slices.ContainsFunc(known, d.hasOtherOutlier) {
			d.Cause, d.Outlier = report.UnsteadyEngine, ""
		}
		return Finding{Difference: d.Difference, Key: c.Key}
	}
	if unsteady := c.unsteady(); unsteady != nil && !d.certain {
		d = unsteady
		d.Cause = report.UnsteadyEngine
	} else if d.certain || steady == 2 {
		d.Cause = report.FalseWorker
	}
	return Finding{Difference: d.Difference, Key: c.Key}
}

// hasOtherOutlier reports whether the same engine has strayed on another worker, which one false worker cannot explain.
func (d *difference) hasOtherOutlier(old report.Difference) bool {
	return old.Cause == report.UnknownCause && old.Engine == d.Engine && old.Outlier != "" && old.Outlier != d.Outlier
}

// unsteady returns the first difference between two workers whose engine differs even if any one worker's plays are
// left out, so that no single false worker can be the cause. It returns nil if there is none.
func (c *Case) unsteady() *difference {
	var all []*difference
	for i := range c.plays {
		for j := range i {
			if d := c.compare(&c.plays[j], &c.plays[i]); d != nil && !d.certain {
				all = append(all, d)
			}
		}
	}
	for _, d := range all {
		explains := func(worker string) bool {
			return !slices.ContainsFunc(all, func(o *difference) bool { return o.Engine == d.Engine && !slices.Contains(o.Workers[:], worker) })
		}
		if d.Workers[0] != d.Workers[1] && !slices.ContainsFunc(d.Workers[:], explains) {
			return d
		}
	}
	return nil
}
