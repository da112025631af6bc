package dispatch

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

func newWindow(games int64, engines string) *Window {
	run := &tournament.Run{Spec: spec.Tournament{Games: games, Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second}}}
	for _, name := range engines {
		run.Spec.Engines = append(run.Spec.Engines, spec.Engine{Name: string(name), Builtin: "random"})
	}
	return NewWindow(scoring.New(run), 0)
}

// pairsOf gives a job's pairs as if each engine thought so long a game.
func pairsOf(job wire.Job, think time.Duration) (pairs []referee.Pair) {
	game := referee.Game{Think: [2]time.Duration{think, think}}
	for _, span := range job.Spans {
		for rep := span.From; rep < span.To; rep++ {
			pairs = append(pairs, referee.Pair{Key: span.Key, Rep: rep, Games: [2]referee.Game{game, game}})
		}
	}
	return pairs
}

func TestEveryPairIsPlayedOnceThroughLossesAndRestarts(t *testing.T) {
	for seed := range uint64(100) {
		rng, w := rand.New(rand.NewPCG(seed, 1)), newWindow(200, "abcd")
		var out []wire.Job
		for !w.score.Complete() {
			out = append(out, w.Fill(2)...)
			if len(out) == 0 || len(out) > 2*jobsPerSlot {
				t.Fatalf("seed %d: %d jobs are out after %d pairs", seed, len(out), w.score.Pairs)
			}
			i := rng.IntN(len(out))
			job, fate := out[i], rng.IntN(20)
			out = append(out[:i], out[i+1:]...)
			pairs := pairsOf(job, time.Millisecond)
			switch {
			case fate == 0:
				w, out = NewWindow(w.score, w.nextID), nil
				continue
			case fate == 1:
				if err := w.Lose(job.ID, "test"); err != nil {
					t.Fatal(err)
				}
				continue
			case fate < 6:
				pairs = pairs[:rng.IntN(len(pairs))]
			}
			for _, p := range pairs {
				if !w.score.Add(&p, scoring.Origin{}) {
					t.Fatalf("seed %d: pair %d was issued twice", seed, p.Rep)
				}
			}
			if handedBack := w.Settle(job.ID); handedBack != (fate < 6) {
				t.Fatalf("seed %d: handed back is %v", seed, handedBack)
			}
		}
		if extra := w.Fill(2); len(out)+len(extra) > 0 {
			t.Fatalf("seed %d: jobs are left: %v", seed, extra)
		}
	}
}

func TestJobsAreSizedFromObservedTimes(t *testing.T) {
	for think, want := range map[time.Duration]int{time.Second: 1, time.Millisecond: 62, time.Microsecond: maxJobPairs} {
		w := newWindow(1_000_000, "abc")
		var keys []spec.Key
		for _, job := range w.Fill(1) {
			pairs := pairsOf(job, think)
			if len(pairs) != 1 || pairs[0].Rep != 0 {
				t.Fatalf("before any result a job is %v", job)
			}
			keys = append(keys, pairs[0].Key)
			w.score.Add(&pairs[0], scoring.Origin{})
			w.Settle(job.ID)
		}
		if job := w.Fill(1)[0]; len(pairsOf(job, 0)) != want || len(job.Spans) != min(want, 3) || job.Spans[0].Key != keys[0] {
			t.Errorf("at %v a job is %v, want %d pairs across the pairings", think, job, want)
		}
	}
}

func TestAPairLostFiveTimesFailsTheRunButADrainIsFree(t *testing.T) {
	w := newWindow(2, "ab")
	for range 20 {
		w.Settle(w.Fill(1)[0].ID)
	}
	for losses := 1; losses <= maxLosses; losses++ {
		err := w.Lose(w.Fill(1)[0].ID, "the cause")
		if (err != nil) != (losses == maxLosses) || err != nil && !strings.Contains(err.Error(), "lost 5 times, the last time because the cause") {
			t.Fatalf("loss %d: %v", losses, err)
		}
	}
}

func TestOverdue(t *testing.T) {
	w, start := newWindow(2, "ab"), time.Unix(1000, 0)
	id := w.Fill(1)[0].ID
	w.Queued(id, 10)
	check := func(after time.Duration, taken uint64, claimed bool, want string) {
		t.Helper()
		claims, got := map[uint64]Claim{}, ""
		if claimed {
			claims[id] = Claim{"lab", start.Add(after)}
		}
		for _, loss := range w.Overdue(start.Add(after), taken, claims) {
			got += loss.Cause
		}
		if got != want {
			t.Errorf("after %v: got %q, want %q", after, got, want)
		}
	}
	check(-time.Hour, 9, false, "") // still queued
	check(0, 10, false, "")
	check(6*time.Second, 10, false, "the worker that took it was not heard from")
	check(7*time.Second, 10, true, "")
	check(13*time.Second, 10, false, "worker lab went silent")
	check(time.Hour, math.MaxUint64, true, "worker lab kept it past its deadline")
	w.RestartTimeouts()
	check(2*time.Hour, 10, false, "")
}

func TestAssess(t *testing.T) {
	broken := func(missing bool, engines ...int) *wire.Offer {
		offer := &wire.Offer{Broken: map[int]wire.StartFailure{}}
		for _, engine := range engines {
			offer.Broken[engine] = wire.StartFailure{Cause: "why", Missing: missing}
		}
		return offer
	}
	able, refusing := &wire.Offer{}, &wire.Offer{Refusal: "no trust"}
	for name, c := range map[string]struct {
		offers      []*wire.Offer
		slots       int
		obstacle    string
		unstartable []int
	}{
		"nobody":           {nil, 0, "", nil},
		"one is enough":    {[]*wire.Offer{broken(false, 0), refusing, able, able}, 4, "", nil},
		"not eligible":     {[]*wire.Offer{refusing}, 0, "worker w cannot play it: no trust", nil},
		"still looking":    {[]*wire.Offer{broken(false, 0), nil}, 0, "", nil},
		"broken for all":   {[]*wire.Offer{broken(false, 0, 1), broken(true, 0, 1), refusing}, 0, `engine "b" did not start on worker w: why`, []int{0, 1}},
		"each another":     {[]*wire.Offer{broken(true, 0), broken(true, 1)}, 0, `engine "b" did not start on worker w: why`, nil},
		"played elsewhere": {[]*wire.Offer{broken(true, 2)}, 0, `engine "c" did not start on worker w: why`, nil},
	} {
		w := newWindow(2, "abc")
		w.score.Engines[2].Games = 2
		var workers []Worker
		for _, offer := range c.offers {
			m := Worker{Heartbeat: wire.Heartbeat{Name: "w", Slots: 2}}
			if offer != nil {
				m.Offers = map[string]wire.Offer{"id": *offer}
			}
			workers = append(workers, m)
		}
		o := Assess(w.score.Run(), w.score, "id", workers)
		if o.Slots != c.slots || o.Obstacle != c.obstacle || !reflect.DeepEqual(slices.Sorted(maps.Keys(o.Unstartable)), c.unstartable) {
			t.Errorf("%s: got %+v", name, o)
		}
	}
}

func TestAPairingThatPlaysGamesAtOnceGetsWholeSets(t *testing.T) {
	run := newWindow(200, "abcd").score.Run()
	run.Spec.Engines[0].Concurrency = 64
	w := NewWindow(scoring.New(run), 0)
	var sizes []int
	for !w.score.Complete() {
		jobs := w.Fill(1)
		if len(jobs) == 0 {
			t.Fatalf("no job after %d pairs", w.score.Pairs)
		}
		for _, job := range jobs {
			pairs := pairsOf(job, time.Second)
			if slices.Contains(job.Spans[0].Engines[:], 0) && len(job.Spans) == 1 {
				sizes = append(sizes, len(pairs))
			}
			for _, p := range pairs {
				if !w.score.Add(&p, scoring.Origin{}) {
					t.Fatalf("pair %d was issued twice", p.Rep)
				}
			}
			w.Settle(job.ID)
		}
	}
	if want := append(slices.Repeat([]int{32}, 9), 4, 4, 4); !slices.Equal(sizes, want) {
		t.Errorf("jobs of %v pairs, want %v", sizes, want)
	}
}
