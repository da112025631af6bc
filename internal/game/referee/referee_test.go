package referee

import (
	"context"
	"errors"
	"math/bits"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

type playerFunc func(p board.Position) (board.Square, error)

func (f playerFunc) Move(_ context.Context, p board.Position, _ []board.Square) (Reply, error) {
	move, err := f(p)
	return Reply{Move: move, Evaluation: Evaluation{Depth: uint8(p.Empties())}}, err
}

var firstMove playerFunc = func(p board.Position) (board.Square, error) {
	return board.Square(bits.TrailingZeros64(p.Moves())), nil
}

type oneSecondStopwatch struct{}

func (oneSecondStopwatch) Start()                          {}
func (oneSecondStopwatch) Lap(time.Duration) time.Duration { return time.Second }

var othello = Terms{Start: board.Othello.Start()}

// Black must pass after this opening.
var opening, _, _ = record.ParseTranscript(board.Othello.Start(), "d3c3b3b2f5a3a1c1")

func play(t *testing.T, black, white Player) Pair {
	t.Helper()
	return playUnder(t, othello, black, white)
}

func playUnder(t *testing.T, terms Terms, black, white Player) Pair {
	t.Helper()
	p := Pair{OpeningPlies: len(opening)}
	if err := Play(t.Context(), &p.Games[0], terms, opening, [2]Player{black, white}, oneSecondStopwatch{}); err != nil {
		t.Fatal(err)
	}
	p.Games[1] = p.Games[0]
	if err := p.Verify(terms, opening); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOnlyASideWithAMoveIsAsked(t *testing.T) {
	as := func(colour board.Colour) playerFunc {
		return func(p board.Position) (board.Square, error) {
			if p.Turn != colour || p.Moves() == 0 {
				t.Errorf("%v was asked in %v", colour, p)
			}
			return firstMove(p)
		}
	}
	g := play(t, as(board.Black), as(board.White)).Games[0]
	if g.Termination != Normal || g.Think[0]+g.Think[1] != time.Duration(g.Plies-len(opening))*time.Second {
		t.Errorf("got %+v", g)
	}
}

func TestEachMoveKeepsItsTimeAndEvaluation(t *testing.T) {
	g := play(t, firstMove, firstMove).Games[0]
	for ply, note := range g.Notes[:g.Plies] {
		want := Note{1_000_000, Evaluation{Depth: uint8(60 - ply)}}
		if ply < len(opening) {
			want = Note{}
		}
		if note != want {
			t.Errorf("ply %d has %+v, want %+v", ply, note, want)
		}
	}
}

func perfect(p board.Position) int {
	if p.Over() {
		return p.Margin(p.Turn)
	} else if p.Moves() == 0 {
		return -perfect(p.Pass())
	}
	best := -64
	for legal := p.Moves(); legal != 0; legal &= legal - 1 {
		next, _ := p.Play(board.Square(bits.TrailingZeros64(legal)))
		best = max(best, -perfect(next))
	}
	return best
}

func TestAdjudicationGivesBlacksMarginUnderPerfectPlay(t *testing.T) {
	for empties := 1; empties <= 9; empties++ {
		terms := Terms{Start: board.Othello.Start(), Adjudicate: empties}
		pair := playUnder(t, terms, firstMove, firstMove)
		g := pair.Games[0]
		_, end, _ := record.ParseTranscript(board.Othello.Start(), record.FormatTranscript(g.Moves()))
		if want := perfect(end) * (1 - 2*int(end.Turn)); g.Termination != Adjudicated || g.Termination.Forfeit() || end.Empties() != empties || g.Margin != want {
			t.Errorf("at %d: %v by %d in %v, want %d", empties, g.Termination, g.Margin, end, want)
		}
		terms.Adjudicate--
		if pair.Verify(terms, opening) == nil {
			t.Errorf("at %d: an early adjudication passed", empties)
		}
	}
}

func TestFaultsLoseByEveryDisc(t *testing.T) {
	flipsNothing := playerFunc(func(board.Position) (board.Square, error) { return 63, nil })
	crashes := playerFunc(func(board.Position) (board.Square, error) { return 0, &Fault{Termination: Crash} })
	if g := play(t, firstMove, flipsNothing).Games[0]; g.Termination != IllegalMove || g.Margin != 64 || g.Result != BlackWon || g.Plies != 8 {
		t.Errorf("got %+v", g)
	}
	if g := play(t, crashes, firstMove).Games[0]; g.Termination != Crash || g.Margin != -64 || g.Result != WhiteWon {
		t.Errorf("got %+v", g)
	}
}

func TestOtherErrorsAbandonTheGame(t *testing.T) {
	stopped := playerFunc(func(board.Position) (board.Square, error) { return 0, context.Canceled })
	if err := Play(t.Context(), new(Game), othello, nil, [2]Player{stopped, firstMove}, oneSecondStopwatch{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestVerifyRejects(t *testing.T) {
	for name, spoil := range map[string]func(*Pair){
		"another margin":   func(p *Pair) { p.Games[1].Margin += 2 },
		"another result":   func(p *Pair) { p.Games[1].Result = p.Games[1].Result%BlackWon + 1 },
		"an early end":     func(p *Pair) { p.Games[1].Plies-- },
		"an illegal move":  func(p *Pair) { p.Games[1].Squares[20] = 27 },
		"another opening":  func(p *Pair) { p.Games[0].Squares[0] = 37 },
		"a longer opening": func(p *Pair) { p.OpeningPlies++ },
		"a late forfeit":   func(p *Pair) { p.Games[0].Termination, p.Games[0].Margin = Crash, 64 },
		"the wrong loser":  func(p *Pair) { p.Games[0].Termination, p.Games[0].Plies, p.Games[0].Margin = Crash, 8, -64 },
	} {
		p := play(t, firstMove, firstMove)
		spoil(&p)
		if p.Verify(othello, opening) == nil {
			t.Errorf("%s passed", name)
		}
	}
}

func TestUnderAntiOthelloTheFewestDiscsWinAndAForfeitLoses(t *testing.T) {
	anti := Terms{Rules: board.AntiOthello, Start: board.AntiOthello.Start()}
	most, fewest := play(t, firstMove, firstMove), playUnder(t, anti, firstMove, firstMove)
	if a, b := most.Games[0], fewest.Games[0]; a.Margin == 0 || b.Margin != -a.Margin || b.Result == a.Result || b.Squares != a.Squares {
		t.Errorf("the same moves gave %+v and %+v", a, b)
	}
	if most.Verify(anti, opening) == nil || fewest.Verify(othello, opening) == nil {
		t.Error("a game that was scored by other rules passed")
	}
	var crash playerFunc = func(board.Position) (board.Square, error) { return 0, &Fault{Termination: Crash} }
	if g := playUnder(t, anti, crash, firstMove).Games[0]; g.Margin != -64 || g.Result != WhiteWon {
		t.Errorf("Black's crash gave %+v", g)
	}
}

// talker gives the same note with every move.
type talker string

func (note talker) Move(_ context.Context, p board.Position, _ []board.Square) (Reply, error) {
	move, err := firstMove(p)
	return Reply{Move: move, Note: string(note)}, err
}

func TestNotesAreKeptWithTheirMovesAndBounded(t *testing.T) {
	g := play(t, talker("a\xff"+strings.Repeat("€", 100)), firstMove).Games[0]
	if !g.Comments.Valid(len(opening), g.Plies) {
		t.Fatalf("%q is not valid", g.Comments)
	}
	p := othello.Start
	for ply, note := range g.Comments.ByMove(g.Plies) {
		want := ""
		if ply >= len(opening) && ToMove(p).Turn == board.Black {
			want = "a" + strings.Repeat("€", 66)
		}
		if note != want {
			t.Errorf("ply %d has %q, want %q", ply, note, want)
		}
		p, _ = p.Follow(g.Squares[ply])
	}
	if p.Empties() > 20 {
		t.Errorf("the notes end at %v", p)
	}
}

func TestAGameWithoutNotesAllocatesNothing(t *testing.T) {
	var g Game
	players, ctx := [2]Player{firstMove, firstMove}, t.Context()
	if n := testing.AllocsPerRun(5, func() { _ = Play(ctx, &g, othello, opening, players, oneSecondStopwatch{}) }); n != 0 || g.Comments != "" {
		t.Errorf("%v allocations, and the notes %q", n, g.Comments)
	}
}
