package scoring

import (
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func newScreen(t *testing.T, games int64, change func(*spec.Tournament)) tournament.History {
	config := coordtest.Config(games, "new", "old")
	config.Format, config.Screen, config.Engines[1].Builtin = spec.Screen, spec.NewScreenMethod(), "greedy"
	change(config)
	return coordtest.Apply(t, nil, tournament.Event{Started: config})
}

// screenedPairs makes random games, in which the tested engine gains about so much at each difference, and ends
// about margin ahead.
func screenedPairs(s *Score, n int, gain screen.Centidiscs, margin int) []referee.Pair {
	rng, pairing, pairs := rand.New(rand.NewPCG(1, 1)), s.Plan().Pairings[0], make([]referee.Pair, n)
	for rep := range pairs {
		pairs[rep].Key, pairs[rep].Rep = pairing.Key, int64(rep)
		for i := range pairs[rep].Games {
			g, p := &pairs[rep].Games[i], board.Othello.Start()
			g.Screening, g.Think = &referee.Screening{Start: p, Judging: time.Second}, [2]time.Duration{time.Second, time.Second}
			g.Margin = (margin + 2*rng.IntN(11) - 10) * (1 - 2*pairing.Engines[i])
			for ; !p.Over(); g.Plies++ {
				p = referee.ToMove(p)
				played, other := board.Square(bits.TrailingZeros64(p.Moves())), board.Square(63-bits.LeadingZeros64(p.Moves()))
				if rng.IntN(2) == 0 {
					played, other = other, played
				}
				if screen.Asks(p) && rng.IntN(8) == 0 {
					d := referee.Difference{Ply: g.Plies, Move: other}
					d.Values[pairing.Engines[i^int(p.Turn)]] = gain + screen.Centidiscs(rng.IntN(801)-400)
					g.Screening.Differences = append(g.Screening.Differences, d)
				}
				g.Squares[g.Plies] = played
				p, _ = p.Play(played)
			}
		}
	}
	return pairs
}

func scoreOf(h tournament.History, pairs []referee.Pair) *Score {
	s := New(h.Latest())
	for i := range pairs {
		s.Add(&pairs[i], Origin{})
	}
	return s
}

func TestAScreenIgnoresOrderAndKeepsItsLoggedDecision(t *testing.T) {
	h := newScreen(t, 0, func(*spec.Tournament) {})
	pairs, rng := screenedPairs(New(h.Latest()), 300, -40, 0), rand.New(rand.NewPCG(2, 2))
	inOrder := scoreOf(h, pairs)
	want := inOrder.Reporter().Brief()
	if s := want.Screen; s.Verdict != "worse" || s.Pairs >= 300 || len(s.Examples) != 2*examplesKept*len(screen.Phases) {
		t.Fatal(want.Text())
	}
	for range 10 {
		rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		s := throughSnapshot(t, scoreOf(h, pairs[:200]))
		for i := range pairs {
			s.Add(&pairs[i], Origin{})
		}
		check.Equal(t, "the report", s.Reporter().Brief(), want)
	}
	ended := inOrder.Decide()
	check.Equal(t, "the decision", ended.Ended.Decision, tournament.Decision{Pairs: want.Screen.Pairs, Verdict: "worse"})
	ended.Ended.Decision = tournament.Decision{Pairs: 7, Verdict: "same"}
	s := scoreOf(coordtest.Apply(t, h, *ended), pairs).Progress().Screen
	check.Equal(t, "as another release decided", tournament.Decision{Pairs: s.Pairs, Verdict: s.Verdict}, ended.Ended.Decision)
}

func TestAScreenSaysWhenItCannotBeTrustedOrDoesNotPay(t *testing.T) {
	first := New(newScreen(t, 2, func(*spec.Tournament) {}).Latest()).Plan().Pairings[0].Engines[0]
	for _, c := range []struct {
		want   string
		margin int
		config func(*spec.Tournament)
		game   func(*referee.Game)
	}{
		{want: "", margin: 4},
		{want: "margins contradict the forecast", margin: 20, game: func(g *referee.Game) { g.Margin = -64 * (1 - 2*first) }},
		{want: "near the judge's strength", margin: 4, game: func(g *referee.Game) {
			for i := range g.Screening.Differences {
				g.Screening.Differences[i].Values[0] /= 8
				g.Screening.Differences[i].Values[1] /= 8
			}
		}},
		{want: "does to the clock", margin: 4, config: func(t *spec.Tournament) { t.Engines[0].Limit.Clock = time.Second }},
		{want: "until its move_time is up", margin: 4, config: func(t *spec.Tournament) { t.Engines[0].Limit.MoveTime = 40 * time.Millisecond }},
		{want: "plays at random", margin: 4, game: func(g *referee.Game) { g.Screening.Repeats[0] = referee.Repeats{Asked: 20, Changed: 2} }},
		{want: "plain match would be quicker", margin: 4, game: func(g *referee.Game) { g.Screening.Judging = time.Hour }},
	} {
		h := newScreen(t, 100, func(t *spec.Tournament) {
			if c.config != nil {
				c.config(t)
			}
		})
		pairs := screenedPairs(New(h.Latest()), 50, 100, c.margin)
		for i := 0; c.game != nil && i < len(pairs); i++ {
			c.game(&pairs[i].Games[0])
		}
		r := scoreOf(h, pairs).Reporter().Brief()
		check.Equal(t, "the verdict", r.Screen.Verdict, "better")
		check.Equal(t, c.want+": is there a warning", len(r.Warnings) > 0, c.want != "")
		check.Contains(t, strings.Join(r.Warnings, "\n"), c.want)
	}
}

func TestAScreenThatWinsDiscsButNotGamesDoesNotPass(t *testing.T) {
	for _, c := range []struct {
		name string
		// At the differences of the last 12 squares, the tested engine's move and the other's have these values in turn.
		values          [][2]screen.Centidiscs
		margin          int
		verdict, saying string
	}{
		{"discs in won games", [][2]screen.Centidiscs{{4000, 2000}}, 0, "better", "already decided"},
		{"discs in won games, and close ones lost", [][2]screen.Centidiscs{{4000, 2000}, {4000, 2000}, {4000, 2000}, {-100, 100}}, 0, "mixed", "wins discs from old by the judge's count, but not games"},
		{"the reverse", [][2]screen.Centidiscs{{2000, 4000}, {2000, 4000}, {2000, 4000}, {100, -100}}, 0, "mixed", "loses discs to old by the judge's count, but not games"},
		{"games lost in fact", [][2]screen.Centidiscs{{200, -200}}, -12, "mixed", "results contradict the forecast"},
	} {
		h := newScreen(t, 0, func(*spec.Tournament) {})
		pairs, n := screenedPairs(New(h.Latest()), 200, 0, c.margin), 0
		tested := New(h.Latest()).Plan().Pairings[0].Engines[0]
		for rep := range pairs {
			for i := range pairs[rep].Games {
				for found, d := range pairs[rep].Disagreements(i) {
					if found.Values = [2]screen.Centidiscs{}; d.Position.Empties() <= 12 {
						at, values := tested^i^int(d.Position.Turn), c.values[n%len(c.values)]
						found.Values[at], found.Values[1-at] = values[0], values[1]
						n++
					}
				}
			}
		}
		r := throughSnapshot(t, scoreOf(h, pairs)).Reporter().Brief()
		check.Equal(t, c.name, []any{r.Screen.Verdict, r.Screen.Passed()}, []any{c.verdict, c.verdict == "better"})
		check.Contains(t, r.Screen.Sentence("new", "old")+strings.Join(r.Warnings, "\n"), c.saying)
	}
}

func TestAScreenOfNoPairsHasAReport(t *testing.T) {
	r, err := New(newScreen(t, 0, func(*spec.Tournament) {}).Latest()).Reporter().Report(ReportOptions{})
	check.NoError(t, err)
	check.Contains(t, check.JSON(r.Screen)+r.Text()+r.Markdown(), "undecided")
	check.Equal(t, "passed", report.Progress{State: report.Finished, Screen: r.Screen}.Passed(), false)
}

func TestAScreenWarnsOfEnginesThatDifferAtMostTurns(t *testing.T) {
	h := newScreen(t, 20, func(*spec.Tournament) {})
	pairs := screenedPairs(New(h.Latest()), 10, 100, 0)
	for rep := range pairs {
		for i := range pairs[rep].Games {
			g := &pairs[rep].Games[i]
			g.Screening.Differences = nil
			for ply, p := range g.Turns(g.Screening.Start, 0) {
				if others := p.Moves() &^ (1 << g.Squares[ply]); others != 0 {
					other := board.Square(bits.TrailingZeros64(others))
					g.Screening.Differences = append(g.Screening.Differences, referee.Difference{Ply: ply, Move: other, Exact: true})
				}
			}
		}
	}
	check.Contains(t, strings.Join(scoreOf(h, pairs).Progress().Screen.Doubts, "\n"), "differ at most turns")
}

func TestAShortScreenWarnsOfStrongEnginesAtItsEnd(t *testing.T) {
	h := newScreen(t, 16, func(*spec.Tournament) {})
	pairs := screenedPairs(New(h.Latest()), 8, 0, 0)
	for rep := range pairs {
		for _, g := range pairs[rep].Games {
			for i := range g.Screening.Differences {
				g.Screening.Differences[i].Values = [2]screen.Centidiscs{100, 0}
			}
		}
	}
	check.Equal(t, "the doubts before the end", scoreOf(h, pairs[:7]).Progress().Screen.Doubts, nil)
	check.Contains(t, strings.Join(scoreOf(h, pairs).Progress().Screen.Doubts, "\n"), "may be near the judge's strength")
}
