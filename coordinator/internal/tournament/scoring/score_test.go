package scoring

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

func TestReportIgnoresOrderAndCopies(t *testing.T) {
	run := coordtest.Apply(t, nil, tournament.Event{Started: coordtest.Config(40, "a", "b", "c", "d")}).Latest()
	empty, rng := New(run), rand.New(rand.NewPCG(2, 2))
	var pairs []referee.Pair
	for turn := range empty.TurnLimit() + 9 { // some past the end
		at, rep := empty.AtTurn(turn).Pairing, empty.AtTurn(turn).Rep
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
		score := New(run)
		for i := range pairs {
			score.Add(&pairs[i], Origin{})
			if i == len(pairs)/2 {
				score = throughSnapshot(t, score)
			}
		}
		r, _ := score.Reporter().Report(ReportOptions{AllPairings: true})
		if first == nil {
			first = r
		}
		if r.Games != 240 || !reflect.DeepEqual(r, first) {
			t.Fatalf("got %s\nthen %s", first.Text(), r.Text())
		}
	}
}

func throughSnapshot(t *testing.T, s *Score) *Score {
	t.Helper()
	var data bytes.Buffer
	var snapshot Snapshot
	if err := cmp.Or(gob.NewEncoder(&data).Encode(s.Snapshot()), gob.NewDecoder(&data).Decode(&snapshot)); err != nil {
		t.Fatal(err)
	}
	restored, ok := Restore(s.Run(), &snapshot)
	if !ok {
		t.Fatal("the snapshot did not fit")
	}
	return restored
}

func TestAWithdrawnEnginesPairsAreNotPlannedUntilItIsBack(t *testing.T) {
	h := coordtest.Apply(t, nil, tournament.Event{Started: coordtest.Config(4, "a", "b", "c")}, tournament.Event{Withdrawn: map[int]string{1: "b broke"}})
	if got := New(h.Latest()).plannedPairs(); got != 2 {
		t.Errorf("%d pairs are planned without b", got)
	}
	h = coordtest.Apply(t, h, tournament.Event{Reopened: &tournament.Reopened{}})
	if got := New(h.Latest()).plannedPairs(); got != 6 {
		t.Errorf("%d pairs are planned with b back", got)
	}
}
