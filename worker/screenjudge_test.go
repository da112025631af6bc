package worker

import (
	"context"
	"math/bits"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// pairWithDifferences has two games of first legal moves. From ply 40 on, the other engine chooses the last.
func pairWithDifferences() *referee.Pair {
	pair := new(referee.Pair)
	for i := range pair.Games {
		g, p := &pair.Games[i], board.Othello.Start()
		for g.Screening = (&referee.Screening{Start: p}); !p.Over(); g.Plies++ {
			p = referee.ToMove(p)
			g.Squares[g.Plies] = board.Square(bits.TrailingZeros64(p.Moves()))
			if last := board.Square(63 - bits.LeadingZeros64(p.Moves())); g.Plies >= 40 && screen.Asks(p) {
				g.Screening.Differences = append(g.Screening.Differences, referee.Difference{Ply: g.Plies, Move: last})
			}
			p, _ = p.Play(g.Squares[g.Plies])
		}
	}
	return pair
}

func TestAScreenJudgesARecurringDisagreementOnce(t *testing.T) {
	var judge screenJudge
	first, again := pairWithDifferences(), pairWithDifferences()
	ended, end := context.WithCancel(t.Context())
	end()
	if judge.judgePair(ended, first) == nil {
		t.Fatal("a search went on after its context had ended")
	}
	check.NoError(t, judge.judgePair(t.Context(), first))
	check.NoError(t, judge.judgePair(ended, again))
	for i := range again.Games {
		check.Equal(t, "the differences", again.Games[i].Screening.Differences, first.Games[i].Screening.Differences)
	}
	// The engines have swapped colours, but the values are those of the move played and of the other.
	check.Equal(t, "the second game's", again.Games[1].Screening.Differences, again.Games[0].Screening.Differences)
}
