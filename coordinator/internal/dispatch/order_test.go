package dispatch

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// playSlowly plays a window's jobs, of one pair each, and gives their spans in order. pool is asked before each Fill.
func playSlowly(t *testing.T, w *Window, pool func() int) (spans []wire.Span) {
	for !w.score.Complete() {
		w.SetPool(pool())
		jobs := w.Fill(1)
		if len(jobs) == 0 {
			t.Fatalf("no job follows the first %d", len(spans))
		}
		for _, job := range jobs {
			pair := &pairsOf(job, time.Second)[0]
			check.Equal(t, "asked for, and new", []bool{w.Asked(pair), w.score.Add(pair, scoring.Origin{})}, []bool{true, true})
			w.Settle(job.ID)
			spans = append(spans, job.Spans...)
		}
		for i, p := range w.plan.Pairings {
			next := w.score.Finished[i].Contiguous
			check.Equal(t, "asked for a pair that no job had", w.Asked(&referee.Pair{Key: p.Key, Rep: next}), false)
		}
	}
	return spans
}

func TestAFieldThatStaysWarmPlaysInRounds(t *testing.T) {
	for n := 6; n <= 13; n++ {
		spans, last := playSlowly(t, newWindow(6, "abcdefghijklm"[:n]), func() int { return n }), map[int]int{}
		for i, span := range spans {
			for _, engine := range span.Engines {
				if before, played := last[engine]; played && i-before < n/2-1 {
					t.Errorf("of %d engines, engine %d is in jobs %d and %d", n, engine, before, i)
				}
				last[engine] = i
			}
		}
	}
}

func TestALargerFieldKeepsOneEngineInPlay(t *testing.T) {
	for _, span := range playSlowly(t, newWindow(2, "abcdef"), func() int { return 5 })[:5] {
		check.Equal(t, "has the first engine", slices.Contains(span.Engines[:], 0), true)
	}
}

func TestRepetitionsStayWholeWhenPoolsChange(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 2; n <= 7; n++ {
		w := newWindow(20, "abcdefg"[:n])
		for i, span := range playSlowly(t, w, func() int { return rng.IntN(2 * n) }) {
			check.Equal(t, "repetition", span.From, int64(i/len(w.plan.Pairings)))
		}
	}
}

func TestTheSmallestPoolCounts(t *testing.T) {
	w, one := newWindow(2, "abc"), map[string]wire.Offer{"id": {}}
	var workers []Worker
	for _, c := range []struct {
		joins wire.Heartbeat
		want  int
	}{
		{wire.Heartbeat{Slots: 2, Pool: 16, Offers: one}, 16},
		{wire.Heartbeat{Slots: 1, Pool: 1, Offers: map[string]wire.Offer{"id": {Refusal: "no"}}}, 16},
		{wire.Heartbeat{Slots: 3, Pool: 24, Offers: map[string]wire.Offer{"id": {}, "other": {}}}, 12},
		{wire.Heartbeat{Slots: 8, Offers: one}, 0},
	} {
		workers = append(workers, Worker{Heartbeat: c.joins})
		check.Equal(t, "pool", Assess(w.score.Run(), w.score, "id", workers).Pool, c.want)
	}
}
