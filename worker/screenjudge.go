package worker

import (
	"context"
	"sync"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
)

// maxRemembered keeps a screenJudge to a few megabytes. It then keeps what it has, as openings recur in a cycle.
const maxRemembered = 1 << 15

// screenJudge values a screen's disagreements, and remembers the values, since a pair whose opening recurs may have
// them all again. It is safe for concurrent use, and its zero value is ready.
type screenJudge struct {
	mu    sync.Mutex
	known map[twoMoves]screen.Disagreement
}

// twoMoves is all that a disagreement's values depend on.
type twoMoves struct {
	position board.Position
	moves    [2]board.Square
}

// judgePair values the differences of both games together, since the games share their positions up to the first.
func (j *screenJudge) judgePair(ctx context.Context, pair *referee.Pair) error {
	began := elapsed()
	var waiting []*referee.Difference
	var unknown []screen.Disagreement
	for i := range pair.Games {
		for difference, d := range pair.Disagreements(i) {
			if judged, ok := j.recall(d); ok {
				setValues(difference, judged)
			} else {
				waiting, unknown = append(waiting, difference), append(unknown, d)
			}
		}
	}
	if err := screen.Judge(ctx, unknown); err != nil {
		return err
	}
	for i, d := range unknown {
		j.remember(d)
		setValues(waiting[i], d)
	}
	pair.Games[1].Screening.Judging = elapsed() - began
	return nil
}

func (j *screenJudge) recall(d screen.Disagreement) (judged screen.Disagreement, ok bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	judged, ok = j.known[twoMoves{d.Position, d.Moves}]
	return judged, ok
}

func (j *screenJudge) remember(d screen.Disagreement) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.known == nil {
		j.known = map[twoMoves]screen.Disagreement{}
	}
	if len(j.known) < maxRemembered {
		j.known[twoMoves{d.Position, d.Moves}] = d
	}
}

// setValues copies the judge's values, which are by engine, to a difference, which has that of the move played first.
func setValues(difference *referee.Difference, judged screen.Disagreement) {
	difference.Values, difference.Exact = judged.Values, judged.Exact
	if judged.Moves[0] == difference.Move {
		difference.Values = [2]screen.Centidiscs{judged.Values[1], judged.Values[0]}
	}
}
