package dispatch

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// recheckedRun plays a run on workers that take its jobs at random.
type recheckedRun struct {
	config  *spec.Tournament
	workers string // a letter each
	// variant gives a worker's way to play its next pair, where 0 is the true one.
	variant func(worker string) int64
	// old workers play the jobs that are meant for others.
	old bool
	// replayed has the repetition of each pair that was played again.
	replayed []int64
}

func outsideEngines(games int64) *spec.Tournament {
	config := coordtest.Config(games, "x", "y")
	config.Openings = spec.Openings{} // so that any repetition's games suit any other
	for i := range config.Engines {
		config.Engines[i].Builtin, config.Engines[i].Command = "", []string{"bot"}
	}
	return config
}

func (run *recheckedRun) play(t *testing.T) *Rechecker {
	w, rng, now := NewWindow(scoring.New(&tournament.Run{Spec: *run.config}), 0), rand.New(rand.NewPCG(1, 2)), time.Now()
	openings, err := opening.NewSource(run.config.Rules, run.config.Openings, nil)
	check.NoError(t, err)
	r := NewRechecker(w, openings, 0.02)
	players := func() (list []Worker) {
		for _, name := range run.workers {
			list = append(list, Worker{Heartbeat: wire.Heartbeat{ID: "id-" + string(name), Name: string(name)}})
		}
		return list
	}
	var queue []wire.Job
	for ; r.Plan(now, players, w.score.Complete()) || !w.score.Complete(); now = now.Add(time.Second) {
		queue = append(queue, r.Disguise(append(r.Jobs(now, players), w.Fill(len(run.workers))...))...)
		job, worker := queue[0], players()[rng.IntN(len(run.workers))]
		queue = queue[1:]
		check.Equal(t, "tags", len(job.Avoid), minTags)
		result := wire.Result{Job: job.ID, Worker: worker.Name}
		for _, p := range pairsOf(job, 0) {
			if !run.old && !job.Suits(worker.ID, worker.Name) {
				break
			} else if w.score.Finished[0].Has(p.Rep) {
				run.replayed = append(run.replayed, p.Rep)
			}
			var variant int64
			if run.variant != nil {
				variant = run.variant(worker.Name)
			}
			p.Games = coordtest.Play(t, run.config, p.Key, p.Rep+variant<<32).Games
			p.Games[0].Think[0] = jobTime // so that a job is one pair, as with real engines
			result.Pairs = paircodec.Append(result.Pairs, &p)
		}
		if !r.Take(result) {
			check.NoError(t, paircodec.Each(result.Pairs, func(p *referee.Pair, _ []byte) error {
				check.Equal(t, "the pair is new", w.score.Add(p, scoring.Origin{Worker: worker.Name}), true)
				return nil
			}))
			w.Settle(job.ID)
		}
	}
	return r
}

func TestRechecksTakeTheirShareAndNoMore(t *testing.T) {
	timed := outsideEngines(400)
	timed.Engines[1].Limit.MoveTime = time.Second
	for _, c := range []struct {
		run         recheckedRun
		least, most int64
	}{
		{recheckedRun{config: outsideEngines(98), workers: "ab"}, 0, 0},
		{recheckedRun{config: outsideEngines(100), workers: "ab"}, 2, 2},
		{recheckedRun{config: outsideEngines(4000), workers: "abc"}, 60, 80},
		{recheckedRun{config: outsideEngines(8000), workers: "abc", old: true}, 2, 160},
		{recheckedRun{config: outsideEngines(400), workers: "a"}, 0, 0},
		{recheckedRun{config: outsideEngines(400), workers: "aa"}, 0, 0},
		{recheckedRun{config: timed, workers: "ab"}, 0, 0},
	} {
		found := c.run.play(t).Unsaved()
		if found.Games < c.least || 2*int64(len(c.run.replayed)) > c.most || found.DifferentGames > 0 || found.Findings != nil {
			t.Errorf("%d games on %q: %d pairs were replayed, with %+v", c.run.config.Games, c.run.workers, len(c.run.replayed), found)
		}
	}
}

func TestTheSameRunRechecksOtherPairsEachTime(t *testing.T) {
	var picks []int64
	for range 20 {
		run := recheckedRun{config: outsideEngines(100), workers: "ab"}
		run.play(t)
		picks = append(picks, run.replayed...)
	}
	if slices.Sort(picks); len(slices.Compact(picks)) < 5 {
		t.Errorf("the picks were %v", picks)
	}
}

func TestADifferenceIsFollowedUp(t *testing.T) {
	var calls int64
	always := func(string) int64 { calls++; return calls }
	onlyOnB := func(variant func(string) int64) func(string) int64 {
		return func(worker string) int64 {
			if worker != "b" {
				return 0
			}
			return variant(worker)
		}
	}
	otherBuild := onlyOnB(func(string) int64 { return 1 })
	for name, c := range map[string]struct {
		run      recheckedRun
		cause    string
		suspects []string
	}{
		"another build of two":   {recheckedRun{workers: "ab", variant: otherBuild}, report.FalseWorker, []string{"a", "b"}},
		"another build of three": {recheckedRun{workers: "abc", variant: otherBuild}, report.FalseWorker, []string{"b"}},
		"made-up games":          {recheckedRun{workers: "ab", variant: onlyOnB(always)}, report.FalseWorker, []string{"b"}},
		"unsteady engines":       {recheckedRun{workers: "abc", variant: always}, report.UnsteadyEngine, nil},
	} {
		c.run.config = outsideEngines(3000)
		r := c.run.play(t)
		suspects := (&report.Rechecks{Differences: r.known}).AddSuspects(nil)
		slices.Sort(suspects)
		check.Equal(t, name, suspects, c.suspects)
		if !slices.ContainsFunc(r.known, func(d report.Difference) bool { return d.Cause == c.cause }) {
			t.Errorf("%s: found %+v", name, r.known)
		} else if c.cause == report.UnsteadyEngine && !slices.Contains(r.repeats, false) {
			t.Errorf("%s: they are still rechecked", name)
		}
	}
}
