package search

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// randomPositions returns positions that have the given number of empty squares,
// and a legal move.
func randomPositions(count, empties int) (all []board.Position) {
	for rng := rand.New(rand.NewPCG(5, uint64(empties))); len(all) < count; {
		p := board.Othello.Start()
		for p.Empties() > empties && !p.Over() {
			p, _ = p.Follow(board.Square(rng.IntN(64)))
		}
		if p.Moves() != 0 {
			all = append(all, p)
		}
	}
	return all
}

func minimax(p board.Position, depth int) int {
	if depth == 0 || p.Over() {
		return eval.BuiltinNetwork().Score(p.Mover, p.Other)
	}
	if p.Moves() == 0 {
		return -minimax(p.Pass(), depth)
	}
	best := -infinity
	for s := range board.Square(64) {
		if next, ok := p.Play(s); ok {
			best = max(best, -minimax(next, depth-1))
		}
	}
	return best
}

// fullWidth turns ProbCut off, so that scores equal minimax scores. It returns s.
func (s *Searcher) fullWidth() *Searcher {
	never := cutMargin{-2 * infinity, 2 * infinity}
	s.basic, s.pruning = true, newPruningTable(func(int, int) pruning { return pruning{static: never} })
	return s
}

func TestFullWidthIsMinimax(t *testing.T) {
	for empties := 3; empties < 60; empties += 4 {
		depth := 3 + empties%3%2
		s := New(Limit{Depth: depth}).fullWidth()
		for _, p := range randomPositions(3, empties) {
			want := minimax(p, depth)
			if got := s.ScoreByDepth(t.Context(), p)(depth); got != want {
				t.Fatalf("%v at depth %d scores %d, want %d", p, depth, got, want)
			}
			if r := s.Best(t.Context(), p); r.Depth == depth && !r.Exact {
				if next, _ := p.Play(r.Move); r.Score != want || -minimax(next, depth-1) != want {
					t.Fatalf("%v at depth %d: %+v does not score %d", p, depth, r, want)
				}
			}
		}
	}
}

func TestEndgameMovesArePerfect(t *testing.T) {
	for _, limit := range []Limit{{Depth: 2}, {Nodes: 5000}} {
		s := New(limit)
		for _, p := range randomPositions(30, 8) {
			next, _ := p.Play(s.Best(t.Context(), p).Move)
			if got, want := -minimax(next, 64), minimax(p, 64); got != want {
				t.Errorf("%v under %+v: the move keeps %d of %d", p, limit, got, want)
			}
		}
	}
}

// The FFO file lists the exact score of every move.
func TestScoreMovesMatchesFFO(t *testing.T) {
	problems := strings.Split(strings.TrimSpace(testenv.Data(t, "ffo/fforum-1-19.obf")), "\n")
	s := New(Limit{Nodes: 2_000_000})
	for i, line := range problems[:9] {
		var p board.Position
		for square := range board.Square(64) {
			if line[square] == line[65] {
				p.Mover |= square.Bit()
			} else if line[square] != '-' {
				p.Other |= square.Bit()
			}
		}
		all := s.ScoreMoves(t.Context(), p)
		for _, r := range all {
			if found := fmt.Sprintf("%s:%+.0f;", strings.ToUpper(r.Move.String()), r.Discs()); !r.Exact || !strings.Contains(line, found) {
				t.Errorf("FFO %d: found %+v, not in %s", i+1, r, line[67:])
			}
		}
		if best := s.Best(t.Context(), p); len(all) != strings.Count(line, ":") || !best.Exact || best.Score != all[0].Score {
			t.Errorf("FFO %d: the best is %+v of %+v", i+1, best, all)
		}
	}
}

func TestProbCutSavesNodesAndLosesLittle(t *testing.T) {
	const depth, count = 6, 20
	selective, full := New(Limit{Depth: depth}), New(Limit{Depth: depth}).fullWidth()
	var fewer, all int64
	lost := 0
	for _, p := range randomPositions(count, 40) {
		next, _ := p.Play(selective.Best(t.Context(), p).Move)
		lost += full.Best(t.Context(), p).Score
		fewer, all = fewer+selective.Nodes(), all+full.Nodes()
		lost += full.ScoreByDepth(t.Context(), next)(depth - 1)
	}
	if fewer > all/2 || lost > count*eval.Disc/2 {
		t.Errorf("it took %d nodes for %d, and lost %d in %d moves", fewer, all, lost, count)
	}
}

func TestASearcherRemembersNothing(t *testing.T) {
	limit := Limit{Nodes: 3000}
	used := New(limit)
	used.table.age = 1<<16 - 4 // so that the age wraps round
	for _, empties := range []int{40, 18, 14} {
		for _, p := range randomPositions(4, empties) {
			want := New(limit).Best(t.Context(), p)
			for range 2 {
				if got := used.Best(t.Context(), p); got != want {
					t.Fatalf("%v: %+v, but a new searcher gives %+v", p, got, want)
				}
			}
		}
	}
}

func TestSearchAllocatesNothing(t *testing.T) {
	for _, limit := range []Limit{{Depth: 5}, {Nodes: 10_000}, {MoveTime: time.Millisecond}} {
		s, ctx, all := New(limit), t.Context(), append(randomPositions(2, 40), randomPositions(2, 16)...)
		// The runtime's own rare allocations are counted too, and many runs round them away.
		if n := testing.AllocsPerRun(20, func() {
			for _, p := range all {
				s.Best(ctx, p)
			}
		}); n > 0 {
			t.Errorf("%v allocations under %+v", n, limit)
		}
	}
}

func TestTheSolverKeepsToAMoveTime(t *testing.T) {
	s, p := New(Limit{MoveTime: time.Hour}), randomPositions(1, 20)[0]
	s.begin(t.Context())
	s.deadline = time.Now().Add(-time.Second)
	s.solve(node{mover: p.Mover, other: p.Other}, -infinity, infinity)
	if !s.spent || s.solver.Nodes() > 100 {
		t.Errorf("the solver visited %d positions after the time was up", s.solver.Nodes())
	}
}

func TestNodesBoundASearch(t *testing.T) {
	for _, empties := range []int{40, 22, 16} {
		for _, p := range randomPositions(5, empties) {
			s := New(Limit{Nodes: 2000})
			s.Best(t.Context(), p)
			if s.Nodes() > 2600 {
				t.Errorf("%v took %d nodes", p, s.Nodes())
			}
		}
	}
}

func TestBudgetIsExact(t *testing.T) {
	for _, nodes := range []int64{1, 255, 256, 1000} {
		b, taken := NewBudget(t.Context(), Limit{Nodes: nodes}, 256), int64(0)
		for b.Spend() {
			taken++
		}
		if taken != nodes || b.Spend() {
			t.Errorf("a budget of %d gave %d nodes", nodes, taken)
		}
	}
}

func TestCancelledSearchStillAnswers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := New(Limit{Depth: 60})
	for _, p := range randomPositions(3, 30) {
		r, all := s.Best(ctx, p), s.ScoreMoves(ctx, p)
		if want := minimax(p, 1); r.Score != want || r.Move != all[0].Move || all[0].Score != want || all[0].Exact {
			t.Errorf("%v: got %+v and %+v, want the best at one ply, %d", p, r, all, want)
		}
	}
}

func TestASmallEndingIsSolvedWithNoTimeLeft(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Now().Add(-time.Second))
	defer cancel()
	s, unhurried := New(Limit{MoveTime: time.Nanosecond}), New(Limit{Depth: 60})
	for _, p := range randomPositions(20, alwaysSolveEmpties) {
		if got, want := s.Best(ctx, p), unhurried.Best(t.Context(), p); got.Score != want.Score || got.Exact != want.Exact {
			t.Errorf("%v: got %+v, want %+v", p, got, want)
		}
	}
}

// The simulated searcher takes all its time and a millisecond more, and from the
// middle of the game on its opponent always passes.
func TestSearcherMoveTimeOutlastsTheGame(t *testing.T) {
	for _, increment := range []time.Duration{0, 100 * time.Millisecond} {
		left := time.Minute
		for empties := 60; empties > 14; empties -= 1 + empties/31 {
			left -= SearcherMoveTime(randomPositions(1, empties)[0], left, increment) + time.Millisecond
			if left <= 0 {
				t.Fatalf("with an increment of %v the flag falls at %d empty squares", increment, empties)
			}
			left += increment
		}
		if left > 3*time.Second {
			t.Errorf("%v of a minute is left for the solved moves", left)
		}
	}
}

func BenchmarkBest(b *testing.B) {
	for _, depth := range []int{1, 4, 8, 12} {
		b.Run(fmt.Sprint("depth ", depth), func(b *testing.B) {
			s, all, nodes := New(Limit{Depth: depth}), randomPositions(16, 36), int64(0)
			for i := 0; b.Loop(); i++ {
				s.Best(b.Context(), all[i%len(all)])
				nodes += s.Nodes()
			}
			b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
		})
	}
}

func TestOnlyATimeLimitKeepsTheTable(t *testing.T) {
	p := randomPositions(1, 40)[0]
	for limit, want := range map[Limit]bool{{MoveTime: time.Hour}: true, {MoveTime: time.Hour, Nodes: 1e6}: false, {MoveTime: time.Hour, Depth: 6}: false} {
		s := New(limit)
		s.ScoreByDepth(t.Context(), p)(4)
		s.begin(t.Context())
		if kept := s.table.find(hashKey(p.Mover, p.Other)).move != noMove; kept != want {
			t.Errorf("under %+v, the table is kept: %v", limit, kept)
		}
	}
}

func TestASearchThatIsCutShortLeavesNothingFalseInTheTable(t *testing.T) {
	for _, empties := range []int{40, 14} {
		for _, p := range randomPositions(8, empties) {
			const depth = 5
			s, n := New(Limit{MoveTime: time.Hour}).fullWidth(), node{mover: p.Mover, other: p.Other}
			s.begin(t.Context())
			s.nodesLeft = 100
			s.search(n, depth, -infinity, infinity)
			if got, want := s.ScoreByDepth(t.Context(), p)(depth), minimax(p, depth); got != want {
				t.Errorf("%v: the next search scores %d, want %d", p, got, want)
			}
		}
	}
}

func TestDepthsPastTheEndComeNearerToTheTruth(t *testing.T) {
	const count, empties = 20, 17
	s := New(Limit{Nodes: 1e8})
	var nodes [3]int64
	var missed [3]int
	for _, p := range randomPositions(count, empties) {
		truth := s.ScoreByDepth(t.Context(), p)(solveDepth)
		nodes[2] += s.Nodes()
		for i, depth := range []int{10, 22} {
			guess := s.ScoreByDepth(t.Context(), p)(depth)
			nodes[i] += s.Nodes()
			missed[i] += max(guess-truth, truth-guess)
		}
	}
	if nodes[0] > nodes[2]/2 || missed[0] > 4*count*eval.Disc || missed[1] > missed[0]/2 {
		t.Errorf("depths 10 and 22 and the solver took %v nodes, and missed by %v in %d positions", nodes, missed, count)
	}
}

// A margin that stayed the same would hide a good move that looks bad, however long the search went on.
func TestMarginsGrowWithTheDepth(t *testing.T) {
	table := budgetMethod().pruning
	for empties := range table[0] {
		for depth := 2; depth < len(table); depth++ {
			if now, before := table[depth][empties], table[depth-1][empties]; now.static.above <= before.static.above || now.shallow.above <= before.shallow.above {
				t.Fatalf("with %d empty squares, depth %d has %+v after %+v", empties, depth, now, before)
			}
		}
	}
}

func TestAnOddDepthScoresLikeAnEvenOne(t *testing.T) {
	const count = 200
	s, excess := New(Limit{Depth: 3}).fullWidth(), 0
	for _, p := range randomPositions(count, 36) {
		score := s.ScoreByDepth(t.Context(), p)
		excess += score(3) - (score(2)+score(4))/2
	}
	if max(excess, -excess) > count*eval.Disc/2 {
		t.Errorf("three plies score %.1f discs above two and four", float64(excess)/count/eval.Disc)
	}
}

func TestUnderTimeTheSolverRemembersOnlyItsOwnGame(t *testing.T) {
	s, p := New(Limit{MoveTime: time.Hour}), randomPositions(1, 14)[0]
	cost := func() int64 {
		s.ScoreByDepth(t.Context(), p)(solveDepth)
		return s.Nodes()
	}
	s.Best(t.Context(), p)
	known := cost()
	s.Best(t.Context(), randomPositions(1, 15)[0])
	if anew := cost(); known > anew/10 {
		t.Errorf("a solve takes %d nodes within its game, and %d after another has begun", known, anew)
	}
}
