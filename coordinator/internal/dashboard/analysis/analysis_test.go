package analysis

import (
	"context"
	"errors"
	"math/bits"
	"testing"
	"testing/synctest"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// firstLegal plays the first legal move throughout a game. It also returns Black's lead
// under perfect play at each ply from 60-solved on.
func firstLegal(t *testing.T, solved int) (*api.Game, map[int]int) {
	p, leads := board.Othello.Start(), map[int]int{}
	g := &api.Game{Start: p.String(), OpeningPlies: 60 - solved}
	for ply := 0; ; ply++ {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		if ply >= g.OpeningPlies {
			margin, err := engine.Solve(t.Context(), p)
			if err != nil {
				t.Fatal(err)
			}
			leads[ply] = margin * (1 - 2*int(p.Turn))
		}
		if p.Over() {
			return g, leads
		}
		move := board.Square(bits.TrailingZeros64(p.Moves()))
		p, _ = p.Play(move)
		g.Moves += move.String()
	}
}

func TestEndgameLossesAreExact(t *testing.T) {
	g, leads := firstLegal(t, 14)
	a := New(t.Context(), judge.Locally)
	var result api.Analysis
	for err := error(nil); result.State != "done"; time.Sleep(time.Millisecond) {
		result, err = a.Analyse(g)
		if err != nil {
			t.Fatal(err)
		}
	}
	marked := 0
	for _, v := range result.Moves {
		loss := leads[v.Ply] - leads[v.Ply-1]
		if !v.Exact || v.Lead != float64(leads[v.Ply]) || v.Loss != float64(max(loss, -loss)) || (v.Mark == "") != (loss == 0) || (v.Best == v.Played) != (loss == 0) {
			t.Errorf("%+v, but Black's lead went from %d to %d", v, leads[v.Ply-1], leads[v.Ply])
		}
		marked += min(1, len(v.Mark))
	}
	if len(result.Moves) != len(leads)-1 || result.Total != len(result.Moves) || marked == 0 {
		t.Errorf("%d of %d moves were judged, and %d marked", len(result.Moves), len(leads)-1, marked)
	}
}

func TestOnlySoManyGamesWait(t *testing.T) {
	g, _ := firstLegal(t, 0)
	synctest.Test(t, func(t *testing.T) {
		ended, end := context.WithCancel(t.Context())
		end()
		a := New(ended, judge.Locally)
		synctest.Wait()
		for g.OpeningPlies = 0; g.OpeningPlies <= maxWaiting; g.OpeningPlies++ {
			if _, err := a.Analyse(g); errors.Is(err, ErrBusy) != (g.OpeningPlies == maxWaiting) {
				t.Errorf("game %d: %v", g.OpeningPlies+1, err)
			}
		}
	})
}

func TestTheLastMoveThatChangedTheResultIsDecisiveHoweverLittleItLost(t *testing.T) {
	var moves []api.Verdict
	for ply, discs := range [][2]float64{{40, 10}, {-10, -30}, {30, -2}, {2, 0}, {0, -2}, {2, 2}} {
		j := judge.Judgement{Ply: ply, Exact: true, BestDiscs: discs[0], PlayedDiscs: discs[1]}
		j.Before.Turn = board.Colour(ply % 2)
		moves = append(moves, marked(j))
	}
	markDecisive(moves)
	for i, want := range []string{" ", " ", "win loss", "win draw", "draw loss", " "} {
		if v := moves[i]; v.Before+" "+v.After != want || v.Decisive != (i == 4) {
			t.Errorf("move %d is %+v", i+1, v)
		}
	}
}
