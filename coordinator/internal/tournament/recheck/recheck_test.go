package recheck

import (
	"math/bits"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// gameWith plays the first legal move throughout, but skips so many legal moves at one ply.
func gameWith(ply, skipped int) (g referee.Game) {
	for p := board.Othello.Start(); !p.Over(); g.Plies++ {
		moves := referee.ToMove(p).Moves()
		for i := 0; g.Plies == ply && i < skipped; i++ {
			moves &= moves - 1
		}
		g.Squares[g.Plies] = board.Square(bits.TrailingZeros64(moves))
		p, _ = p.Follow(g.Squares[g.Plies])
	}
	return g
}

func newCase() *Case {
	return &Case{Key: 7, Rep: 3, Start: board.Othello.Start(), Engines: [2]*spec.Engine{{Name: "bot"}, {Name: "search", Builtin: "search"}}}
}

// caseOf reads plays such as "a0 b1": a worker, and which move opened the game in which an engine had Black.
func caseOf(engine int, plays string) *Case {
	c := newCase()
	for word := range strings.FieldsSeq(plays) {
		pair := referee.Pair{Games: [2]referee.Game{gameWith(0, 0), gameWith(0, 0)}}
		pair.Games[engine] = gameWith(0, int(word[1]-'0'))
		c.Add(word[:1], &pair)
	}
	return c
}

func TestReplaysTellAnUnsteadyEngineFromAFalseWorker(t *testing.T) {
	const outside, builtin = 0, 1
	for _, c := range []struct {
		engine                   int
		plays, available         string
		cause, outlier, thenPlay string
	}{
		{outside, "a0 b1", "ab", "unknown", "", "ab"},
		{outside, "a0 b1", "abc", "unknown", "", "*ab"},
		{outside, "a0 b1", "b", "unknown", "", "b"},
		{outside, "a0 b1 a0 b1", "ab", "worker", "", ""},
		{outside, "a0 b1 a0 b1 c1", "abc", "worker", "a", ""},
		{outside, "a0 b1 a0 b1 c0", "abc", "worker", "b", ""},
		{outside, "a0 b1 b1 c1", "bc", "unknown", "a", ""},
		{outside, "a0 b1 a2 b3", "ab", "engine", "", ""},
		{outside, "a0 b1 a1 b0", "ab", "engine", "", ""},
		{outside, "a0 b1 a0 b1 c2", "abc", "engine", "", ""},
		// A worker that varies by itself cannot have the engine called unsteady, which would end the rechecks.
		{outside, "a0 b1 a2 b1", "ab", "unknown", "a", "b"},
		{outside, "a0 b1 a2 b1 b1", "ab", "worker", "a", ""},
		{outside, "a0 b1 a2", "a", "unknown", "", ""},
		{outside, "a0 b1 a1 b1 c1", "abc", "unknown", "a", ""},
		{builtin, "a0 b1", "abc", "worker", "", "*"},
		{builtin, "a0 b1", "ab", "worker", "", "ab"},
		{builtin, "a0 b1 c0", "abc", "worker", "b", ""},
		{builtin, "a0 b1 a1 b1", "ab", "worker", "a", ""},
		{builtin, "a0 b1 a2 b3", "", "worker", "", ""},
	} {
		pair, wanted := caseOf(c.engine, c.plays), ""
		for _, worker := range pair.Wanted(strings.Split(c.available, "")) {
			wanted += (worker + "*")[:1]
		}
		f := pair.Finding(nil)
		check.Equal(t, c.plays, []string{f.Cause, f.Outlier, wanted, f.Engine}, []string{c.cause, c.outlier, c.thenPlay, pair.Engines[c.engine].Name})
	}
}

func TestAnEngineThatStraysOnTwoWorkersIsUnsteady(t *testing.T) {
	known := []report.Difference{caseOf(0, "a0 b1 a1 b1").Finding(nil).Difference}
	check.Equal(t, "on the same worker", caseOf(0, "a2 b1 a1 b1").Finding(known).Cause, report.UnknownCause)
	check.Equal(t, "on another", caseOf(0, "a1 b0 a1 b1").Finding(known).Cause, report.UnsteadyEngine)
}

func TestADifferenceNamesTheGameTheMoveAndItsEngine(t *testing.T) {
	whole := gameWith(0, 0)
	crashed, solved := whole, whole
	crashed.Plies, crashed.Termination = 5, referee.Crash
	solved.Plies, solved.Termination, solved.Margin = 50, referee.Adjudicated, 4
	misjudged := solved
	misjudged.Margin = -2
	for _, c := range []struct {
		first, second referee.Game
		want          string
	}{
		{whole, gameWith(1, 1), `a recheck differs: move 2 of game 0000000000000007-3b, by engine "bot", was c3 on worker "a" but e3 on worker "b b"`},
		{whole, gameWith(2, 1), `worker "a" or "b b" gives false results: move 3 of game 0000000000000007-3b, by engine "search",`},
		{crashed, whole, `move 6 of game 0000000000000007-3b, by engine "bot", was a crash on worker "a"`},
		{solved, misjudged, `false results: the adjudicated margin of game 0000000000000007-3b was +4 on worker "a" but -2`},
	} {
		pair := newCase()
		pair.Add("a", &referee.Pair{Games: [2]referee.Game{whole, c.first}})
		pair.Add("b b", &referee.Pair{Games: [2]referee.Game{whole, c.second}})
		f := pair.Finding(nil)
		check.Contains(t, f.Warning("it's"), c.want, `outflank void 'it'\''s' --worker`)
		check.Equal(t, "different games", pair.DifferentGames(), 1)
	}
}

func TestOnlyUntimedProgramsShouldRepeat(t *testing.T) {
	depth := spec.Limit{Depth: 4}
	for _, e := range []spec.Engine{{Builtin: "random"}, {Command: []string{"x"}, Limit: depth}, {Python: "x.py"}, {Use: "x", Limit: spec.Limit{Nodes: 9}}} {
		check.Equal(t, check.JSON(e), ShouldRepeat(&e), true)
	}
	for _, e := range []spec.Engine{
		{Builtin: "search", Limit: spec.Limit{Depth: 4, MoveTime: time.Second}}, {Command: []string{"x"}, Limit: spec.Limit{Clock: time.Second}},
		{URL: "http://127.0.0.1/", Limit: depth}, {Command: []string{"x"}, Limit: depth, Threads: 2}, {Use: "x"},
	} {
		check.Equal(t, check.JSON(e), ShouldRepeat(&e), false)
	}
}

func TestAFindingLastsUntilABetterOneOrAVoid(t *testing.T) {
	var r Record
	add := func(position uint64, rep int64, plays string) {
		c := caseOf(0, plays)
		c.Rep = rep
		r = r.With(&Record{Games: 2, Findings: []Finding{c.Finding(nil)}}, position)
	}
	causes := func(key spec.Key, voided map[string]uint64) (list string) {
		for _, d := range r.Current(func(k spec.Key) bool { return k == key }, voided) {
			list += d.Cause + ":" + d.Outlier + " "
		}
		return list
	}
	add(10, 0, "a0 b1")
	add(11, 0, "a0 b1 a0 b1")
	before := r
	add(12, 1, "b1 a0")
	check.Equal(t, "while a second pair is replayed", causes(7, nil), "worker: unknown: ")
	add(13, 1, "b1 a0 a0 b1 c1")
	check.Equal(t, "with a third worker", causes(7, map[string]uint64{"a": 5, "b": 20}), "worker:a ")
	check.Equal(t, "after a void", causes(7, map[string]uint64{"a": 20}), "")
	check.Equal(t, "in a run without the pairing", causes(8, nil), "")
	check.Equal(t, "an earlier record", before.Findings[0].At, 11)
	check.Equal(t, "games", []int64{r.Games, r.ForNextRun().Games}, []int64{8, 0})
}

func TestARecheckComparesWhatAScreenFound(t *testing.T) {
	stored := referee.Difference{Ply: 1, Move: 20}
	for _, again := range []struct {
		difference referee.Difference
		played     string
		certain    bool
	}{
		{referee.Difference{Ply: 3, Move: 20}, "the same move out of turn", false},
		{referee.Difference{Ply: 1, Move: 20, Values: [2]screen.Centidiscs{0, 150}}, "e3 out of turn, judged +1.50", true},
	} {
		c := newCase()
		for _, d := range []referee.Difference{stored, again.difference} {
			pair := referee.Pair{Games: [2]referee.Game{gameWith(0, 0), gameWith(0, 0)}}
			pair.Games[0].Screening = &referee.Screening{Differences: []referee.Difference{d}}
			c.Add("a", &pair)
		}
		d := c.compare(&c.plays[0], &c.plays[1])
		check.Equal(t, "the difference", []any{d.Engine, d.Move, d.Played[1], d.certain}, []any{"bot", 2, again.played, again.certain})
	}
}
