package explain

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/flawed"
)

func TestAPlantedWeaknessIsNamedFirst(t *testing.T) {
	light := judge.Effort{Depth: 4, Solve: 10} // the standard effort would take two minutes
	for flaw, want := range map[string]string{"opening": "Work on the opening:", "corners": "corners:", "ending": "Work on the ending", "none": "No weakness"} {
		t.Run(flaw, func(t *testing.T) {
			t.Parallel()
			sound := flawed.Player(5, "none", 2)
			r := explainWith(t, playPairs(25, 1, flawed.Player(5, flaw, 1), sound), func(_ *game, _ bool, v *judge.Judgement) {
				judged, err := judge.Move(t.Context(), v.Before, v.Played, light)
				check.NoError(t, err)
				judged.Ply = v.Ply
				*v = judged
			})
			check.Contains(t, r.Summary[0], want)
			if flaw == "none" {
				return
			}
			suite, mended, same := r.Suite(40), flawed.Player(5, "none", 1), 0
			for _, s := range suite {
				g := record.Game{Start: s.Start, Moves: s.Moves}
				p := g.End()
				if p.Moves() == 0 {
					p = p.Pass()
				}
				if mended(t.Context(), p, engine.Limit{}) == s.Scores[1].Move {
					same++
				}
			}
			if len(suite) != 40 || same > 20 {
				t.Errorf("the mended bot repeats %d of %d mistakes", same, len(suite))
			}
		})
	}
}

func TestFalseAlarmsAreRare(t *testing.T) {
	const trials = 100
	games := playPairs(20, 1, nil, nil)
	everywhere := ownTimes(3, func(*game, *judge.Judgement) bool { return true })
	var equal, worse, general int
	for seed := range uint64(trials) {
		if len(explainWith(t, games, madeUp(seed, evenly)).Weaknesses) > 0 {
			equal++
		}
		found := names(explainWith(t, games, madeUp(seed, everywhere)))
		if slices.Contains(found, "general") {
			general++
		}
		if slices.ContainsFunc(found, func(name string) bool { return name != "general" }) {
			worse++
		}
	}
	t.Logf("false alarms in %d trials: %d between equals, %d for an engine that is worse everywhere", trials, equal, worse)
	if equal > 5 || worse > 5 || general < 95 {
		t.Errorf("%d and %d false alarms; general strength was named %d times", equal, worse, general)
	}
}

func TestWhereTheLossesAreIsNamed(t *testing.T) {
	games := playPairs(200, 2, nil, nil)
	for _, g := range games {
		g.Tags = []record.Tag{{Name: "TI", Value: "1:00//02:00"}}
		if strings.HasSuffix(g.ID, "0") { // the bot is Black, and uses nearly all its time for move 31
			g.Notes[min(30, len(g.Notes)-1)].Time = 59 * time.Second
		}
	}
	has := func(k kinds) func(*game, *judge.Judgement) bool {
		return func(_ *game, v *judge.Judgement) bool {
			lossy := *v
			lossy.PlayedDiscs = -1
			return kindsOf(lossy)&k != 0
		}
	}
	for want, where := range map[string]func(*game, *judge.Judgement) bool{
		"midgame": has(inMidgame), "X-squares": has(playsXSquare), "C-squares": has(playsCSquare),
		"out of moves": has(losesMobility), "ending, above all parity": has(losesParity),
		"time trouble": func(g *game, v *judge.Judgement) bool { return g.players[0] == "bot" && v.Ply > 30 },
		"as white":     func(_ *game, v *judge.Judgement) bool { return v.Before.Turn == board.White },
		"after f5d6c3": func(g *game, _ *judge.Judgement) bool { return g.line(3) == "f5d6c3" },
	} {
		check.Contains(t, explainWith(t, games, madeUp(1, ownTimes(12, where))).Summary[0], want)
	}
}

func TestFiguresAreMeansOfAGameWithoutItsBook(t *testing.T) {
	r := explainWith(t, playPairs(6, 3, nil, nil), func(_ *game, own bool, v *judge.Judgement) {
		if own && v.Ply < 20 {
			v.PlayedDiscs = -1.5
		}
	})
	opening := r.Phases[0]
	check.Equal(t, "the opening", fmt.Sprint(opening.EmptiesLow, opening.EmptiesHigh, opening.Exact, opening.DiscsLost, opening.OpponentDiscsLost), "41 60 false 12 0")
	check.Equal(t, "the first move in the plot", r.ByMove[0].Move, bookPlies+1)
	check.Equal(t, "its loss", *r.ByMove[0].DiscsLost, 1.5)
	check.Equal(t, "the exact loss", r.Exact.DiscsLost, 0)
}

func TestOneBlunderInManyGamesIsOneBlunder(t *testing.T) {
	games := playPairs(150, 4, nil, nil)
	for _, g := range games {
		g.OpeningPlies = 0
	}
	r := explainWith(t, games, func(_ *game, own bool, v *judge.Judgement) {
		if own && v.Ply == 0 {
			v.PlayedDiscs = -30
		}
	})
	if slices.Contains(names(r), "opening") || len(r.Suite(10)) != 1 {
		t.Errorf("found %v, and %d positions", names(r), len(r.Suite(10)))
	}
}

func TestTurningMoves(t *testing.T) {
	games := playPairs(10, 5, nil, nil)
	var lost int
	for _, g := range games {
		if g.Black == "bot" && g.Result == 0 || g.White == "bot" && g.Result == 1 {
			lost++
		}
	}
	// The bot throws a win away at its first move, gets it back, and throws it away for good at move 11 or 12.
	r := explainWith(t, games, func(g *game, own bool, v *judge.Judgement) {
		switch {
		case !own:
		case v.Ply/2 == 2:
			v.BestDiscs, v.PlayedDiscs = 30, -30
		case v.Ply/2 == 5:
			v.BestDiscs, v.PlayedDiscs = float64(g.pair%9), -4
		case v.Ply > 11:
			v.BestDiscs, v.PlayedDiscs = -4, -8
		}
	})
	r.Link("http://host", "my run@1")
	check.Equal(t, "turning moves", len(r.TurningMoves), lost)
	for i, m := range r.TurningMoves {
		_, p, err := record.ParseTranscript(board.Othello.Start(), m.Moves)
		if err != nil || p.String() != m.Position || (m.Move-1)/2 != 5 || i > 0 && m.DiscsLost > r.TurningMoves[i-1].DiscsLost {
			t.Errorf("number %d is %+v", i, m)
		}
		check.Equal(t, "the link", m.Replay, fmt.Sprintf("http://host/tournaments/my%%20run@1/games/%s?move=%d&analyse=1", m.Game, m.Move))
	}
	check.Contains(t, r.Text(), r.TurningMoves[0].Replay, r.TurningMoves[0].Moves, "a b c d e f g h")
}

func TestAnOpinionOfATurningMoveIsMarked(t *testing.T) {
	games := playPairs(10, 5, nil, nil)
	for want, turnsAt := range map[string]func(*game) int{
		"(for certain)":             func(*game) int { return 44 },
		"(in the search's opinion)": func(*game) int { return 10 },
		" for certain, and ":        func(g *game) int { return 10 + 34*int(g.pair%2) },
	} {
		r := explainWith(t, games, func(g *game, own bool, v *judge.Judgement) {
			if own && v.Ply/2 == turnsAt(g)/2 {
				v.BestDiscs, v.PlayedDiscs = 4, -0.3
			} else if own {
				v.BestDiscs, v.PlayedDiscs = -2, -4
			}
		})
		check.Contains(t, r.Summary[2], want)
		check.Contains(t, r.Text(), "(-0.3), and")
	}
}

func TestTimeSpentOnBookMovesIsSpent(t *testing.T) {
	g := playPairs(1, 2, nil, nil)[0]
	g.Clocks[board.Black].Time, g.OpeningPlies = time.Minute, 40
	for spent, want := range map[time.Duration]bool{0: false, 30 * time.Second: false, 59 * time.Second: true} {
		g.Notes[2].Time = spent
		hurried := hurriedMoves(sampleOf(t, []*gamefile.Game{g}, 0).games[0])
		check.Equal(t, fmt.Sprint("time trouble after ", spent), slices.Contains(hurried[40:], true), want)
	}
}

func TestEvaluationsAreCheckedForSignAndScale(t *testing.T) {
	for want, claim := range map[string]func(truth float64, side board.Colour) float64{
		"are 2.0 discs from":       func(truth float64, _ board.Colour) float64 { return truth + 2 },
		"have the wrong sign":      func(truth float64, _ board.Colour) float64 { return -truth },
		"from Black's side":        func(truth float64, side board.Colour) float64 { return truth * (1 - 2*float64(side)) },
		"are 0.010 times as large": func(truth float64, _ board.Colour) float64 { return truth / 100 },
		"are 100 times as large":   func(truth float64, _ board.Colour) float64 { return truth * 100 },
		"say little":               func(float64, board.Colour) float64 { return 0 },
	} {
		r := explainWith(t, playPairs(5, 6, nil, nil), func(g *game, _ bool, v *judge.Judgement) {
			v.PlayedDiscs = 20 * math.Sin(float64(v.Before.Mover%1000))
			v.BestDiscs = v.PlayedDiscs
			g.notes[v.Ply] = record.Note{Eval: claim(v.PlayedDiscs, v.Before.Turn), HasEval: true}
		})
		check.Contains(t, r.Evals.Sentence, want)
	}
}

func TestLevelGamesSayNothingOfAnEvaluationsSign(t *testing.T) {
	r := explainWith(t, playPairs(5, 6, nil, nil), func(g *game, _ bool, v *judge.Judgement) {
		v.PlayedDiscs = -float64(v.Ply % 3)
		g.notes[v.Ply] = record.Note{Eval: -v.PlayedDiscs, HasEval: true}
	})
	check.Contains(t, r.Evals.Sentence, "too level")
	check.Equal(t, "wrong about who leads", r.Evals.Phases[0].WrongSide, 0)
}

func TestOnlySolvedPositionsCountAgainstAStrongEngine(t *testing.T) {
	games := playPairs(20, 7, nil, nil)
	for exactLoss, want := range map[float64]string{0: "too strong for the judge", 2: "Work on the ending"} {
		r := explainWith(t, games, func(_ *game, own bool, v *judge.Judgement) {
			switch {
			case own && v.Exact:
				v.PlayedDiscs = -exactLoss
			case !v.Exact:
				v.PlayedDiscs = -0.3
			}
		})
		check.Contains(t, r.Summary[0], want)
		check.Contains(t, strings.Join(r.Summary, " "), "too strong")
		check.Equal(t, "whether there is a suite", len(r.Suite(5)) > 0, exactLoss > 0)
	}
}

func TestFewGamesAndForfeits(t *testing.T) {
	forfeited := playPairs(2, 8, nil, nil)
	for _, g := range forfeited {
		g.Termination, g.Result, g.Cause = "crash", 0, "it \x1b[2Jexited"
	}
	for want, games := range map[string][]*gamefile.Game{
		"Play more games": nil, "too few": playPairs(1, 8, nil, nil)[:1],
		"Work on its forfeits: it forfeited 2 of its 4 games (crash)": forfeited,
	} {
		r := explainWith(t, games, madeUp(1, evenly))
		_, err := json.Marshal(r)
		check.NoError(t, err)
		check.Contains(t, r.Summary[0], want)
		if len(r.Summary) != 3 || strings.Contains(r.Text(), "\x1b") {
			t.Errorf("got %q", r.Text())
		}
	}
}

func TestHabitsAreFaultsThatTheBestMoveLacks(t *testing.T) {
	for _, c := range []struct {
		board, played, best string
		want                kinds
	}{
		{"-------- -------- --O----- ---XO--- ---OX--- -------- -------- --------", "b2", "f4", playsXSquare},
		{"X------- -------- --O----- ---XO--- ---OX--- -------- -------- --------", "b2", "f4", 0},
		{"-------- -------- --O----- ---XO--- ---OO--- -------- -------- --------", "b2", "f4", givesUpCorner},
		{"-OX----- -------- -------- ---XO--- ---OX--- -------- -------- --------", "f4", "a1", givesUpCorner},
		{"--OX---- -------- -------- ---XO--- ---OX--- -------- -------- --------", "b1", "f4", playsCSquare},
		{"--OX---- -------- --O----- ---XO--- ---OX--- -------- -------- --------", "f4", "b1", 0},
	} {
		p, err := record.ParsePosition(c.board + " X")
		check.NoError(t, err)
		played, _ := board.ParseSquare(c.played)
		best, _ := board.ParseSquare(c.best)
		got := kindsOf(judge.Judgement{Before: p, Played: played, Best: best, BestDiscs: 1})
		check.Equal(t, c.board+" "+c.played, got&habits[0].kinds, c.want)
	}
	const a1b2, h1 = 1 | 1<<9, 1 << 7
	if inOddRegion(1, a1b2|h1) || !inOddRegion(h1, a1b2|h1) || !inOddRegion(h1, h1|1<<8) {
		t.Error("regions are connected by sides and corners, and not around the board's edge")
	}
}
