package tournament

import (
	"bytes"
	"encoding/gob"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

func config(games int64, names ...string) *spec.Tournament {
	t := &spec.Tournament{Name: "t", Format: spec.RoundRobin, Rules: board.Othello, Games: games, Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second}}
	for _, name := range names {
		t.Engines = append(t.Engines, spec.Engine{Name: name, Builtin: "random"})
	}
	return t
}

func apply(t *testing.T, h History, events ...Event) History {
	t.Helper()
	for _, e := range events {
		var err error
		if h, err = h.Apply(e, 9); err != nil {
			t.Fatal(err)
		}
	}
	return h
}

func TestDoneIsASet(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var done Done
		model := map[int64]bool{}
		for len(model) < 30 {
			rep := rng.Int64N(30)
			if done.Add(rep) == model[rep] {
				t.Fatalf("adding %d to %v", rep, done)
			}
			model[rep] = true
			for rep := range int64(32) {
				if done.Has(rep) != model[rep] {
					t.Fatalf("%v is wrong about %d", done, rep)
				}
			}
		}
		if done.Watermark != 30 || len(done.Ahead) != 0 {
			t.Fatalf("a full set is %v", done)
		}
	}
}

func TestReportIgnoresOrderAndCopies(t *testing.T) {
	run := apply(t, nil, Event{Started: config(40, "a", "b", "c", "d")}).Latest()
	empty, rng := NewScore(run), rand.New(rand.NewPCG(2, 2))
	var pairs []referee.Pair
	for turn := range empty.Horizon() + 9 { // some past the end
		at, rep := empty.At(turn).Pairing, empty.At(turn).Rep
		p := referee.Pair{Key: empty.Plan().Pairings[at].Key, Rep: rep}
		for i := range p.Games {
			p.Games[i] = referee.Game{Plies: 1, Squares: [64]board.Square{board.Square(rng.IntN(64))}, Margin: 2*rng.IntN(5) - 4}
			if rng.IntN(9) == 0 {
				p.Games[i].Termination, p.Games[i].Margin, p.Games[i].Cause = referee.Crash, 64, p.Key.PairID(rep)
			}
		}
		pairs = append(pairs, p, p)
	}
	var first *report.Report
	for range 20 {
		rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		score := NewScore(run)
		for i := range pairs {
			if score.Add(&pairs[i], Origin{}); i == len(pairs)/2 {
				score = throughSnapshot(t, score)
			}
		}
		r := score.Report()(true, "")
		if first == nil {
			first = r
		}
		if r.Games != 240 || !reflect.DeepEqual(r, first) {
			t.Fatalf("got %s\nthen %s", first.Text(), r.Text())
		}
	}
}

func throughSnapshot(t *testing.T, s *Score) (restored *Score) {
	t.Helper()
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(s); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&data).Decode(&restored); err != nil || !restored.Restore(s.Run()) {
		t.Fatalf("the snapshot did not fit: %v", err)
	}
	return restored
}

func TestDistinctIsExactToAMillionThenCloseAndBounded(t *testing.T) {
	const more = 1_400_000
	forward, backward := newDistinct(3), newDistinct(3)
	for i := range uint64(more) {
		forward.add(int(i%3), spec.Mix(i))
		forward.add(int(i/2%3), spec.Mix(i/2))
		backward.add(int((more-1-i)%3), spec.Mix(more-1-i))
		if i+1 == exactGames && (forward.level != 0 || forward.size != exactGames) {
			t.Fatalf("a million games counted as %d at level %d", forward.size, forward.level)
		}
	}
	if estimate := float64(forward.size << forward.level); math.Abs(estimate/more-1) > 0.01 || forward.size > sampledGames {
		t.Errorf("%d entries estimate %.0f", forward.size, estimate)
	}
	if forward.level != backward.level || !slices.Equal(forward.counts, backward.counts) {
		t.Errorf("the order matters: %v and %v", forward.counts, backward.counts)
	}
}

func TestSubmitJoinsReopensOrReplaces(t *testing.T) {
	first, second := config(2, "a", "b", "c"), config(4, "a", "b", "c")
	var h History
	var whole bool
	submit := func(c *spec.Tournament, events, runs int) {
		t.Helper()
		decided := h.Submit(c, whole)
		if h = apply(t, h, decided...); len(decided) != events || len(h) != runs {
			t.Fatalf("got %+v and %d runs", decided, len(h))
		}
	}
	submit(first, 1, 1)
	submit(first, 0, 1)
	submit(second, 2, 2)
	if old := h[0]; old.State != report.Cancelled || old.Reason != "replaced by t@2" || old.Until == 0 {
		t.Errorf("the first run is %+v", old)
	}
	h = apply(t, h, h.Latest().Withdraw(map[int]string{1: "b broke"}))
	if got := NewScore(h.Latest()).planned(); got != 2 {
		t.Errorf("%d pairs are planned without b", got)
	}
	h = apply(t, h, h.Latest().Withdraw(map[int]string{2: "c broke"}))
	if run := h.Latest(); run.State != report.Failed || run.Reason != "c broke" {
		t.Errorf("with one engine left the run is %+v", run)
	}
	submit(second, 1, 2)
	if run := h.Latest(); run.State != report.Running || NewScore(run).planned() != 6 {
		t.Errorf("reopened, the run is %+v", run)
	}
	h = apply(t, h, h.Latest().Withdraw(map[int]string{1: "b broke"}))
	submit(second, 1, 2) // b gets another try at once
	h, whole = apply(t, h, Event{Ended: &Ended{State: report.Finished}}), true
	submit(second, 0, 2)
	whole = false // the store was damaged
	submit(second, 1, 2)
	h = apply(t, h, Event{Ended: &Ended{State: report.Finished}})
	submit(first, 1, 3)
}
