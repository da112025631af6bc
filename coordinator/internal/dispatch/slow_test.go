package dispatch

import (
	"math"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

func TestAPairThatHoldsUpATestIsGivenOutAgain(t *testing.T) {
	// With 6 games the other slot soon idles. Without a cap it plays on, and leaves the slow job behind.
	for games, finishedFirst := range map[int64]int{6: 2, 0: 2 * slowAfter} {
		w, now := newWindow(games, "ab"), time.Unix(1000, 0)
		w.score.Run().Spec.SPRT = &sprt.Test{Model: sprt.Normalized, Bounds: [2]float64{0, 1}, Alpha: 0.05, Beta: 0.05}
		w.score.Run().State = report.Running
		queue := w.Fill(2)
		slow, queue := queue[0], queue[1:]
		play := func() {
			for _, p := range pairsOf(queue[0], time.Second) {
				w.score.Add(&p, scoring.Origin{})
			}
			w.Settle(queue[0].ID)
			queue = queue[1:]
		}
		// check lets time pass, and reports whether the slow job's pair has gone out again.
		check := func(after time.Duration) (copied bool) {
			now = now.Add(after)
			w.Overdue(now, math.MaxUint64, map[uint64]Claim{slow.ID: {"slow", now}})
			w.CopySlowJobs(2)
			for _, job := range w.Fill(2) {
				queue, copied = append(queue, job), copied || job.Spans[0].From == 0
			}
			return copied
		}
		check(0)
		for finished := 1; finished <= finishedFirst; finished++ {
			play()
			if copied := check(2 * wire.JobOverrun); copied != (finished == finishedFirst) {
				t.Fatalf("of %d games, after %d jobs: copied is %v", games, finished, copied)
			}
		}
		if p := w.score.Progress(); p.Games != 0 || p.WaitingGames != 2*int64(finishedFirst) || check(time.Second) {
			t.Errorf("got %+v, or a second copy", p)
		}
		if w.Settle(slow.ID) || check(0) {
			t.Error("the pair that was handed back went out a third time")
		}
		for len(queue) > 0 {
			play()
		}
		if p := w.score.Progress(); p.Games <= 2*int64(finishedFirst) || p.WaitingGames != 0 {
			t.Errorf("after the copy: %+v", p)
		}
	}
}

func TestAPairThatIsSlowEverywhereTakesFewSlots(t *testing.T) {
	w, now, claims := newWindow(2, "ab"), time.Unix(1000, 0), map[uint64]Claim{}
	w.score.Run().Spec.SPRT = &sprt.Test{}
	for range 50 {
		for _, job := range w.Fill(64) {
			claims[job.ID] = Claim{}
		}
		now = now.Add(time.Second)
		for id := range claims {
			claims[id] = Claim{"slow", now}
		}
		w.Overdue(now, math.MaxUint64, claims)
		w.CopySlowJobs(64)
	}
	if w.Out() != 1+maxCopies {
		t.Errorf("%d jobs are out", w.Out())
	}
}
