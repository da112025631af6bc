package gauge

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

func TestIntervalsCoverTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates 60 gaugings")
	}
	const engines, pairs = 60, 20
	rng, covered, width := rand.New(rand.NewPCG(1, 2)), 0, 0.0
	for range engines {
		truth := levelRatings[0] + rng.Float64()*(levelRatings[engine.Levels-1]-levelRatings[0])
		var s Scores
		for pair := range pairs {
			i := s.NextLevel(pair) - 1
			for range 2 {
				if rng.Float64() < 1/(1+math.Pow(10, (levelRatings[i]-truth)/400)) {
					s[i].Wins++
				} else {
					s[i].Losses++
				}
			}
		}
		e := s.Estimate()
		width += (*e.High - *e.Low) / engines
		if *e.Low <= truth && truth <= *e.High {
			covered++
		}
	}
	// Against an equal, 40 games would give a width of 215.
	if covered < 53 || width > 290 {
		t.Errorf("%d of %d intervals cover the truth, and they are %.0f wide", covered, engines, width)
	}
}

func TestASweepGetsOnlyABound(t *testing.T) {
	for want, s := range map[string]Scores{"above": {engine.Levels - 1: {Wins: 20}}, "below": {0: {Losses: 20}}, "interval": {4: {Draws: 2}}} {
		if got := Describe(s.Estimate()); !strings.Contains(got, want) {
			t.Errorf("%v is %s", s, got)
		}
	}
}

func gauged(t *testing.T, e spec.Engine, pairs int) *Report {
	t.Helper()
	host := new(player.Host)
	g, err := New(host, host.NewPlayer(&player.Engine{Engine: e}, player.Options{Timeouts: spec.Timeouts{Move: time.Hour}}), 1)
	for err == nil && g.Pairs < pairs {
		err = g.PlayPair(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return g.Report("bot")
}

func TestALevelIsNearestToItself(t *testing.T) {
	r := gauged(t, spec.Engine{Builtin: "search", Level: 3}, 10)
	if r.Games != 20 || r.NearestLevel != 3 || r.Endgames.DiscsLost < 2 || r.Forfeits > 0 {
		t.Errorf("got %+v with %+v", r, r.Endgames)
	}
}

// A side that plays perfectly gains just what the other throws away.
func TestEndingsCountWhatWasThrownAway(t *testing.T) {
	random, _ := engine.Lookup("random")
	search, _ := engine.Lookup("search")
	players := [2]engine.Player{random.New(engine.Limit{}), search.New(engine.Limit{Depth: endgameEmpties})}
	var moves []board.Square
	var before int
	p := board.Othello.Start()
	for !p.Over() {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		mover := players[p.Turn]
		if p.Empties() > endgameEmpties {
			mover = players[0]
		} else if p.Empties() == endgameEmpties {
			before, _ = engine.Solve(t.Context(), p)
			before *= 1 - 2*int(p.Turn)
		}
		moves = append(moves, mover.Move(t.Context(), p))
		p, _ = p.Play(moves[len(moves)-1])
	}
	var black, white endgameLosses
	if black.Add(t.Context(), moves, board.Black) != nil || white.Add(t.Context(), moves, board.White) != nil {
		t.Fatal("the endings were not solved")
	}
	if want := before - p.Margin(board.Black); want == 0 || black.Discs != want || white != (endgameLosses{Games: 1}) {
		t.Errorf("Black has %+v, want %d discs; White has %+v", black, want, white)
	}
}

func TestGamesWithoutOpeningsRepeatAlsoWhenTurned(t *testing.T) {
	const d3, c3, e3, f5, f6 = 19, 18, 20, 37, 45
	g := new(Gauge)
	g.SkipOpenings()
	for i, c := range []struct {
		level int
		moves []board.Square
		want  bool
	}{{1, []board.Square{d3, c3}, false}, {1, []board.Square{f5, f6}, true}, {2, []board.Square{d3, c3}, false}, {1, []board.Square{d3, e3}, false}} {
		if got := g.repeats(c.level, board.Black, c.moves); got != c.want {
			t.Errorf("game %d is a repeat: %v", i, got)
		}
	}
}
