package simulation

import (
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// configure fills in what a format needs.
func configure(t *spec.Tournament) *spec.Tournament {
	switch t.Format {
	case spec.Swiss, spec.Ladder:
		t.Rounds = map[string]int{spec.Swiss: 5, spec.Ladder: len(t.Engines)}[t.Format]
	case spec.Adaptive:
		t.Games, t.Adaptive = 0, &spec.AdaptiveSettings{Precision: 60, Budget: 4000}
	case spec.Screen:
		t.Games, t.Screen = 0, spec.NewScreenMethod()
		t.Engines[1].Limit.Depth = 1 // two engines with the same settings would be the same at once
	case spec.Tune:
		t.Games, t.Tune = 400, &spec.Tuning{Block: 20, Params: []spec.Param{{Name: "x", Start: 1, Max: 9, Step: 1}}}
	}
	return t
}

func eachFormat(t *testing.T, test func(t *testing.T, w *world, config func(seed int) *spec.Tournament)) {
	for _, format := range spec.Formats() {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			w := &world{elo: spread(7, 300), openings: 150, workers: []int{1, 1, 1}}
			switch format {
			case spec.Match:
				w.elo = []float64{20, 0}
			case spec.Screen:
				w.elo = []float64{120, 0}
			case spec.Tune:
				w.elo = []float64{20, 0}
				w.tuned = func(params map[string]string) float64 { x, _ := strconv.ParseFloat(params["x"], 64); return 50 * x }
			}
			test(t, w, func(seed int) *spec.Tournament {
				config := configure(w.config(format, 12, seed))
				if format == spec.Match {
					config.Games, config.SPRT = 0, &sprt.Test{Model: sprt.Models()[seed%3], Bounds: [2]float64{0, []float64{40, 40, 3}[seed%3]}, Alpha: 0.05, Beta: 0.05}
				}
				return config
			})
		})
	}
}

// seeds returns how many configs of each format to try. Three cover the models of a sequential test.
func seeds() int {
	if testing.Short() {
		return 3
	}
	return trials(9)
}

func restarting(t *testing.T, w *world, arrival int) *cluster {
	c := w.cluster(t, arrival)
	c.restarts = true
	return c
}

func same(t *testing.T, got, want *report.Report) {
	t.Helper()
	if !reflect.DeepEqual(got, want) || got.State != report.Finished || got.Games == 0 {
		t.Fatalf("got %s\nwant %s", got.Text(), want.Text())
	}
}

func TestArrivalOrderAndRestartsChangeNothing(t *testing.T) {
	eachFormat(t, func(t *testing.T, w *world, config func(int) *spec.Tournament) {
		for seed := range seeds() {
			want := w.cluster(t, -1).run(config(seed))
			for arrival := range 3 {
				c := restarting(t, w, arrival)
				same(t, c.run(config(seed)), want)
				c.replay()
				same(t, c.report(""), want)
				var exported int64
				for i := range c.log {
					if _, ok := c.score.Order(&c.log[i].pair, c.log[i].from); ok {
						exported += 2
					}
				}
				if exported != want.Games {
					t.Fatalf("%d games would be exported, of %d", exported, want.Games)
				}
			}
		}
	})
}

func TestVoidingAWorkerUndoesAllThatFollowedFromIt(t *testing.T) {
	eachFormat(t, func(t *testing.T, w *world, config func(int) *spec.Tournament) {
		for seed := range seeds() {
			want := w.cluster(t, -1).run(config(seed))
			w.cheats = map[string]float64{"w1": 2000}
			c := restarting(t, w, seed)
			if reflect.DeepEqual(c.run(config(seed)), want) && c.score.Workers.Pairs["w1"] > 40 {
				t.Fatal("the cheat changed nothing")
			}
			w.cheats = nil
			c.record(tournament.Event{Voided: &tournament.Voided{Worker: "w1"}})
			got := c.finish()
			c.replay()
			if want.Format != spec.Adaptive {
				same(t, got, want)
			} else if at := slices.IndexFunc(got.Standings, func(s report.Standing) bool { return s.Name == "0" }); *got.Standings[at].Elo > w.elo[0]+100 {
				t.Fatalf("the cheat still shows: %s", got.Text())
			}
			same(t, c.report(""), got)
		}
	})
}

func TestTheOthersFinishWithoutAWithdrawnEngine(t *testing.T) {
	eachFormat(t, func(t *testing.T, w *world, config func(int) *spec.Tournament) {
		for broken := range w.elo {
			c := restarting(t, w, broken)
			c.broken = []int{broken}
			r := c.run(config(broken))
			if essential := len(w.elo) == 2 || r.Format == spec.Gauntlet && broken == 0; essential != (r.State == report.Failed) {
				t.Fatal(r.Text())
			} else if !essential && (len(r.Standings) != len(w.elo)-1 || len(r.Withdrawn) != 1 || r.Games == 0) {
				t.Fatal(r.Text())
			}
		}
	})
}

func TestANewEngineInAPoolCostsOnlyItsOwnPlace(t *testing.T) {
	w := &world{elo: spread(12, 1500)}
	c, config := restarting(t, w, 1), w.config(spec.Adaptive, 0, 1)
	config.Adaptive = &spec.AdaptiveSettings{Precision: 40, Budget: 100_000}
	smaller := *config
	smaller.Engines = config.Engines[:11]
	first := c.run(&smaller)
	second := c.run(config)
	at := slices.IndexFunc(second.Standings, func(s report.Standing) bool { return s.Name == "11" })
	if added := second.Games - first.Games; added > first.Games/4 || second.Standings[at].Games < added*8/10 || second.Reason != first.Reason {
		t.Errorf("first %s\nthen %s", first.Text(), second.Text())
	}
	for i := range second.Standings[1:] {
		if gap := c.report(second.Standings[i+1].Name).Standings[i]; *gap.High-*gap.Low > 2*41 {
			t.Errorf("the gap below %s is known only to %.0f", gap.Name, *gap.High-*gap.Elo)
		}
	}
}

func TestAPoolGetsBackWhatIsVoidedOrWithdrawn(t *testing.T) {
	w := &world{elo: spread(5, 400), workers: []int{1, 1}}
	c, config := restarting(t, w, 1), w.config(spec.Adaptive, 0, 1)
	config.Adaptive, c.broken = &spec.AdaptiveSettings{Budget: 1000}, []int{4}
	first := c.run(config)
	c.record(tournament.Event{Reopened: &tournament.Reopened{}})
	same(t, c.finish(), first)
	c.broken = nil
	c.run(config)
	c.record(tournament.Event{Voided: &tournament.Voided{Worker: "w1"}})
	if last := c.finish(); first.Games != 1000 || last.Games != 2000 {
		t.Errorf("%d games, and then %d", first.Games, last.Games)
	}
}

func TestUnderATimeASlowWorkerMayDifferALittle(t *testing.T) {
	w := &world{elo: []float64{50, 0}, workers: []int{3, 3, 1}, cheats: map[string]float64{"w2": 18}}
	for _, limit := range []spec.Limit{{}, {MoveTime: time.Millisecond}} {
		config := w.config(spec.Match, 300_000, 1)
		config.Engines[0].Limit = limit
		if suspects := w.cluster(t, 1).run(config).SuspectWorkers; (len(suspects) == 0) != limit.Timed() {
			t.Errorf("under %+v: %v", limit, suspects)
		}
	}
}
