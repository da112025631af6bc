package recheck

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/internal/report"
)

// ShouldRepeat reports whether an engine's games should come out the same on every worker. Threads race, and a
// worker's own engine may be under that worker's time limit unless the config gives it another.
func ShouldRepeat(e *spec.Engine) bool {
	limited := e.Limit.Depth > 0 || e.Limit.Nodes > 0
	return !e.Limit.Timed() && !e.IsService() && !e.IsModel() && e.Threads <= 1 && (e.Use == "" || limited)
}

// Comparable reports whether nothing but its engines' choices decided a pair. A watchdog depends on the machine's
// speed, and tokens show that a worker's own engine is a language model.
func Comparable(p *referee.Pair) bool {
	return !slices.ContainsFunc(p.Games[:], func(g referee.Game) bool {
		_, late := g.Timeout()
		return late || g.Usage != [2]referee.Usage{}
	})
}

// play is what one worker reported for a pair, without the times and remarks, which may differ.
type play struct {
	worker string
	games  [2]game
}

type game struct {
	moves       [64]board.Square
	plies       int
	termination referee.Termination
	margin      int
	// outOfTurn has, by ply, what a screen found where the other engine did not choose the move that was played.
	outOfTurn [65]answer
}

// answer is an engine's move or fault out of turn, with the judge's values.
type answer struct {
	differs bool
	move    board.Square
	fault   referee.Termination
	values  [2]screen.Centidiscs
}

func (a answer) String() string {
	switch {
	case a.fault != referee.Normal:
		return a.fault.String() + " out of turn"
	case a.differs:
		return fmt.Sprintf("%v out of turn, judged %+.2f", a.move, (a.values[1] - a.values[0]).Discs())
	}
	return "the same move out of turn"
}

func playOf(worker string, p *referee.Pair) play {
	played := play{worker: worker}
	for i := range p.Games {
		g := &p.Games[i]
		played.games[i] = game{plies: g.Plies, termination: g.Termination, margin: g.Margin}
		copy(played.games[i].moves[:], g.Moves())
		if s := g.Screening; s != nil {
			for _, d := range s.Differences {
				played.games[i].outOfTurn[d.Ply] = answer{differs: true, move: d.Move, values: d.Values}
			}
			for _, fault := range s.Faults {
				if fault.Termination != referee.Normal {
					played.games[i].outOfTurn[fault.Ply] = answer{fault: fault.Termination}
				}
			}
		}
	}
	return played
}

// at says what happened in a game after so many moves.
func (g *game) at(ply int) string {
	if ply < g.plies {
		return g.moves[ply].String()
	}
	switch g.termination {
	case referee.IllegalMove:
		return "an illegal move"
	case referee.Crash:
		return "a crash"
	case referee.Resign:
		return "a resignation"
	}
	return fmt.Sprintf("%+d", g.margin)
}

// difference is where two plays part.
type difference struct {
	report.Difference
	// certain means that no engine can be the cause, since a built-in or the referee was to act.
	certain bool
}

// compare returns the first difference between two plays, or nil. Both must have been verified.
func (c *Case) compare(a, b *play) *difference {
	for i := range a.games {
		x, y := &a.games[i], &b.games[i]
		if *x == *y {
			continue
		}
		sameGame := x.moves == y.moves && x.plies == y.plies && x.termination == y.termination && x.margin == y.margin
		position, ply := c.Start, 0
		for ; ply < min(x.plies, y.plies) && x.moves[ply] == y.moves[ply] && (!sameGame || x.outOfTurn[ply] == y.outOfTurn[ply]); ply++ {
			position, _ = position.Follow(x.moves[ply])
		}
		d := &difference{certain: true, Difference: report.Difference{
			Game: c.Key.GameID(c.Rep, i), Workers: [2]string{a.worker, b.worker}, Played: [2]string{x.at(ply), y.at(ply)}, Cause: report.UnknownCause,
		}}
		adjudicated := func(g *game) bool { return g.plies == ply && g.termination == referee.Adjudicated }
		side := i + int(referee.ToMove(position).Turn)
		if sameGame {
			p, q := x.outOfTurn[ply], y.outOfTurn[ply]
			asked, onlyValues := c.Engines[(side+1)%2], p.differs && q.differs && p.move == q.move
			d.Played = [2]string{p.String(), q.String()}
			d.Engine, d.Move, d.certain = asked.Name, ply+1, asked.Builtin != "" || onlyValues
		} else if !adjudicated(x) && !adjudicated(y) {
			mover := c.Engines[side%2]
			d.Engine, d.Move, d.certain = mover.Name, ply+1, mover.Builtin != ""
		}
		return d
	}
	return nil
}
