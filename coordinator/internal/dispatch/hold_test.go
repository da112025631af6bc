package dispatch

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestEveryPairIsPlayedOnceWhileEnginesComeAndGo(t *testing.T) {
	for seed := range uint64(100) {
		rng, w := rand.New(rand.NewPCG(seed, 2)), newWindow(60, "abcd")
		w.score.Run().Spec.Engines[0].Concurrency = 8 * int(seed%2)
		var out []wire.Job
		for !w.score.Complete() {
			if rng.IntN(5) == 0 {
				w.Hold(map[int]string{rng.IntN(6): "busy", rng.IntN(8): "busy"})
			}
			jobs := w.Fill(2)
			for _, job := range jobs {
				if slices.ContainsFunc(job.Spans, func(s wire.Span) bool { return w.isHeld(s.Engines) }) {
					t.Fatalf("seed %d: %v has an engine of %v", seed, job, w.held)
				}
			}
			if out = append(out, jobs...); len(out) == 0 {
				for i, p := range w.plan.Pairings {
					if !w.isHeld(p.Engines) && w.score.Finished[i].Contiguous < 30 {
						t.Fatalf("seed %d: %v does not go on while %v are held", seed, p.Engines, w.held)
					}
				}
				continue
			}
			i := rng.IntN(len(out))
			pairs := pairsOf(out[i], 20*time.Millisecond)
			for _, p := range pairs[:min(len(pairs), rng.IntN(6))] {
				if !w.Asked(&p) || !w.score.Add(&p, scoring.Origin{}) {
					t.Fatalf("seed %d: pair %d was issued twice, or is not wanted", seed, p.Rep)
				}
			}
			w.Settle(out[i].ID)
			out = slices.Delete(out, i, i+1)
		}
	}
}

func TestAnEngineIsHeldOnlyIfItIsBusyOnEveryWorker(t *testing.T) {
	score := newWindow(2, "abc").score
	worker := func(name string, busy map[int]string) Worker {
		return Worker{Heartbeat: wire.Heartbeat{Name: name, Slots: 1, Offers: map[string]wire.Offer{"run": {Busy: busy}}}}
	}
	a := Assess(score.Run(), score, "run", []Worker{worker("one", map[int]string{0: "is away", 1: "is away", 9: "?"}), worker("two", map[int]string{1: "is away", 2: "is away"})})
	check.Equal(t, "busy", a.Busy, map[int]string{1: `on worker one, engine "b" is away`})
}

func TestAJobThatWaitsForABusyEngineIsNotLost(t *testing.T) {
	w, now := newWindow(2, "ab"), time.Now()
	id := w.Fill(1)[0].ID
	lostAfter := func(d time.Duration) int {
		now = now.Add(d)
		return len(w.Overdue(now, math.MaxUint64, map[uint64]Claim{id: {"one", now}}))
	}
	for range 10 {
		check.Equal(t, "lost while it waits", lostAfter(w.deadline()/2), 0)
		w.RestartDeadlines()
	}
	check.Equal(t, "lost once it no longer does", lostAfter(2*w.deadline()), 1)
}
